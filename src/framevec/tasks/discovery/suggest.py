"""Pre-labelling logs in the order that teaches most, and proposing the intents that are missing."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from framevec._util.progress import Progress, silent
from framevec.data import DataError, Example, Span
from framevec.data.text import fold
from framevec.formats.in_memory import Texts, texts_of
from framevec.runtime.analysis import Analysis
from framevec.runtime.intents import means_out_of_scope
from framevec.runtime.model import Model
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.results import Parse
from framevec.runtime.search.index.index import Index
from framevec.tasks.bulk.executors import LocalExecutor
from framevec.tasks.discovery.groups import Group, named, uncovered_clusters
from framevec.tasks.discovery.knn import blocks, covering_gains, nearest

MAX_LINES = 500_000
INDEX_SAMPLE = 100_000
COVERING_NEIGHBOURS = 30
KEPT_GUESSES = 5
OUT_OF_SCOPE = "out_of_scope"
"""The label of the other refused lines, unless the model has its own intent for them."""

_SENTENCE_MARKS = " .,!?¡¿。、؟।"
_EVIDENCE = ("confidence", "in_scope", "count", "nearest", "group", "typicality")

log = logging.getLogger(__name__)

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True, repr=False)
class Suggestion(Example):
    """A log line with the labels that are proposed for it."""

    confidence: float = 0.0
    """In the proposed intent. For a new one, or out of scope: that no known intent is meant."""
    in_scope: bool = True
    count: int = 1
    """How often the logs have it."""
    nearest: str | None = None
    """The text of the nearest example that the model holds."""
    group: str | None = None
    """The name of the new intent that it is proposed for."""
    typicality: float | None = None
    """Its cosine to the centre of the rest of its group. Strays have the lowest."""

    def to_json(self) -> dict[str, Any]:
        """The example's record, with the evidence for its labels."""
        evidence = {name: getattr(self, name) for name in _EVIDENCE}
        return Example.to_json(self) | evidence | {"labelled_by": "model"}


@dataclass(frozen=True)
class Suggestions:
    """What `suggest` proposes. Iterating gives its `examples`."""

    examples: list[Suggestion]
    """Each distinct new line once. Label from the top."""
    groups: list[Group]
    """The proposed intents, the largest first."""

    output_kind = "suggestions"  # So that `write` does not put them in place of labelled data.

    def __repr__(self) -> str:
        return f"<Suggestions: {len(self.examples)} lines, {len(self.groups)} proposed intents>"

    def __iter__(self) -> Iterator[Suggestion]:
        return iter(self.examples)

    def __len__(self) -> int:
        return len(self.examples)


class _Line(NamedTuple):
    example: Example
    times: int
    parse: Parse
    embedding: np.ndarray


def suggest(
    model: Model,
    logs: Index | Texts,
    *,
    exclude: Iterable[str] = (),
    progress: Progress = silent,
) -> Suggestions:
    """Label log lines with a model, and group those that belong to intents which it lacks.

    Texts that the model holds, or that are in `exclude`, are left out, whatever their case and
    final punctuation. So are negated lines and those with several requests. Any labels that the
    lines have are ignored. The order is that of greedy facility location, weighted by doubt and
    frequency; groups come from label propagation.

        found = framevec.suggest(model, ["order a pizza", "fly to Oslo"])
        framevec.write(found, "to-label.jsonl")
    """
    pipeline, held = model.pipeline, model.examples
    known = {"", *(_key(example.text) for example in held), *map(_key, exclude)}
    if isinstance(logs, Index):
        lines = _stored(logs.checked(pipeline), known)
    else:
        lines = list(_parsed(pipeline, logs, known, progress))
    # No one intent is the label of these, and as examples they would teach the wrong thing.
    plain = [line for line in lines if not line.parse.negated and not line.parse.requests[1:]]
    if skipped := len(lines) - len(plain):
        log.info(f"Lines left out because they are negated or hold several requests: {skipped:,}.")
    if not (lines := plain):
        return Suggestions([], [])

    embeddings, examples = np.stack([line.embedding for line in lines]), pipeline.embeddings()
    closest, covered = (column[:, 0] for column in nearest(embeddings, examples, 1))
    refused = np.array([not line.parse.in_scope for line in lines])
    clusters = uncovered_clusters(embeddings, refused, covered, examples)
    texts, read_as = [line.example.text for line in lines], [line.parse.intent for line in lines]
    groups = list(named(clusters, texts, read_as, model.intents, (e.text for e in model.examples)))
    proposed = {
        row: (group.intent, typicality)
        for group, cluster in zip(groups, clusters, strict=True)
        for row, typicality in cluster.items()
    }
    fallback = next(filter(means_out_of_scope, model.intents), OUT_OF_SCOPE)

    def labelled(row: int) -> Suggestion:
        example, times, parse, _ = lines[row]
        group, typicality = proposed.get(row, (None, None)) if model.intents else (None, None)
        is_as_read = not model.intents or (parse.in_scope and not group)
        spans = pipeline.known(parse.slots) if is_as_read else []
        return Suggestion(
            text=example.text,
            intent=parse.intent if is_as_read else group or fallback,
            slots=tuple(
                Span(s.name, s.value, s.role, s.group, start=s.start, end=s.end) for s in spans
            ),
            source=example.source,
            language=example.language,
            confidence=parse.confidence if is_as_read else _chance_of_no_known_intent(parse),
            in_scope=parse.in_scope,
            count=times,
            nearest=held[closest[row]].text,
            group=group,
            typicality=typicality,
        )

    weights = np.array([_doubt(line.parse) * (1 + np.log(line.times)) for line in lines])
    gains = np.zeros(len(lines))
    for block in blocks(len(lines)):
        graph = nearest(embeddings[block], embeddings[block], COVERING_NEIGHBOURS)
        gains[block] = covering_gains(graph, weights[block], covered[block])
    return Suggestions([*map(labelled, np.argsort(-gains, kind="stable").tolist())], groups)


