"""BERT's two tasks (Devlin et al., 2019): filling in masked tokens, and telling a next sentence."""

import copy
from typing import Any, NamedTuple

import tokenizers
import torch
from torch import Tensor, nn
from torch.nn import functional

from framevec.data import ModelError
from framevec.learn.loop import mixed_precision

MASKED_SHARE = 0.15
_KEPT_SHARE = _SWAPPED_SHARE = 0.1
"""Of the tokens to predict, those that stay as they are, and those that become any other."""
ANCHOR_WEIGHT = 30.0


class Batch(NamedTuple):
    """Sentences, or pairs of them. With `heads_only`, the encoder's body is not trained."""

    texts: list[str] | list[tuple[str, str]]
    follows: list[bool] | None = None
    """For pairs, whether the second sentence comes right after the first."""
    heads_only: bool = False


class MaskedLanguageModel(nn.Module):
    """Maps a batch to the losses of a masked-language model of transformers.

    One that came without a head for this task is a sentence encoder, and would unlearn being one.
    So it is `anchored`: a masked text's mean state is pulled to the one that the whole text had.
    """

    def __init__(self, model: Any, tokenizer: tokenizers.Tokenizer, anchored: bool) -> None:
        super().__init__()
        masks = [
            at for name in ("[MASK]", "<mask>") if (at := tokenizer.token_to_id(name)) is not None
        ]
        if not masks:
            raise ModelError("The encoder has no mask token, so it cannot be trained as a BERT.")
        self.model = model
        self.tokenizer = tokenizer
        tokenizer.enable_padding(pad_id=model.config.pad_token_id or 0)
        self.mask = masks[0]
        self.original = copy.deepcopy(model.base_model).requires_grad_(False) if anchored else None
        width = model.config.hidden_size
        self.next_sentence = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1))

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        inputs, special = self._encoded(batch)
        ids, present = inputs["input_ids"], inputs["attention_mask"]
        masked, chosen = mask_tokens(ids, special, self.mask, self.tokenizer.get_vocab_size())
        with mixed_precision(self):
            states, scores = self._read(inputs | {"input_ids": masked}, chosen, batch.heads_only)
            losses = {"words": functional.cross_entropy(scores.float(), ids[chosen])}
            if batch.follows is not None:
                guesses = self.next_sentence(states[:, 0])[:, 0].float()
                truth = guesses.new_tensor(batch.follows)
                losses["next"] = functional.binary_cross_entropy_with_logits(guesses, truth)
            if self.original is not None and not batch.heads_only:
                now, before = (
                    (each * present[..., None]).sum(dim=1).float()
                    for each in (states, self.original.eval()(**inputs)[0])
                )
                losses["anchor"] = ANCHOR_WEIGHT * (1 - torch.cosine_similarity(now, before)).mean()
        return losses

    def _encoded(self, batch: Batch) -> tuple[dict[str, Tensor], Tensor]:
        """The padded inputs, and which of their tokens are marks or padding."""
        encodings = self.tokenizer.encode_batch(batch.texts)

        def column(name: str) -> Tensor:
            rows = [getattr(encoding, name) for encoding in encodings]
            return torch.tensor(rows, device=self.model.device)

        inputs = {"input_ids": column("ids"), "attention_mask": column("attention_mask")}
        if getattr(self.model.config, "type_vocab_size", 1) > 1:
            inputs["token_type_ids"] = column("type_ids")
        return inputs, column("special_tokens_mask").bool()

    def _read(
        self, inputs: dict[str, Tensor], chosen: Tensor, heads_only: bool
    ) -> tuple[Tensor, Tensor]:
        """All the states, and scores for just the chosen tokens, which halves the work."""
        states = []

        def keep_chosen(body: nn.Module, given: Any, output: Any) -> None:
            states.append(output[0].detach() if heads_only else output[0])
            output.last_hidden_state = states[0][chosen][None]

        with self.model.base_model.register_forward_hook(keep_chosen):
            scores = self.model(**inputs).logits[0]
        return states[0], scores


def mask_tokens(ids: Tensor, special: Tensor, mask: int, vocabulary: int) -> tuple[Tensor, Tensor]:
    """The tokens as the network sees them, and which ones it must predict: at least one."""
    draw = torch.rand(ids.shape, device=ids.device) + special
    chosen = (draw < MASKED_SHARE) | (draw == draw.min())
    action = torch.rand_like(draw)
    hidden = torch.where(action < _SWAPPED_SHARE, torch.randint_like(ids, vocabulary), mask)
    return torch.where(chosen & (action < 1 - _KEPT_SHARE), hidden, ids), chosen
