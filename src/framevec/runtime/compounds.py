"""Compounds: hyphenated names, codes, addresses and numbers, which no span should end inside."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

import numpy as np
import regex

from framevec.data import Example
from framevec.runtime.encoder import Encoding
from framevec.runtime.units import EMOJI

_COMPOUND = regex.compile(
    r"""
      (?P<address> (?<![\w.+'’-]) [\w.+'’-]{1,64} @ [a-zA-Z\d-]+ (?:\.[a-zA-Z\d-]+)+
                 | \b (?:https?://|www\.) [!-~]* [a-zA-Z\d/] )
    | (?P<name>    (?<![\p{LC}\d]) (?: \p{LC}++ (?:[-‐]\p{LC}++)++ | (?:\p{Lu}\.){2,}+
                                    | (?i:st|mt|ft|dr|mr|mrs|ms) \.[ ]? \p{Lu}\p{LC}++ ) )
    | (?P<capitalised> (?<=[\p{Ll},][ ]) \p{Lu}\p{Ll}++ (?:[ ]\p{Lu}\p{Ll}++)++ (?![-‐@]) )
    | (?P<code>    (?<![\p{LC}\d]) \p{LC}++ (?:[-‐]\d++)++ )
    | (?P<number>  (?<![\d.]) (?: (?<![\p{LC})-])[-+−] \d+ | (?<!\w)\.\d+ | \d+(?=[.,:]\d) )
                   (?: ,\d{3}(?!\d) | [.:]\d+ | ,\d\d?(?![,\d]) )* )
    """,
    regex.VERBOSE,
)
_JOINT = regex.compile(r"[-‐−+@,:]\w|\. ?\w|://|\p{Lu}\p{Ll}+ \p{Lu}")


class Compounds(NamedTuple):
    """Makes each compound in an encoding one unit, unless the examples speak against it."""

    split: Collection[str]
    """The kinds that are left as they are."""
    is_value: Callable[[str], bool]
    words: Collection[str]
    """The examples' own, folded."""

    def __call__(self, encoding: Encoding) -> Encoding:
        units, scores = encoding.units, encoding.tag_scores
        if scores.shape[1] == 1 or not _JOINT.search("".join(units.pieces)):
            return encoding
        merged, scores, kept = {}, scores.copy(), np.ones(len(scores), bool)
        for first, stop, match in units.matches(_COMPOUND):
            if self._is_one(match) and not any(map(units.is_name, range(first, stop))):
                words = [at for at in range(first, stop) if units.pieces[at][-1].isalnum()]
                scores[first] = _pooled(np.exp(scores[words]), np.exp(scores[[first, words[0]]]))
                merged[first, stop], kept[first + 1 : stop] = match[0], False
        return encoding._replace(units=units.replaced(merged), tag_scores=scores[kept])

    def _is_one(self, match: regex.Match[str]) -> bool:
        if match.lastgroup in self.split:
            return False
        if match.lastgroup == "capitalised":  # Of words that it knows, the tagger is the judge.
            return not any(word in self.words for word in match[0].casefold().split())
        return self.is_value(match[0]) or not all(map(self.is_value, match[0].split("-")))


def _pooled(words: np.ndarray, opening: np.ndarray) -> np.ndarray:
    """Log probabilities for a compound: the words vote on its label, and its opening on B or I."""
    pooled, tiny = words.mean(axis=0), np.finfo(words.dtype).tiny
    of_label = pooled[1::2] + pooled[2::2]
    begins = (opening[:, 1::2] / (opening[:, 1::2] + opening[:, 2::2] + tiny)).max(axis=0)
    pooled[1::2], pooled[2::2] = of_label * begins, of_label * (1 - begins)
    return np.log(pooled + tiny)


def split_kinds(examples: Iterable[Example]) -> list[str]:
    """The kinds of compound that the examples' spans cut more often than they hold them whole.

    "emoji" is among them if a span holds one, since then emoji are tagged like any other unit.
    """
    balance = Counter[str]()
    for example in (example for example in examples if example.slots):
        balance["emoji"] += any(EMOJI.search(example.covered(span)) for span in example.slots)
        for match in _COMPOUND.finditer(example.text):
            start, end = match.span()
            for span in (s for s in example.slots if s.start < end and start < s.end):
                balance[match.lastgroup or ""] += (
                    -1 if span.start <= start <= end <= span.end else 1
                )
    return sorted(+balance)
