"""Made-up material for training: other values in an example, near misses of a frame, noise."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from string import ascii_lowercase

from torch import Tensor

from framevec.data import Dictionary, Example, Frame, Slot
from framevec.learn.open_values import openness

SWAP_SHARE = 0.5
INVENTED_SHARE = 0.4
"""Of the values swapped into a wholly open slot, the share that is made of random words."""
COINED_SHARE = 0.02
"""The same for made-up names, in any slot. Without them a large bot knows only its own cities."""
MANY_VALUES = 25
"""A slot with this many values gets half that share, and one with a few hardly any."""
STRAY_SHARE = 0.1
NEAR_MISSES = ("intent", "swapped", "missing", "extra", "value")
# Signs that no vocabulary has, which stand for any script that the model cannot read.
_STRANGE = "ᚠᚢᚦ⠓⠑⠇"


def reworded(
    example: Example, surfaces: Sequence[str], opening: str = "", ending: str = ""
) -> Example:
    """The example with these words under its spans, which must be flat and in order."""
    text, spans, copied = opening, [], 0
    for span, surface in zip(example.slots, surfaces, strict=True):
        text += example.text[copied : span.start]
        spans.append(replace(span, value=surface, start=len(text), end=len(text + surface)))
        text, copied = text + surface, span.end
    return replace(example, text=text + example.text[copied:] + ending, slots=tuple(spans))


class Augmenter:
    def __init__(self, examples: Sequence[Example], dictionary: Dictionary, random: Random) -> None:
        self._random = random
        seen: dict[str, set[str]] = {}
        for example in examples:
            for span in example.slots:
                if surface := example.covered(span).strip():
                    seen.setdefault(span.name, set()).add(surface)
        self._seen = {name: sorted(values) for name, values in seen.items()}
        self._listed = {
            name: [
                value
                for table in (dictionary.lookups, dictionary.synonyms)
                for value in table.get(name, ())
                if value.strip()
            ]
            for name in seen
        }
        self._intents = sorted({e.intent for e in examples if e.intent is not None})
        self._labels = sorted({s.label for e in examples for s in e.slots if s.name in seen})
        in_data = {*"".join(example.text for example in examples)}
        self._strays = [".", "!", ",", *(sign for sign in "?🙂😀🎉ᚠ" if sign not in in_data)]
        self._letters = {c for e in examples[:1000] for c in e.text.lower() if c.isalpha()}
        self._alphabets = [sorted(self._letters) or "xyz"] * 3 + [ascii_lowercase, _STRANGE]
        self._openness: dict[str, float] = {}
        self._words: list[str] = []

    def draw_on(self, words: Sequence[str], vectors: Callable[[Sequence[str]], Tensor]) -> None:
        """Use an encoder's words for babble, and for values that the examples lack."""
        self._words = [word for word in words if len(word) > 2 and self._letters.issuperset(word)]
        self._openness = openness(self._seen, vectors) if self._words else {}

    def of(self, example: Example) -> Example:
        """The example with some values replaced, so that context is learned and not just words.

        Now and then it gets a stray sign too, which tidy training data lacks and users type.
        """
        opening = ending = ""
        if self._random.random() < STRAY_SHARE and example.text[-1].isalnum():
            sign = self._random.choice(self._strays)
            opening, ending = self._random.choice([(f"{sign} ", ""), ("", sign), ("", f" {sign}")])
        surfaces = [self._surface(span.name, example.covered(span)) for span in example.slots]
        return reworded(example, surfaces, opening, ending)

    def near_miss(self, frame: Frame, kind: str) -> Frame | None:
        """A frame that is wrong in one of the ways in `NEAR_MISSES`, if this one allows it."""
        intent, slots = frame.intent, list(frame.slots)
        first, second, *_ = *self._random.sample(range(len(slots)), len(slots)), None, None
        if kind == "intent" and (others := [name for name in self._intents if name != intent]):
            intent = self._random.choice(others)
        elif kind == "extra" and self._labels:
            name, role, group = self._random.choice(self._labels)
            extra = Slot(name, self._value(name), role, group)
            slots.insert(self._random.randint(0, len(slots)), extra)
        elif kind == "missing" and first is not None:
            del slots[first]
        elif kind == "value" and first is not None and slots[first].name in self._seen:
            slots[first] = replace(slots[first], value=self._value(slots[first].name))
        elif kind == "swapped" and first is not None and second is not None:
            one, other = slots[first], slots[second]
            slots[first] = replace(one, value=other.value)
            slots[second] = replace(other, value=one.value)
        missed = Frame(intent, slots)
        return None if missed == frame else missed

    def babble(self) -> str:
        """Real words at random, which stand for the topics that the data lacks."""
        if not self._words:
            return self.gibberish()
        # A vocabulary starts with its commonest words, and favouring those sounds like speech.
        powers = (self._random.random() ** 0.6 for _ in range(self._random.randint(3, 8)))
        return " ".join(self._words[int(len(self._words) ** power) - 1] for power in powers)

    def gibberish(self) -> str:
        alphabet = self._random.choice(self._alphabets)
        lengths = [self._random.randint(3, 9) for _ in range(self._random.randint(1, 3))]
        return " ".join("".join(self._random.choices(alphabet, k=length)) for length in lengths)

    def _surface(self, name: str, own: str) -> str:
        if self._random.random() < SWAP_SHARE and not own.isspace():
            return own.replace(own.strip(), self._value(name))
        return own

    def _value(self, name: str) -> str:
        listed = self._listed[name] and self._random.random() < 0.5
        value = self._random.choice(self._listed[name] if listed else self._seen[name])
        if listed or not self._words:
            return value
        chance, count = self._random.random(), len(self._seen[name])
        invented = INVENTED_SHARE * self._openness.get(name, 0)
        if chance >= invented + COINED_SHARE * count / (count + MANY_VALUES):
            return value
        length = self._random.randint(1, min(len(value.split()) + 1, 3))
        words = self._random.choices(self._words, k=length)
        return " ".join(words if chance < invented else map(self._coined, words))

    def _coined(self, word: str) -> str:
        """This word's start with another's end, which the encoder reads in pieces, as a name."""
        other = self._random.choice(self._words)
        return word[: self._random.randint(2, 4)] + other[-self._random.randint(3, 5) :]
