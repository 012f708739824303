"""Dividing a text into words, figures and signs."""

import unicodedata
from typing import NamedTuple

import regex

from framevec.data.text import UNSPACED, fold

_LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
_TOKEN = regex.compile(
    rf"""(?V1x)
    {_LETTER}+
    | \d\d?(?=,(?:19|20)\d\d(?!\d))                  # The day of "May 3,2026".
    | (?:(?<![\w.])\.)? \d+ (?:[.,:/'’．：]\d+)* (?:[eE][-+]?\d+)?
    | (?<minus> (?<![\d{_LETTER}]) - (?=[\d\p{{Sc}}]) )
    | (?!(?<={_LETTER})['’]) \S                      # An elision's apostrophe is left out.
    """
)
_ACCENTS = regex.compile(r"[\u0300-\u036f]")
_SIGNS = str.maketrans("’‘`‐–—⁄", "'''---/")


class Token(NamedTuple):
    """A word without case or accents, a figure such as "1,250.50" or "6:30", or a sign."""

    word: str
    start: int
    end: int

    @property
    def is_figure(self) -> bool:
        return self.word[-1].isdecimal()


def tokenize(text: str) -> list[Token]:
    """The tokens of a text, with their offsets. A hyphen that is a sign becomes U+2212, minus."""
    tokens = []
    for found in _TOKEN.finditer(text):
        if word := "−" if found.lastgroup else _plain(found[0]):
            tokens.append(Token(word, *found.span()))
    return tokens


def _plain(word: str) -> str:
    if word.isascii():
        return word.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFD", fold(word))).translate(_SIGNS)
