"""The baseline without vectors: words and values are symbols, and match only themselves."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from framevec.data import Dataset, Label, Span
from framevec.data.text import find_units, fold
from framevec.runtime.results import Parse

_LONGEST_VALUE = 12
"""In words and signs."""


class SymbolicParser:
    """Slots are the longest listed values. Each word or slot votes for the intents it came with."""

    def __init__(self, data: Dataset) -> None:
        examples = data.for_training()
        labels: dict[str, Counter[Label]] = defaultdict(Counter)
        for example in examples:
            for span in example.slots:
                labels[fold(example.covered(span))][span.label] += 1
        for name, values in data.dictionary.lookups.items():
            for value in values:
                labels[fold(value)][Label(name)] += 0
        self._labels = {value: seen.most_common(1)[0][0] for value, seen in labels.items()}
        self._intents = Counter(e.intent for e in examples if e.intent is not None)
        self._votes: dict[str | Label, Counter[str]] = defaultdict(Counter)
        for example in examples:
            if example.intent is not None:
                for symbol in _symbols(example.text, example.slots):
                    self._votes[symbol][example.intent] += 1

    def parse(self, text: str) -> Parse:
        spans = tuple(self._spans(text))
        scores = {intent: 0.0 for intent, _ in self._intents.most_common()}
        for symbol in _symbols(text, spans):
            votes = self._votes.get(symbol, Counter())
            for intent, count in votes.items():
                scores[intent] += count / (votes.total() + 1)
        best = max(scores, key=scores.__getitem__, default=None)
        return Parse(text, best, 1.0, True, spans, (), 1.0)

    def _spans(self, text: str) -> Iterator[Span]:
        units, covered = find_units(text), 0
        for first, (start, _) in enumerate(units):
            for _, end in reversed(units[first : first + _LONGEST_VALUE]):
                if start >= covered and (label := self._labels.get(fold(text[start:end]))):
                    name, role, group = label
                    yield Span(
                        name, text[start:end], role or None, group or None, start=start, end=end
                    )
                    covered = end


def _symbols(text: str, spans: tuple[Span, ...]) -> list[str | Label]:
    words = [fold(text[start:end]) for start, end in find_units(text)]
    return list(dict.fromkeys([*words, *(span.label for span in spans)]))
