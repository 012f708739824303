"""Data augmentation: other values in an example, near misses of a frame, noise."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from string import ascii_lowercase

from torch import Tensor

from framevec.data import Dictionary, Example, Frame, Slot
from framevec.learn.config import Hyperparameters
from framevec.learn.open_values import openness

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
    """Makes variants of examples, and texts that belong to no intent."""

    def __init__(
        self,
        examples: Sequence[Example],
        dictionary: Dictionary,
        random: Random,
        settings: Hyperparameters,
        words: Sequence[str] = (),
        embed: Callable[[Sequence[str]], Tensor] | None = None,
    ) -> None:
        """`words` are an encoder's, commonest first. They make up random texts and values."""
        self.random, self._settings = random, settings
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
        self._words = [word for word in words if len(word) > 2 and self._letters.issuperset(word)]
        self._openness = openness(self._seen, embed) if embed and self._words else {}

    def vary(self, example: Example) -> Example:
        """The example with some values replaced, so that context is learned and not just words.

        Now and then it gets a stray sign too, which tidy training data lacks and users type.
        """
        opening = ending = ""
        if self.random.random() < self._settings.stray_sign_share and example.text[-1].isalnum():
            sign = self.random.choice(self._strays)
            opening, ending = self.random.choice([(f"{sign} ", ""), ("", sign), ("", f" {sign}")])
        surfaces = [self._surface(span.name, example.covered(span)) for span in example.slots]
        return reworded(example, surfaces, opening, ending)

    def near_miss(self, frame: Frame, kind: str) -> Frame | None:
        """A frame that is wrong in one of the ways in `NEAR_MISSES`, if this one allows it."""
        intent, slots = frame.intent, list(frame.slots)
        first, second, *_ = *self.random.sample(range(len(slots)), len(slots)), None, None
        if kind == "intent" and (others := [name for name in self._intents if name != intent]):
            intent = self.random.choice(others)
        elif kind == "extra" and self._labels:
            name, role, group = self.random.choice(self._labels)
            extra = Slot(name, self._value(name), role, group)
            slots.insert(self.random.randint(0, len(slots)), extra)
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

    def random_words(self) -> str:
        """Real words at random, which stand for the topics that the data lacks."""
        if not self._words:
            return self.random_letters()
        # A vocabulary starts with its commonest words, and favouring those sounds like speech.
        powers = (self.random.random() ** 0.6 for _ in range(self.random.randint(3, 8)))
        return " ".join(self._words[int(len(self._words) ** power) - 1] for power in powers)

    def random_letters(self) -> str:
        alphabet = self.random.choice(self._alphabets)
        lengths = [self.random.randint(3, 9) for _ in range(self.random.randint(1, 3))]
        return " ".join("".join(self.random.choices(alphabet, k=length)) for length in lengths)

    def _surface(self, name: str, own: str) -> str:
        if self.random.random() < self._settings.swap_share and not own.isspace():
            return own.replace(own.strip(), self._value(name))
        return own

    def _value(self, name: str) -> str:
        listed = self._listed[name] and self.random.random() < 0.5
        value = self.random.choice(self._listed[name] if listed else self._seen[name])
        if listed or not self._words:
            return value
        chance, count = self.random.random(), len(self._seen[name])
        invented = self._settings.random_value_share * self._openness.get(name, 0)
        coined = self._settings.new_name_share * count / (count + self._settings.many_values)
        if chance >= invented + coined:
            return value
        length = self.random.randint(1, min(len(value.split()) + 1, 3))
        words = self.random.choices(self._words, k=length)
        return " ".join(words if chance < invented else map(self._coined, words))

    def _coined(self, word: str) -> str:
        """This word's start with another's end, which the encoder reads in pieces, as a name."""
        other = self.random.choice(self._words)
        return word[: self.random.randint(2, 4)] + other[-self.random.randint(3, 5) :]
