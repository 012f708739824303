"""Pretrained encoders, from a folder or the Hugging Face hub. No code or pickle in them is run."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import huggingface_hub
import safetensors.torch
import tokenizers
from huggingface_hub.errors import RemoteEntryNotFoundError
from torch import Tensor, nn

from framevec.data import ModelError
from framevec.learn.encoder_names import SHORT_NAMES
from framevec.learn.networks.bert import Bert, is_bert
from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.packing import Packing
from framevec.words.io import store

FILES = "config.json", "model.safetensors", "tokenizer.json"
_SENTENCEPIECE_FILES = ("spiece.model", "tokenizer_78b3253a26.model")


class Checkpoint:
    def __init__(self, name: str) -> None:
        self.name = SHORT_NAMES.get(name, name)
        self._saved: dict[str, Path] = {}
        """The files of a folder from `words train`, which have other names on disk."""
        if (folder := store.folder(Path(self.name))).is_saved():
            self._saved = folder.open(lambda name, file: file)
            if not all(file in self._saved for file in FILES):
                raise ModelError(f"{name} holds no encoder. Give it to `train` as --vectors.")

    def encoder(self) -> Encoder:
        with self._loading() as config_file:
            config = json.loads(config_file.read_bytes())
            if is_bert(config) and (weights := self._file("model.safetensors")):
                return Bert(config, safetensors.torch.load_file(weights), self.tokenizer())
        model, _ = self.transformers_model("AutoModel", attn_implementation="eager")
        return _AnyEncoder(model, self.tokenizer())

    def transformers_model(self, kind: str, **options: str) -> tuple[Any, set[str]]:
        """The network as a class of transformers, without dropout, and the weights it lacked."""
        import transformers

        with self._loading(), tempfile.TemporaryDirectory() as plain, quiet_transformers():
            for name in FILES if self._saved else ():
                shutil.copyfile(self._saved[name], Path(plain, name))
            model, report = getattr(transformers, kind).from_pretrained(
                plain if self._saved else self.name,
                use_safetensors=True,
                trust_remote_code=False,
                dtype="float32",
                output_loading_info=True,
                **options,
            )
        for module in model.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0.0
        return model, set(report["missing_keys"])

    @contextmanager
    def _loading(self) -> Iterator[Path]:
        if (config_file := self._file("config.json")) is None:
            raise ModelError(f"{self.name} is not a Hugging Face encoder: it has no config.json.")
        try:
            yield config_file
        except (OSError, ValueError, KeyError, safetensors.SafetensorError) as error:
            raise ModelError(
                f"Cannot load the encoder {self.name}: {_first_line(error)} "
                "It needs safetensors weights, and an architecture that transformers knows."
            ) from error

    def tokenizer(self) -> tokenizers.Tokenizer:
        if file := self._file("tokenizer.json"):
            return tokenizers.Tokenizer.from_buffer(file.read_bytes())
        for name in _SENTENCEPIECE_FILES:
            if (file := self._file(name)) and (tokenizer := _bert_with_sentencepiece(file)):
                return tokenizer
        from transformers import AutoTokenizer

        return AutoTokenizer.from_pretrained(self.name, trust_remote_code=False).backend_tokenizer

    def _file(self, file: str) -> Path | None:
        if self._saved:
            return self._saved.get(file)
        if Path(self.name).is_dir():
            return Path(self.name, file) if Path(self.name, file).is_file() else None
        try:
            cached = huggingface_hub.try_to_load_from_cache(self.name, file)
            if cached is None:
                cached = huggingface_hub.hf_hub_download(self.name, file)
        except RemoteEntryNotFoundError:
            return None
        except (OSError, ValueError) as error:
            raise ModelError(
                f"Cannot get the encoder {self.name}: it is not a folder, and the Hugging Face "
                f"hub did not give it ({_first_line(error)}) Check the name and the connection, "
                "or pass a downloaded folder as --text-reader. `--text-reader lstm` needs neither."
            ) from error
        return Path(cached) if isinstance(cached, str) else None


class _AnyEncoder(Encoder):
    """Any other architecture, through transformers."""

    def __init__(self, model: Any, tokenizer: tokenizers.Tokenizer) -> None:
        super().__init__()
        if model.config.is_encoder_decoder:
            model = model.get_encoder()
        self.model = model
        self.tokenizer = tokenizer
        self.embeddings = model.get_input_embeddings().requires_grad_(False)
        self.width = model.config.hidden_size
        # Some architectures keep their first two positions for themselves.
        self.window = min(self.window, getattr(model.config, "max_position_embeddings", 512) - 2)

    def forward(self, embedded: Tensor, packing: Packing | None) -> Tensor:
        if packing is None:
            return self.model(inputs_embeds=embedded)[0]
        padded = self.model(inputs_embeds=packing.pad(embedded), attention_mask=packing.mask.long())
        return packing.unpad(padded[0])


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Without its bars, and its reports of heads that were left out or added."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def _bert_with_sentencepiece(file: Path) -> tokenizers.Tokenizer | None:
    """KoBERT's kind of tokenizer, which transformers loads only by running the publisher's code."""
    from sentencepiece import SentencePieceProcessor

    source = SentencePieceProcessor(model_proto=file.read_bytes())
    pieces = [(source.id_to_piece(at), source.get_score(at)) for at in range(source.vocab_size())]
    closing, opening = ((mark, source.piece_to_id(mark)) for mark in ("[SEP]", "[CLS]"))
    if opening[1] == source.unk_id():
        return None
    tokenizer = tokenizers.Tokenizer(tokenizers.models.Unigram(pieces, source.unk_id()))
    tokenizer.normalizer = tokenizers.normalizers.NFKC()
    steps = [tokenizers.pre_tokenizers.WhitespaceSplit(), tokenizers.pre_tokenizers.Metaspace()]
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Sequence(steps)
    tokenizer.post_processor = tokenizers.processors.BertProcessing(closing, opening)
    return tokenizer


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".") + "."
