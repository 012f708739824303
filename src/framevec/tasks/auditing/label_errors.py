"""Label errors: where, and how firmly, a model disagrees with an example that it has not seen."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations, islice

import numpy as np

from framevec.data import Example, Span
from framevec.runtime.analysis import Analysis
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.slots.alignment import differences
from framevec.runtime.slots.bio import OUTSIDE, tags_of, token_spans
from framevec.runtime.slots.scorer import Posterior
from framevec.tasks.auditing.findings import Finding, Kind
from framevec.tasks.evaluation.outcome import placed

SHOWN_NEIGHBOURS = 3
MAX_VOTERS = 8000
SCALE = 10.0
"""From cosines to log odds."""
FIRM_INTENT, FIRM_SLOT = 5.0, 3.0
"""The log odds against a label at which a finding scores about 0.75."""
EDGE_WEIGHT = 0.5
OVERRULING_WEIGHT = 0.4
"""Where a person has marked a slot, a model that misses or misnames it is mostly at fault."""
MAX_SWAPS = 100
USUALNESS_POWER = 0.07
"""An odd text of a rare intent easily reads as a common one, so there the model counts for less."""
SAMPLED_VOTERS = 400


class LabelErrorDetector:
    """Finds intents by a kernel vote of the examples, and slots by the frame score."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline
        self._intent_ids = {name: at for at, name in enumerate(pipeline.intents.names)}
        examples = enumerate(pipeline.examples)
        intents = {row: e.intent for row, e in examples if e.intent in self._intent_ids}
        rows = list(intents)[:: len(intents) // MAX_VOTERS + 1]
        self._voters = pipeline.embeddings()[rows]
        self._voter_intents = np.array([self._intent_ids[intents[row]] for row in rows])
        cosines = self._voters[:: len(rows) // SAMPLED_VOTERS + 1] @ self._voters.T
        self._usual_nearness = np.where(cosines > 0.999, 0, cosines).max(axis=1)

    def __call__(self, example: Example, analysis: Analysis) -> list[Finding]:
        found = [*self._intent(analysis, example), *self._slots(analysis, example)]
        if not found:
            return []
        hits = self._pipeline.examples.nearest(self._pipeline.vector(analysis), SHOWN_NEIGHBOURS)
        return [replace(finding, neighbours=tuple(hits)) for finding in found]

    def _intent(self, analysis: Analysis, example: Example) -> Iterator[Finding]:
        if example.intent is None or example.intent not in self._intent_ids:
            return
        intents, embedding = self._pipeline.intents, analysis.encoding.embedding
        # A parse trusts the nearest example, which may be mislabelled too. So all of them vote.
        cosines = np.vecdot(self._voters, embedding)
        votes = np.bincount(self._voter_intents, np.exp(SCALE * cosines), len(intents.names))
        support = np.log1p(votes) + SCALE * intents.scores(embedding)
        margin = float(support.max() - support[self._intent_ids[example.intent]])
        if margin > 0:
            margin *= self._trust(cosines, self._intent_ids[example.intent], int(support.argmax()))
            best = intents.names[support.argmax()]
            reason = f"It is labelled {example.intent}, and reads as {best}."
            suggestion = replace(example, intent=best)
            yield Finding("intent", example, math.tanh(margin / FIRM_INTENT), reason, suggestion)

    def _trust(self, cosines: np.ndarray, given: int, read: int) -> float:
        of_given, of_read = (self._voter_intents == intent for intent in (given, read))
        usualness = (self._usual_nearness < cosines[of_read].max(initial=0)).mean() + 0.02
        rarity = math.log(max(of_read.sum() / max(of_given.sum(), 1), 1))
        return float(usualness ** (USUALNESS_POWER * rarity))

    def _slots(self, analysis: Analysis, example: Example) -> Iterator[Finding]:
        labels, lattice, units = self._pipeline.label_ids, analysis.lattice, analysis.encoding.units
        if not lattice.scorer.labels or any(span.label not in labels for span in example.slots):
            return  # The only examples of this slot are in the fold that is being checked.
        found = self._pipeline.analyzer.spans(units, Posterior(lattice, example.intent).best)
        given, best = (tags_of(spans, units.offsets, labels) for spans in (example.slots, found))
        if not (disputed := [at for at in range(len(best)) if given[at] != best[at]]):
            return

        def log_odds(tags: list[int]) -> float:
            """Against the given tags, by the frame score on the tagger's scale."""
            one, other = (lattice.score(token_spans(t), example.intent) for t in (tags, given))
            return (one - other) / lattice.scorer.weights.tagger

        swaps = {
            swap: log_odds(tags_of(swap.slots, units.offsets, labels))
            for swap in islice(_swaps(example), MAX_SWAPS)
        }
        kind: Kind = "slot"
        if swaps and (gain := max(swaps.values())) > FIRM_SLOT:
            suggestion, score = max(swaps, key=swaps.__getitem__), math.tanh(gain / FIRM_SLOT)
        else:
            suggestion = replace(example, slots=_keeping_values(found, example))
            sure = float(np.exp([lattice.scores[at, best[at]] for at in disputed]).mean())
            score = math.tanh(max(log_odds(best), 0) / len(disputed) / FIRM_SLOT) * (1 + sure) / 2
            if _only_edges_differ(given, best):
                kind, score = "edge", score * EDGE_WEIGHT
            elif all(given[at] != OUTSIDE for at in disputed):
                score *= OVERRULING_WEIGHT
        changes = differences(example.frame, suggestion.frame) or ["a span belongs elsewhere"]
        yield Finding(kind, example, score, "; ".join(changes) + ".", suggestion)


def _swaps(example: Example) -> Iterator[Example]:
    """The example with the labels of two spans exchanged, for each two that differ."""
    for one, other in combinations(example.slots, 2):
        if one.label != other.label:
            exchanged = {
                span: replace(span, name=twin.name, role=twin.role, group=twin.group)
                for span, twin in ((one, other), (other, one))
            }
            yield replace(example, slots=tuple(exchanged.get(s, s) for s in example.slots))


def _only_edges_differ(tags: list[int], others: list[int]) -> bool:
    ours, theirs = token_spans(tags), token_spans(others)
    return len(ours) == len(theirs) and all(
        one.label == other.label and one.overlaps(other)
        for one, other in zip(ours, theirs, strict=True)
    )


def _keeping_values(spans: Iterable[Span], example: Example) -> tuple[Span, ...]:
    """Spans to propose. One that the example already has stays as its author wrote it."""
    own = {placed(example.text, [span]).pop(): span for span in example.slots}
    return tuple(own.get(placed(example.text, [span]).pop(), span) for span in spans)
