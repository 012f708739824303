"""The words of each language, and the symbols that they stand for in the grammar.

`languages/common.toml` describes the format of the files.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib.resources import files
from itertools import product
from typing import Any

from framevec._util.errors import unknown_name
from framevec.runtime.values.tokens import Token, tokenize

LANGUAGES = ("en", "es", "de", "fr", "zh")

Meanings = dict[str, Any]
"""The symbols that a phrase stands for, each with its value."""

_SILENT = ("-", ".", "'")  # Inside a phrase, as in "a.m." and "o'clock".
_COMPOUND_PARTS = {"cardinal", "scale", "nth", "nths", "nth_scale", "nth_suffix", "and", "share"}
_COMPOUND_PARTS |= {"nths_suffix", "unit", "weekday", "day_part", "section", "relative_day"}
_CORRECTED = {"cardinal", "scale", "month", "weekday", "relative_day", "day_part", "unit"}
_MAX_COMPOUND_LETTERS = 80
_MIN_CORRECTED_LETTERS = 6


@dataclass(frozen=True, eq=False)
class Language:
    """A language as one region writes it."""

    decimal_mark: str
    day_first: bool
    cent_currency: str
    """The currency of "50 cents"."""
    compounds: bool = False
    """Words are run together: "fünfundzwanzig"."""
    units_first: bool = False
    """Units come before tens: "fünf und zwanzig"."""
    implied_scale: bool = False
    """A last digit counts in the next lower scale: 二百五 is 250."""
    phrases: dict[tuple[str, ...], Meanings] = field(default_factory=dict, repr=False)
    """Every phrase, and with no meanings, every beginning of one."""

    def tokens(self, text: str, *, correct: bool = False) -> list[Token]:
        """The tokens of a text, with compounds split. `correct` also mends slips of one letter."""
        tokens = []
        for token in tokenize(text):
            word = token.word
            if (word,) in self.phrases or not word.isalpha():
                tokens.append(token)
            elif (
                self.compounds
                and len(word) <= _MAX_COMPOUND_LETTERS
                and (parts := self._split(word))
            ):
                tokens += [token._replace(word=part) for part in parts]
            else:
                tokens.append(token._replace(word=self._corrected(word)) if correct else token)
        return tokens

    def tag(self, tokens: list[Token]) -> Iterator[tuple[int, int, Meanings]]:
        """Each known phrase, as its first token, the token after its last, and its meanings."""
        for start, token in enumerate(tokens):
            if token.is_figure:
                yield start, start + 1, {"figure": token.word}
                continue
            if start and tokens[start - 1].is_figure and tokens[start - 1].end == token.start:
                yield start, start + 1, self.phrases.get(("#", token.word), {})
            phrase: tuple[str, ...] = ()
            for at in range(start, len(tokens)):
                if phrase and tokens[at].word in _SILENT and tokens[at - 1].word not in _SILENT:
                    continue
                phrase += (tokens[at].word,)
                if phrase not in self.phrases:
                    break
                yield start, at + 1, self.phrases[phrase]
                if len(phrase) > 1 and [token.word for token in tokens[at - 1 : at + 2 : 2]] == [
                    ".",
                    ".",
                ]:
                    yield start, at + 2, self.phrases[phrase]  # The last stop of "p.m.".

    def _split(self, word: str) -> list[str] | None:
        """The known parts that a compound consists of."""
        splits: dict[int, list[str]] = {0: []}
        for start in range(len(word)):
            if start in splits:
                for part in self._parts.get(word[start : start + 2], ()):
                    if word.startswith(part, start):
                        splits.setdefault(start + len(part), [*splits[start], part])
        return splits.get(len(word))

    @cached_property
    def _parts(self) -> dict[str, list[str]]:
        """The words that compounds are made of, by their first two letters."""
        parts: dict[str, list[str]] = {}
        for (word, *rest), meanings in self.phrases.items():
            if not rest and not _COMPOUND_PARTS.isdisjoint(meanings):
                parts.setdefault(word[:2], []).append(word)
        return parts

    def _corrected(self, word: str) -> str:
        """The known word that `word` is with a letter dropped, added or swapped, or else `word`."""
        if len(word) > _MAX_COMPOUND_LETTERS:
            return word
        shorter = (known for known in _deletions(word) if self._slips.get(known) == known)
        return self._slips.get(word) or next(shorter, word)

    @cached_property
    def _slips(self) -> dict[str, str]:
        """The longer words, by themselves and by their forms with a letter dropped or swapped."""
        words = [
            word
            for (word, *rest), meanings in reversed(self.phrases.items())
            if not rest and len(word) >= _MIN_CORRECTED_LETTERS and _CORRECTED & meanings.keys()
        ]
        slips = {slip: word for word in words for slip in _deletions(word) + _swaps(word)}
        return slips | {word: word for word in words}


def _deletions(word: str) -> list[str]:
    """The first letter stays: few people get it wrong, and "weighty" is not "eighty"."""
    return [word[:at] + word[at + 1 :] for at in range(1, len(word))]


def _swaps(word: str) -> list[str]:
    return [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(1, len(word) - 1)]


def supports(language: str | None) -> bool:
    """Whether values can be read in a language, which may be a tag such as "en-GB"."""
    return isinstance(language, str) and _subtags(language)[0] in LANGUAGES


def load_language(tag: str) -> Language:
    """The language of a tag such as "de" or "en-GB". Raises `DataError` if it has no file."""
    if not supports(tag):
        raise unknown_name("language", str(tag), LANGUAGES)
    code, *rest = _subtags(tag)
    regions = [
        name
        for name in read_language_file(code).get("regions", {})
        if set(rest) & set(name.split())
    ]
    return _load(code, *regions)


def _subtags(tag: str) -> list[str]:
    return tag.strip().lower().replace("_", "-").split("-")


@lru_cache
def read_language_file(name: str) -> dict[str, Any]:
    """One of the files in `languages`, by its name without the ending."""
    return tomllib.loads((files(__package__) / "languages" / f"{name}.toml").read_text("utf-8"))


@lru_cache
def _load(code: str, *regions: str) -> Language:
    own = read_language_file(code)
    layers = [read_language_file("common"), own, *(own["regions"][name] for name in regions)]
    settings = {
        name: value for layer in layers for name, value in layer.get("settings", {}).items()
    }
    language = Language(**settings)
    for layer in layers:
        for symbol, value, listed in _entries(layer.get("words", {})):
            for phrase in _phrases(listed):
                for length in range(1, len(phrase) + 1):
                    meanings = language.phrases.setdefault(phrase[:length], {})
                meanings[symbol] = value
    return language


def _entries(words: dict[str, Any]) -> Iterator[tuple[str, Any, str]]:
    """Each symbol and value, with the phrases that are listed for it."""
    for symbol, listed in words.items():
        if isinstance(listed, str):
            yield symbol, None, listed
        elif isinstance(listed, list):
            yield from ((symbol, number, text) for number, text in enumerate(listed, 1))
        else:
            for key, text in listed.items():
                yield symbol, int(key) if key.lstrip("-").isdigit() else key, text


def _phrases(listed: str) -> Iterator[tuple[str, ...]]:
    """The phrases of a list such as "day(s), dé(but|part)", each as its words."""
    for pattern in filter(None, re.split(r",\s+", listed.strip())):
        pieces = re.split(r"\(([^()]+)\)", pattern)
        choices = [
            [piece] if at % 2 == 0 else piece.split("|") if "|" in piece else ["", piece]
            for at, piece in enumerate(pieces)
        ]
        for chosen in product(*choices):
            first, *rest = (token.word for token in tokenize("".join(chosen)))
            yield first, *(word for word in rest if word not in _SILENT or first == "#")
