"""Choosing and opening the encoder that a text reader starts from."""

import logging
from collections.abc import Sequence
from random import Random

import regex

from framevec._util.progress import Progress
from framevec.data import Example
from framevec.data.text import find_units
from framevec.formats import read
from framevec.learn.config import Options
from framevec.learn.encoder_names import SHORT_NAMES, names_an_encoder
from framevec.learn.lm.checkpoints import Run
from framevec.learn.lm.contexts import elmo_of
from framevec.learn.lm.pretraining import pretrained_on
from framevec.learn.lm.sentences import Sentences
from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.lstm import Lstm, learn_subwords
from framevec.learn.networks.on_vectors import OnElmo, OnEncoder, on_static
from framevec.learn.networks.pretrained import Checkpoint
from framevec.learn.vocabulary import add_characters, drop_other_scripts, unknown_characters
from framevec.words.settings import Settings
from framevec.words.vectors import WordVectors

log = logging.getLogger(__name__)

SAMPLE = 2000
MAX_LOG_LINES = 50_000
ENGLISH_SHARE = 0.66
"""The least `english_share` of English data."""
FOREIGN_SCRIPT_SHARE = 0.05
INSIDE_WORDS_SHARE = 0.01
"""Of the spans, the share with an edge inside a word that is more than annotation slips."""

_FOREIGN_LETTER = regex.compile(r"(?V1)[\p{L}--\p{Latin}]")


def default_reader(examples: Sequence[Example]) -> str:
    """The English encoder where the data is English, and the multilingual one otherwise."""
    sample = examples[:: len(examples) // SAMPLE + 1]
    foreign = sum(bool(_FOREIGN_LETTER.search(example.text)) for example in sample)
    if foreign > FOREIGN_SCRIPT_SHARE * len(sample):
        return "multilingual"
    return "english" if english_share(sample) >= ENGLISH_SHARE else "multilingual"


def english_share(examples: Sequence[Example]) -> float:
    """Of the letters outside slots, the share in words that the English vocabulary has whole."""
    words = [
        word
        for example in examples
        for start, end in find_units(example.text)
        if (word := example.text[start:end].lower())[0].isalpha()
        and not any(span.start <= start < span.end for span in example.slots)
    ]
    vocabulary = Checkpoint("english").tokenizer()
    known = sum(len(word) for word in words if vocabulary.token_to_id(word) is not None)
    return known / sum(map(len, words)) if words else 1.0


def has_spans_inside_words(examples: Sequence[Example]) -> bool:
    """Whether the tagger must label single characters, as for Korean with its particles."""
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
    """The encoder for training on `texts`: on word vectors, adapted to logs, or as it comes."""
    if options.vectors:
        return _on_vectors(options.vectors, texts, options.freeze)
    if options.adapt:
        return _adapted(name, texts, options, progress)
    is_multilingual = name in ("multilingual", SHORT_NAMES["multilingual"])
    return open_encoder(name, texts, options.all_scripts or not is_multilingual)


def _on_vectors(name: str, texts: Sequence[str], freeze: bool) -> Encoder:
    if not names_an_encoder(name):
        vectors = WordVectors.load(name)
        if vectors.context is None:
            return on_static(vectors, texts, freeze)
        if network := elmo_of(vectors):
            return OnElmo(network, freeze)
    return OnEncoder(open_encoder(name, texts), freeze)


def adaptation_texts(logs: Sequence[str]) -> list[str]:
    """The distinct texts of the logs, without test data."""
    return list(dict.fromkeys(example.text for example in read(logs).for_training()))


def _adapted(name: str, texts: Sequence[str], options: Options, progress: Progress) -> Encoder:
    """The encoder after masked-language training on the logs (Gururangan et al. 2020)."""
    lines = adaptation_texts(options.adapt)
    if len(lines) > MAX_LOG_LINES:
        log.info(
            f"Adapting to {MAX_LOG_LINES:,} of the {len(lines):,} distinct lines. "
            "`framevec words train --method bert` takes any number."
        )
        lines = Random(options.seed).sample(lines, MAX_LOG_LINES)

    def adapting(stage: str, done: int, total: int) -> None:
        progress("Adapting", done, total)

    settings = Settings.for_method("bert", base=name, seed=options.seed)
    with pretrained_on(Sentences(lines), settings, Run(), adapting) as (folder, training):
        encoder = open_encoder(str(folder), texts)
    encoder.revision = training["revision"]
    return encoder


def open_encoder(name: str, texts: Sequence[str], all_scripts: bool = True) -> Encoder:
    """A new LSTM, or a pretrained encoder with a token for each character of the texts."""
    if name == "lstm":
        return Lstm(learn_subwords(texts))
    encoder = Checkpoint(name).encoder()
    if not all_scripts:
        drop_other_scripts(encoder, texts)
    if missing := unknown_characters(encoder.tokenizer, texts):
        add_characters(encoder, missing)
        letters = {character for character in missing if character.isalpha()}
        affected = sum(not letters.isdisjoint(text) for text in texts)
        if affected > len(texts) / 2 and name != "multilingual":
            log.warning(
                "The encoder %s lacks letters that %d of the %d texts use, so it learns them from "
                "nothing. `--text-reader multilingual` may do better.",
                *(name, affected, len(texts)),
            )
    return encoder
