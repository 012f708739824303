"""Choosing the encoder for a data set, and fitting its vocabulary and units to the data."""

import logging
from collections.abc import Sequence

import regex
import tokenizers
import torch
from torch import nn

from framevec._util.progress import Progress
from framevec.data import Example
from framevec.data.text import find_units
from framevec.learn.config import Options
from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.lstm import Lstm, learn_subwords
from framevec.learn.networks.pretrained import Checkpoint

log = logging.getLogger(__name__)

SAMPLE = 2000
ENGLISH_SHARE = 0.66
"""Of the letters outside slots, the share in words that the English vocabulary has whole."""
FOREIGN_SCRIPT_SHARE = 0.05
INSIDE_WORDS_SHARE = 0.01
"""Of the spans, the share with an edge inside a word that is more than slips of the mouse."""

_WORD = regex.compile(r"[\p{L}\p{M}]+")
_FOREIGN_LETTER = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")


def default_reader(examples: Sequence[Example]) -> str:
    """The English encoder where the data is English, and the multilingual one otherwise."""
    sample = examples[:: len(examples) // SAMPLE + 1]
    foreign = sum(bool(_FOREIGN_LETTER.search(example.text)) for example in sample)
    if foreign > FOREIGN_SCRIPT_SHARE * len(sample):
        return "multilingual"
    return "english" if english_share(sample) >= ENGLISH_SHARE else "multilingual"


def english_share(examples: Sequence[Example]) -> float:
    # Slot values are left out, as names come from any language.
    words = [
        word[0].lower()
        for example in examples
        for word in _WORD.finditer(example.text)
        if not any(span.start <= word.start() < span.end for span in example.slots)
    ]
    vocabulary = Checkpoint("english").tokenizer()
    known = sum(len(word) for word in words if vocabulary.token_to_id(word) is not None)
    return known / sum(map(len, words)) if words else 1.0


def has_spans_inside_words(examples: Sequence[Example]) -> bool:
    spans = inside = 0
    for example in examples:
        units = find_units(example.text) if example.slots else []
        for span in example.slots:
            spans += 1
            inside += any(
                start < span.start < end or start < span.end < end for start, end in units
            )
    return inside > INSIDE_WORDS_SHARE * spans


def text_encoder(name: str, texts: Sequence[str], options: Options, progress: Progress) -> Encoder:
    if not (options.vectors or options.adapt):
        return open_encoder(name, texts)
    from framevec.learn.starting_points import adapted, on_vectors

    if options.vectors:
        return on_vectors(options.vectors, texts, options.freeze)
    return adapted(name, texts, options.adapt, options.seed, progress)


def open_encoder(name: str, texts: Sequence[str]) -> Encoder:
    if name == "lstm":
        return Lstm(learn_subwords(texts))
    encoder = Checkpoint(name).encoder()
    if missing := _unknown_characters(encoder.tokenizer, texts):
        _extend_vocabulary(encoder, missing)
        letters = {character for character in missing if character.isalpha()}
        affected = sum(not letters.isdisjoint(text) for text in texts)
        if affected > len(texts) / 2 and name != "multilingual":
            log.warning(
                "The encoder %s lacks letters that %d of the %d texts use, so it learns them from "
                "nothing. `--text-reader multilingual` may do better.",
                *(name, affected, len(texts)),
            )
    return encoder


def _unknown_characters(tokenizer: tokenizers.Tokenizer, texts: Sequence[str]) -> list[str]:
    unknown = {tokenizer.token_to_id("[UNK]"), tokenizer.token_to_id("<unk>")}
    characters = sorted({*"".join(texts).encode(errors="replace").decode()})
    return [c for c in characters if not unknown.isdisjoint(tokenizer.encode(c).ids)]


def _extend_vocabulary(encoder: Encoder, characters: list[str]) -> None:
    """Give each character a token and a vector of its own, so that 👍 is not read as 👎."""
    encoder.tokenizer.add_tokens([tokenizers.AddedToken(c, normalized=False) for c in characters])
    table = encoder.embeddings.weight.data
    spread = table[:: len(table) // SAMPLE + 1].std()
    lacking = max(encoder.tokenizer.get_vocab_size() - len(table), 0)
    rows = torch.randn(lacking, table.shape[1]) * spread
    encoder.embeddings = nn.Embedding.from_pretrained(torch.cat([table, rows]))