def _parsed(
    pipeline: Pipeline, logs: Texts, known: set[str], progress: Progress
) -> Iterator[_Line]:
    if isinstance(logs, str):
        raise DataError(f"Give a list of lines, or for a file: framevec.read({logs!r}).")
    is_plain = (
        isinstance(logs, Iterable) and not isinstance(logs, Mapping) and not hasattr(logs, "shape")
    )
    items: Any = logs if is_plain else texts_of(logs)
    given = (
        line if isinstance(line, Example) else Example(next(texts_of([line]))) for line in items
    )
    distinct = _distinct(((line, line.text, 1) for line in given), known)
    results = LocalExecutor(pipeline).map(_describe, [example.text for example, _ in distinct])
    for done, ((example, times), result) in enumerate(zip(distinct, results, strict=True), 1):
        if isinstance(result, DataError):
            log.warning(f"{example.source or repr(example.text[:60])} is left out: {result}")
        else:
            yield _Line(example, times, *result)
        progress("Reading", done, len(distinct))


def _describe(pipeline: Pipeline, analysis: Analysis) -> tuple[Parse, np.ndarray]:
    parse = pipeline.parse_of(analysis)
    return replace(parse, ranking=parse.ranking[:KEPT_GUESSES]), analysis.encoding.embedding


def _stored(index: Index, known: set[str]) -> list[_Line]:
    rows = index.sample(INDEX_SAMPLE)
    if len(rows) < len(index):
        log.warning(f"Suggesting from a sample: {len(rows):,} of {len(index):,} distinct lines.")
    entries = zip(rows, index.store.entries(rows), strict=True)
    distinct = _distinct((((row, e), e.parse.text, e.times) for row, e in entries), known)
    embeddings = index.embeddings([row for (row, _), _ in distinct])
    return [
        _Line(Example(entry.parse.text, source=entry.source), times, entry.parse, embedding)
        for ((_, entry), times), embedding in zip(distinct, embeddings, strict=True)
    ]


def _distinct(lines: Iterable[tuple[Item, str, int]], known: set[str]) -> list[tuple[Item, int]]:
    """From items with their texts and counts: the first with each new text, and its total."""
    firsts: dict[str, Item] = {}
    counts = Counter[str]()
    for item, text, count in lines:
        if (key := _key(text)) not in known:
            firsts.setdefault(key, item)
            counts[key] += count
        if len(firsts) > MAX_LINES:
            raise DataError(
                f"The logs have more than {MAX_LINES:,} distinct lines. Run `framevec index` on "
                "them, and give the index in their place."
            )
    return [(item, counts[key]) for key, item in firsts.items()]


def _key(text: str) -> str:
    folded = fold(text)
    return folded.strip(_SENTENCE_MARKS) or folded


def _chance_of_no_known_intent(parse: Parse) -> float:
    known = sum(chance for intent, chance in parse.ranking if not means_out_of_scope(intent))
    return max(1 - known, 0.0)


def _doubt(parse: Parse) -> float:
    """From a little, for a sure parse, to 1, for a toss-up or an unfamiliar line."""
    runner_up = parse.ranking[1].confidence if len(parse.ranking) > 1 else 0.0
    weakest_slot = min((span.confidence or 0.0 for span in parse.slots), default=1.0)
    return 1.05 - (parse.confidence - runner_up) * weakest_slot
