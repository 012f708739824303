"""Other values in an example, typos, near misses of a frame, and random texts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from string import ascii_lowercase

import regex

from framevec.data import Dictionary, Example, Frame, Slot
from framevec.learn.augment.open_values import common_words, openness, similar_words
from framevec.learn.config import Hyperparameters
from framevec.learn.networks.joint import TextReader

NEAR_MISSES = ("intent", "swapped", "missing", "extra", "value")
# Signs that no vocabulary has, which stand for any script that the model cannot read.
_STRANGE = "ᚠᚢᚦ⠓⠑⠇"
_INNER_LETTER = regex.compile(r"(?<=\p{LC})\p{Ll}(?=\p{Ll})")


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


def spliced(example: Example, start: int, end: int, text: str) -> Example:
    """The example with this text in a place that has no span's edge inside it."""

    def moved(edge: int) -> int:
        return edge + (len(text) - end + start) * (edge >= end)

    spans = (replace(s, value=None, start=moved(s.start), end=moved(s.end)) for s in example.slots)
    changed = example.text[:start] + text + example.text[end:]
    return replace(example, text=changed, slots=tuple(spans))


class Augmenter:
    """Makes variants of examples, and texts that belong to no intent."""

    def __init__(
        self,
        examples: Sequence[Example],
        dictionary: Dictionary,
        random: Random,
        settings: Hyperparameters,
        reader: TextReader | None = None,
    ) -> None:
        """A pretrained `reader` lends the words for random texts and made-up values."""
        self.random, self.settings = random, settings
        seen: dict[str, Counter[str]] = {}
        for example in examples:
            for span in example.slots:
                if surface := example.covered(span).strip():
                    seen.setdefault(span.name, Counter())[surface] += 1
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
        for surface, value in dictionary.synonyms.get("", {}).items():
            for name in (name for name in seen if surface.strip() and value in seen[name]):
                self._listed[name].append(surface)
        # Where values are capitalised and few of them repeat, users will bring many other names.
        self._name_shares = {
            name: settings.proper_name_share * sum(map(str.istitle, values)) / values.total()
            for name, values in seen.items()
        }
        self._intents = sorted({e.intent for e in examples if e.intent is not None})
        self._labels = sorted({s.label for e in examples for s in e.slots if s.name in seen})
        in_data = {*"".join(example.text for example in examples)}
        self._strays = [".", "!", ",", *(sign for sign in "?🙂😀🎉ᚠ" if sign not in in_data)]
        self._letters = {c for e in examples[:1000] for c in e.text.lower() if c.isalpha()}
        self._alphabets = [sorted(self._letters) or "xyz"] * 3 + [ascii_lowercase, _STRANGE]
        words = common_words(reader.encoder.tokenizer) if reader else []
        self._words = [word for word in words if len(word) > 1 and self._letters.issuperset(word)]
        self._openness: dict[str, float] = {}
        self._similar: dict[str, list[str]] = {}
        if reader and self._words:
            self._openness = openness(self._seen, reader.embed)
            names = {name: self._seen[name] for name, share in self._name_shares.items() if share}
            self._similar = similar_words(names, self._words, reader.encoder)

    def vary(self, example: Example) -> Example:
        """The example with some values replaced, so that context is learned and not just words.

        Now and then it gets a stray sign too, which tidy training data lacks and users type.
        """
        opening = ending = ""
        if self.random.random() < self.settings.stray_sign_share and example.text[-1].isalnum():
            sign = self.random.choice(self._strays)
            opening, ending = self.random.choice([(f"{sign} ", ""), ("", sign), ("", f" {sign}")])
        surfaces = [self._surface(span.name, example.covered(span)) for span in example.slots]
        varied = reworded(example, surfaces, opening, ending)
        lowered = varied.text.lower()
        if self.random.random() < self.settings.lower_case_share and len(lowered) == len(
            varied.text
        ):
            varied = spliced(replace(varied, text=lowered), 0, 0, "")
        return (
            self._with_typo(varied) if self.random.random() < self.settings.typo_share else varied
        )

    def _with_typo(self, example: Example) -> Example:
        """One letter inside a word is dropped, doubled, replaced or swapped with the next."""
        text, edges = example.text, {edge for s in example.slots for edge in (s.start, s.end)}
        places = [found.start() for found in _INNER_LETTER.finditer(text)]
        if not (places := [at for at in places if edges.isdisjoint((at, at + 1))]):
            return example
        at = self.random.choice(places)
        one, other = text[at], text[at + 1]
        typed = self.random.choice(
            [other, 2 * one + other, self.random.choice(text) + other, other + one]
        )
        return spliced(example, at, at + 2, typed)

    def near_miss(self, frame: Frame, kind: str) -> Frame | None:
        """A frame that is wrong in one of the ways in `NEAR_MISSES`, if this one allows it."""
        intent, slots = frame.intent, list(frame.slots)
        first, second, *_ = *self.random.sample(range(len(slots)), len(slots)), None, None
        if kind == "intent" and (others := [name for name in self._intents if name != intent]):
            intent = self.random.choice(others)
        elif kind == "extra" and self._labels:
            name, role, group = self.random.choice(self._labels)
            extra = Slot(name, self.value(name), role, group)
            slots.insert(self.random.randint(0, len(slots)), extra)
        elif kind == "missing" and first is not None:
            del slots[first]
        elif kind == "value" and first is not None and slots[first].name in self._seen:
            slots[first] = replace(slots[first], value=self.value(slots[first].name))
        elif kind == "swapped" and first is not None and second is not None:
            one, other = slots[first], slots[second]
            slots[first] = replace(one, value=other.value)
            slots[second] = replace(other, value=one.value)
        missed = Frame(intent, slots)
        return None if missed == frame else missed

    def random_words(self, count: int | None = None) -> str:
        """Real words at random, which stand for the topics or the titles that the data lacks."""
        if not self._words:
            return self.random_letters()
        # A vocabulary starts with its commonest words, and favouring those sounds like speech.
        powers = (self.random.random() ** 0.6 for _ in range(count or self.random.randint(3, 8)))
        return " ".join(self._words[int(len(self._words) ** power) - 1] for power in powers)

    def random_letters(self) -> str:
        alphabet = self.random.choice(self._alphabets)
        lengths = [self.random.randint(3, 9) for _ in range(self.random.randint(1, 3))]
        return " ".join("".join(self.random.choices(alphabet, k=length)) for length in lengths)

    def _surface(self, name: str, own: str) -> str:
        if self.random.random() < self.settings.swap_share and not own.isspace():
            return own.replace(own.strip(), self.value(name))
        return own

    def value(self, name: str, new_names: float = 1.0) -> str:
        """A surface for a slot: from the examples, from the dictionary, or made up.

        `new_names` multiplies the share of made-up proper names.
        """
        listed = self._listed[name] and self.random.random() < 0.5
        value = self.random.choice(self._listed[name] if listed else self._seen[name])
        if listed or not self._words:
            return value
        chance, count = self.random.random(), len(self._seen[name])
        invented = self.settings.random_value_share * self._openness.get(name, 0)
        coined = self.settings.new_name_share * count / (count + self.settings.many_values)
        proper = new_names * self._name_shares[name]
        if chance >= invented + coined + proper:
            return value
        if chance < invented:
            return self.random_words(self.random.randint(1, len(value.split()) + 2))
        # Where every value is one word, as first names are, two words are two values.
        longer = any(" " in each for each in self._seen[name])
        length = self.random.randint(1, min(len(value.split()) + longer, 3))
        if chance < invented + coined:
            return " ".join(self._coined(self._words) for _ in range(length))
        like, is_coined = self._similar[name], self.random.choices([True, False], k=length)
        words = (self._coined(like) if each else self.random.choice(like) for each in is_coined)
        return " ".join(words).title()

    def seen_value(self, name: str) -> str:
        return self.random.choice(self._seen[name])

    def _coined(self, words: Sequence[str]) -> str:
        """One word's start with another's end, which the encoder reads in pieces, as a name."""
        one, other = self.random.choices(words, k=2)
        return one[: self.random.randint(2, 4)] + other[-self.random.randint(3, 5) :]
