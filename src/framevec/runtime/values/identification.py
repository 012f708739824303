"""Telling which language a bot's examples are in."""

from collections import Counter
from collections.abc import Iterable

import regex

from framevec.data.example import Example
from framevec.data.text import UNSPACED, fold
from framevec.runtime.values.vocabulary import LANGUAGES, read_language_file

_MAX_TEXTS = 2000
_MIN_SHARE = 0.15
"""The share of a bot's words that must be frequent in a language for it to be in that one."""
_WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|\p{{L}}")
_HAN = regex.compile(r"\p{Han}")
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")


def language_of(examples: Iterable[Example]) -> str | None:
    """The language that most examples declare, as its tag, or else the one their words show.

    Words can show "en", "es", "de", "fr" and "zh". For any other language the result is None.

    >>> language_of([Example("quiero una mesa para dos")])
    'es'
    """
    examples = list(examples)
    if declared := Counter(example.language for example in examples if example.language):
        return declared.most_common(1)[0][0]
    sample = examples[:: len(examples) // _MAX_TEXTS + 1]
    words = Counter(word for example in sample for word in _WORD.findall(fold(example.text)))

    def count(frequent: str) -> float:
        return sum(words[word] for word in set(frequent.split()))

    # Related languages compete too, or Portuguese would pass for Spanish. They win a tie.
    scores = {code: count(listed) for code, listed in read_language_file("frequent").items()}
    han = sum(uses for word, uses in words.items() if _HAN.match(word))
    kana = sum(uses for word, uses in words.items() if _KANA.match(word))
    scores["zh"] = han / 2 if kana < han / 10 else 0  # A word has about two characters.
    best = max(scores, key=lambda code: (scores[code], code not in LANGUAGES))
    return best if best in LANGUAGES and scores[best] >= _MIN_SHARE * words.total() > 0 else None
