"""How text becomes words, in any script."""

import unicodedata
from dataclasses import dataclass

import regex

from framevec.data.text import UNSPACED as SCRIPTS

# In a script without spaces, each letter is a word. Katakana and Tibetan do mark their words.
# Stored vectors depend on this pattern, and `tokenizers` runs it too, so it keeps to both dialects.
_TAI = r"\p{Tai_Le}\p{New_Tai_Lue}\p{Tai_Tham}\p{Tai_Viet}\p{Ahom}"
_FROM_THAI_ON = "[\u0e00-\U0003ffff]"  # Settles most letters before any script is looked up.
_UNSPACED = rf"[{_FROM_THAI_ON}&&[{SCRIPTS}{_TAI}]&&[\p{{L}}\p{{Nl}}]&&[^\p{{Kana}}\p{{Tibt}}]]"
_KATAKANA = r"\p{Katakana}ー"
_SPACED = rf"[\w&&[^{_UNSPACED}{_KATAKANA}]]"
WORD = (
    rf"[[\p{{L}}\p{{N}}]&&{_SPACED}]{_SPACED}*(?:'{_SPACED}+)*"
    rf"|{_UNSPACED}\p{{M}}*|[{_KATAKANA}]+|\p{{Emoji_Presentation}}"
)
_WORD = regex.compile(WORD, regex.VERSION1)
UNSPACED = regex.compile(_UNSPACED, regex.VERSION1)
_LAST_SPACE = regex.compile(r"\s", regex.REVERSE)
_LAST_BREAK = regex.compile(rf"[[^\w'’\xad\ufeff]{_UNSPACED}]", regex.VERSION1 | regex.REVERSE)

# Curly apostrophes, soft hyphens and byte order marks do not make a word another word.
_TYPOGRAPHY = str.maketrans({"’": "'", "\xad": None, "\ufeff": None})


def folded(word: str) -> str:
    """The spelling under which a word is looked up when its exact one is unknown."""
    return _composed(word).lower()


def _composed(text: str) -> str:
    return text if text.isascii() else unicodedata.normalize("NFC", text.translate(_TYPOGRAPHY))


@dataclass(frozen=True)
class Tokenizer:
    """Divides a corpus, and any later query, into words.

    >>> Tokenizer()("Don't stop, 東京!")
    ["don't", 'stop', '東', '京']
    """

    keep_case: bool = False
    pretokenized: bool = False
    """Whether white space alone divides words, so that punctuation is kept."""

    def __call__(self, text: str) -> list[str]:
        text = self.spelling(text)
        if self.pretokenized or (text.isascii() and text.isalnum()):
            return text.split()
        return _WORD.findall(text)

    def spelling(self, text: str) -> str:
        """The text in NFC with plain apostrophes, and in lower case unless `keep_case`."""
        return _composed(text) if self.keep_case else folded(text)

    def last_break(self, text: str) -> int:
        """The last place at which a text can be cut without cutting a word, or else 0."""
        found = _LAST_SPACE.search(text)
        if not (self.pretokenized or (found and found.start() > len(text) // 2)):
            found = _LAST_BREAK.search(text)
        return found.start() if found else 0
