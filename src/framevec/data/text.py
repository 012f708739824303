"""When two strings count as the same text, and how a text divides into words."""

import unicodedata
from typing import NamedTuple

import regex

Offsets = list[tuple[int, int]]
"""The start and the exclusive end of each piece of a text, in code points."""

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
"""Scripts that put no space between words, for use inside a character class."""

# A joiner carries meaning inside an emoji, and after a letter of a script such as Persian.
_MEANINGFUL_JOINER = (
    r"(?<=[[\p{L}\p{M}]--[\p{Latin}\p{Greek}\p{Cyrillic}\p{Han}\u0300-\u036f\ufe0f]])"
    r"[\u200c\u200d](?=\p{L})|(?<=[\p{ExtPict}\p{EMod}\ufe0f])\u200d(?=\p{ExtPict})"
)
_INVISIBLE = regex.compile(
    rf"(?V1)(?!{_MEANINGFUL_JOINER})[[\p{{DI}}\p{{Cc}}]--[\s\U000e0020-\U000e007f]]"
)
# \X rescans a run of flags from its start, so a pair of them is taken first.
_CHARACTER = r"\p{RI}{1,2}|\X"
_WORDS = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|\d+|(?=\S)(?:{_CHARACTER})")
_CHARACTERS = regex.compile(rf"(?=\S)(?:{_CHARACTER})")
_COMPOSABLE = regex.compile(r"(?s).[\p{M}\u1160-\u11ff\uff9e\uff9f]{0,30}")


class Normalized(NamedTuple):
    """A text in normal form, and where in the original each of its characters came from."""

    text: str
    origins: Offsets | None
    """None where every character is in its original place."""

    def original(self, offsets: Offsets) -> Offsets:
        """The same stretches, as offsets into the original."""
        origins = self.origins
        return (
            offsets if origins is None else [(origins[a][0], origins[b - 1][1]) for a, b in offsets]
        )


def normalize(text: str) -> Normalized:
    """The text in Unicode's NFKC form, without invisible characters, and with its offsets."""
    if text.isascii() and text.isprintable():
        return Normalized(text, None)
    hidden = {found.start() for found in _INVISIBLE.finditer(text)}
    if not hidden and unicodedata.is_normalized("NFKC", text):
        return Normalized(text, None)
    places = [at for at in range(len(text)) if at not in hidden]
    pieces, origins = [], []
    for found in _COMPOSABLE.finditer("".join([text[at] for at in places])):
        piece = unicodedata.normalize("NFKC", found[0])
        # A ligature of many words, or a spacing accent, would become several units in one place.
        pieces.append(found[0] if " " in piece[:-1] else piece)
        origins += [(places[found.start()], places[found.end() - 1] + 1)] * len(pieces[-1])
    return Normalized("".join(pieces), origins)


def canonical(text: str) -> str:
    """One spelling for all strings that look alike: normalized, and with single spaces inside."""
    return " ".join(normalize(text).text.split())


def fold(text: str) -> str:
    """The form in which two texts count as the same: canonical, and without letter case."""
    return canonical(text).casefold()


def find_units(text: str, inside_words: bool = False) -> Offsets:
    """Words, numbers and signs, or else single characters. Unspaced scripts are always split."""
    return [found.span() for found in (_CHARACTERS if inside_words else _WORDS).finditer(text)]
