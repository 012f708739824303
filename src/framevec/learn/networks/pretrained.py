"""Pretrained encoders, from a folder or the Hugging Face hub. No code or pickle in them is run."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import safetensors.torch
import tokenizers
from torch import Tensor, nn

from framevec.data import ModelError
from framevec.learn import hub
from framevec.learn.encoder_names import SHORT_NAMES
from framevec.learn.networks.bert import Bert, is_bert
from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.packing import Packing
from framevec.words.io import store

FILES = "config.json", "model.safetensors", "tokenizer.json"
_SENTENCEPIECE_FILES = ("spiece.model", "tokenizer_78b3253a26.model")


class Checkpoint:
    """An encoder's files: on the hub, in a folder of transformers, or in one from `words train`."""

    def __init__(self, name: str) -> None:
        self.name = SHORT_NAMES.get(name, name)
        self.revision: str | None = None
        """The hub's commit, from which every file is taken. None for a folder."""
        self._local: dict[str, Path] | None = None
        self._renamed = (folder := store.folder(Path(self.name))).is_saved()
        if self._renamed:
            self._local = folder.open(lambda name, file: file)
            if not all(file in self._local for file in FILES):
                raise ModelError(f"{name} holds no encoder. Give it to `train` as --vectors.")
        elif folder.path.is_dir():
            self._local = {file.name: file for file in folder.path.iterdir()}
        if (config_file := self._file("config.json")) is None:
            raise ModelError(f"{self.name} is not a Hugging Face encoder: it has no config.json.")
        self._config_file = config_file
        if self._local is None:
            self.revision = config_file.parent.name

    def encoder(self) -> Encoder:
        """Our own BERT where the architecture is that one, and otherwise transformers' network."""
        encoder: Encoder
        with self._loading():
            config = json.loads(self._config_file.read_bytes())
            if is_bert(config) and (weights := self._file("model.safetensors")):
                encoder = Bert(config, safetensors.torch.load_file(weights), self.tokenizer())
            else:
                model, _ = self.transformers_model("AutoModel", attn_implementation="eager")
                encoder = _AnyEncoder(model, self.tokenizer())
        encoder.revision = self.revision
        return encoder

    def transformers_model(self, kind: str, **options: str) -> tuple[Any, set[str]]:
        """The network as a class of transformers, without dropout, and the weights it lacked."""
        import transformers

        with self._loading(), tempfile.TemporaryDirectory() as plain, quiet_transformers():
            for name in FILES if self._renamed else ():
                shutil.copyfile(str(self._file(name)), Path(plain, name))
            model, report = getattr(transformers, kind).from_pretrained(
                plain if self._renamed else self.name,
                # For a branch without safetensors, transformers would ask a conversion service.
                revision=self.revision,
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
    def _loading(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, KeyError, safetensors.SafetensorError) as error:
            raise ModelError(
                f"Cannot load the encoder {self.name}: {hub.first_sentence(error)} "
                "It needs safetensors weights, and an architecture that transformers knows."
            ) from error

    def tokenizer(self) -> tokenizers.Tokenizer:
        if file := self._file("tokenizer.json"):
            return tokenizers.Tokenizer.from_buffer(file.read_bytes())
        for name in _SENTENCEPIECE_FILES:
            if (file := self._file(name)) and (tokenizer := _bert_with_sentencepiece(file)):
                return tokenizer
        from transformers import AutoTokenizer

        return AutoTokenizer.from_pretrained(
            self.name, revision=self.revision, trust_remote_code=False
        ).backend_tokenizer

    def _file(self, file: str) -> Path | None:
        if self._local is None:
            return hub.download(self.name, file, self.revision)
        return self._local.get(file)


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
