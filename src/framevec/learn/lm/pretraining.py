"""Masked-language training: continuing an encoder on a text, or starting a small one."""

import math
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import tokenizers

from framevec._util.progress import Progress
from framevec.data import DataError
from framevec.learn.lm.checkpoints import Run, fingerprint
from framevec.learn.lm.masked import MaskedLanguageModel
from framevec.learn.lm.sentences import Batches, Sentences
from framevec.learn.loop import Loop, best_device
from framevec.learn.networks.lstm import learn_subwords
from framevec.learn.networks.pretrained import Checkpoint, quiet_transformers
from framevec.runtime.tokenizer import WINDOW, Tokenizer
from framevec.words.settings import SCRATCH, Settings

MIN_SENTENCES = 100
MIN_FROM_SCRATCH = 1000
_NEW_RATE = 1e-3
_BASE_RATE = 1e-4
"""For an encoder 384 wide. A wider one moves more slowly."""
_HEAD_START = 0.2
"""The share of the steps in which a new head learns alone, so that it cannot harm the rest."""
_SMALL_LAYERS, _SMALL_VOCABULARY, _HEAD_WIDTH = 4, 8000, 64


@contextmanager
def pretrained_on(
    text: Sentences, settings: Settings, run: Run, progress: Progress
) -> Iterator[tuple[Path, dict[str, Any]]]:
    """A temporary folder with the trained encoder, and the record of its training."""
    anew = settings.base == SCRATCH
    if len(text) < (minimum := MIN_FROM_SCRATCH if anew else MIN_SENTENCES):
        raise DataError(
            f"The text is too small to train an encoder on: it has {len(text):,} sentences, and "
            f"that takes at least {minimum:,}."
        )
    if anew:
        (model, tokenizer), new, revision = _small_bert(text, settings.dim), set[str](), None
        rate, to_see, max_epochs = _NEW_RATE, 600_000, 40
    else:
        checkpoint = Checkpoint(str(settings.base))
        model, new = checkpoint.transformers_model("AutoModelForMaskedLM")
        tokenizer, revision = checkpoint.tokenizer(), checkpoint.revision
        model.get_input_embeddings().requires_grad_(False)
        rate, to_see, max_epochs = _BASE_RATE * min(384 / model.config.hidden_size, 1), 20_000, 5
    epochs = settings.epochs or min(max(round(to_see / len(text)), 1), max_epochs)
    chosen = {"epochs": epochs, "rate": settings.rate or rate, "dim": model.config.hidden_size}
    settings = replace(settings, **chosen)

    tokenizer = Tokenizer(tokenizer).backend  # Set up as the runtime sets it up.
    tokenizer_file = tokenizer.to_str()
    tokenizer.enable_truncation(min(WINDOW, model.config.max_position_embeddings - 2))
    # Kept in the config, because a second run finds a head and could not tell otherwise.
    model.config.anchored = anchored = bool(new) or getattr(model.config, "anchored", False)
    network = MaskedLanguageModel(model, tokenizer, anchored).to(best_device())
    batches = Batches(text, settings, _HEAD_START if new else 0)
    loop = Loop(network, _groups(network, new, settings.rate), batches.steps, progress)
    run.train(loop, batches, batches.steps, settings, fingerprint(text.content.blocks(1 << 20)))
    with tempfile.TemporaryDirectory() as folder, quiet_transformers():
        model.cpu().save_pretrained(folder)
        Path(folder, "tokenizer.json").write_text(tokenizer_file, encoding="utf-8")
        record = {"revision": revision, "losses": loop.curves["words"]}
        yield Path(folder), asdict(settings) | record


def _groups(network: MaskedLanguageModel, new: set[str], rate: float) -> list[dict[str, Any]]:
    """The optimiser's parameter groups: the body at `rate`, and new heads at a higher one."""
    weights = {name: held for name, held in network.model.named_parameters() if held.requires_grad}
    heads = [*network.next_sentence.parameters(), *(weights[n] for n in weights if n in new)]
    body = [weights[name] for name in weights if name not in new]
    return [{"params": body, "lr": rate}, {"params": heads, "lr": _NEW_RATE}]


def _small_bert(text: Sentences, dim: int) -> tuple[Any, tokenizers.Tokenizer]:
    from transformers import BertConfig, BertForMaskedLM

    tokenizer = learn_subwords(text.sample(200_000), _SMALL_VOCABULARY, "[MASK]")
    sizes: dict[str, Any] = {
        "vocab_size": tokenizer.get_vocab_size(),
        "hidden_size": dim,
        "num_hidden_layers": _SMALL_LAYERS,
        "num_attention_heads": math.gcd(dim, max(dim // _HEAD_WIDTH, 1)),
        "intermediate_size": 4 * dim,
        "max_position_embeddings": WINDOW + 2,
        "hidden_dropout_prob": 0.0,
        "attention_probs_dropout_prob": 0.0,
        "pad_token_id": None,
    }
    return BertForMaskedLM(BertConfig(**sizes)), tokenizer
