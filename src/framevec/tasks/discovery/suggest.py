"""Pre-labelling logs in the order that teaches most, and finding the intents that are missing."""

import logging
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from framevec._util.progress import Progress, silent
from framevec.data import DataError, Dataset, Example
from framevec.data.text import find_units, fold
from framevec.runtime.model import Model
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.results import Parse
from framevec.runtime.search.index.index import Index
from framevec.tasks.discovery.knn import communities, covering_gains, nearest

MAX_LINES = 500_000
INDEX_SAMPLE = 100_000
BLOCK = 20_000
"""Lines are compared within blocks of this size, so that time stays linear."""
COVERING_NEIGHBOURS = 30
GROUPING_NEIGHBOURS = 10
STRANGE_SHARE = 0.2
"""Where this share of like lines is refused, the rest of them are likely misread too."""
GROUP_COSINE = 0.55
SMALLEST_GROUP = 5
KEY_WORDS = 5
UNGROUPED = "out_of_scope"

log = logging.getLogger(__name__)

Line = TypeVar("Line")


@dataclass(frozen=True, slots=True)
class Suggestion(Example):
    """A line with the labels that the model gives it."""

    confidence: float = 0.0
    in_scope: bool = True
    count: int = 1
    """How often the logs have it."""
    nearest: str | None = None
    """The text of the nearest example that the model holds, as evidence."""

    def to_json(self) -> dict[str, Any]:
        evidence = {n: getattr(self, n) for n in ("confidence", "in_scope", "count", "nearest")}
        return Example.to_json(self) | evidence | {"labelled_by": "model"}


@dataclass(frozen=True)
class Group:
    """Lines that are alike, many of them out of scope: a candidate for a new intent."""

    intent: str
    key_words: list[str]
    texts: list[str]
    """The most typical first."""

    def to_json(self) -> dict[str, Any]:
        record = {"intent": self.intent, "key_words": self.key_words}
        return record | {"size": len(self.texts), "examples": self.texts[:5]}


@dataclass(frozen=True)
class Suggestions:
    examples: list[Suggestion]
    """Each distinct new line once. Label from the top."""
    groups: list[Group]

    output_kind = "suggestions"  # So that `write` does not put them in place of labelled data.

    def __iter__(self) -> Iterator[Suggestion]:
        return iter(self.examples)

    def __len__(self) -> int:
        return len(self.examples)


class _Lines(NamedTuple):
    """The distinct lines that the model does not hold."""

    examples: list[Example]
    counts: list[int]
    parses: list[Parse]
    embeddings: np.ndarray


def suggest(
    model: Model, logs: Dataset | Index | Iterable[str | Example], *, progress: Progress = silent
) -> Suggestions:
    """Label the lines that the model does not hold yet. Any labels that they have are ignored."""
    pipeline, held = model.pipeline, model.examples
    lines, counts, parses, embeddings = (
        _stored(logs.checked(pipeline), held)
        if isinstance(logs, Index)
        else _read(pipeline, logs, held, progress)
    )
    if not lines:
        return Suggestions([], [])

    known = nearest(embeddings, pipeline.embeddings(), 1)
    weights = np.array([_doubt(parse) for parse in parses]) * (1 + np.log(counts))
    gains = np.zeros(len(lines))
    for block in _blocks(len(lines)):
        graph = nearest(embeddings[block], embeddings[block], COVERING_NEIGHBOURS)
        gains[block] = covering_gains(graph, weights[block], known.cosines[block, 0])

    members = _candidates(embeddings, np.array([not parse.in_scope for parse in parses]))
    groups = _named([[lines[row].text for row in group] for group in members], lines, model.intents)
    proposed = {text: group.intent for group in groups for text in group.texts}

    def labelled(row: int) -> Suggestion:
        line, parse = lines[row], parses[row]
        intent, slots = parse.intent, tuple(replace(s, confidence=None) for s in parse.slots)
        if model.intents and (line.text in proposed or not parse.in_scope):
            intent, slots = proposed.get(line.text, UNGROUPED), ()
        evidence = parse.confidence, parse.in_scope, counts[row], held[known.rows[row, 0]].text
        return Suggestion(line.text, intent, slots, line.source, line.language, None, *evidence)

    return Suggestions([labelled(row) for row in np.argsort(-gains, kind="stable")], groups)


def _read(
    pipeline: Pipeline, logs: Iterable[str | Example], held: Sequence[Example], progress: Progress
) -> _Lines:
    if isinstance(logs, str):
        raise DataError(f"Give a list of lines, or for a file: framevec.read({logs!r}).")
    given = (Example(line) if isinstance(line, str) else line for line in logs)
    lines, counts = _new(((line, line.text, 1) for line in given), held)
    parses, embeddings = [], np.empty((len(lines), pipeline.intents.width), np.float32)
    for row, analysis in enumerate(pipeline.analyze_many(line.text for line in lines)):
        parse, embeddings[row] = pipeline.parse_of(analysis), analysis.encoding.embedding
        parses.append(replace(parse, ranking=parse.ranking[:2]))
        progress("Reading", row + 1, len(lines))
    return _Lines(lines, counts, parses, embeddings)


def _stored(index: Index, held: Sequence[Example]) -> _Lines:
    rows = index.sample(INDEX_SAMPLE)
    if len(rows) < len(index):
        log.warning(f"Suggesting from a sample: {len(rows):,} of {len(index):,} distinct lines.")
    entries = dict(zip(rows, index.store.entries(rows), strict=True))
    rows, counts = _new(((row, e.parse.text, e.times) for row, e in entries.items()), held)
    lines = [Example(entries[row].parse.text, source=entries[row].source) for row in rows]
    return _Lines(lines, counts, [entries[row].parse for row in rows], index.embeddings(rows))


def _new(
    lines: Iterable[tuple[Line, str, int]], held: Sequence[Example]
) -> tuple[list[Line], list[int]]:
    """From lines with their texts and counts: the first of each new wording, and its total."""
    known = {"", *(fold(example.text) for example in held)}
    firsts: dict[str, Line] = {}
    counts = Counter[str]()
    for line, text, count in lines:
        if (key := fold(text)) not in known:
            firsts.setdefault(key, line)
            counts[key] += count
        if len(firsts) > MAX_LINES:
            raise DataError(
                f"The logs have more than {MAX_LINES:,} distinct lines. Run `framevec index` on "
                "them, and give the index in their place."
            )
    return list(firsts.values()), list(counts.values())


def _doubt(parse: Parse) -> float:
    """From a little, for a sure parse, to 1, for a toss-up or an unfamiliar line."""
    runner_up = parse.ranking[1].confidence if len(parse.ranking) > 1 else 0.0
    weakest_slot = min((span.confidence or 0.0 for span in parse.slots), default=1.0)
    return 1.05 - (parse.confidence - runner_up) * weakest_slot


def _blocks(count: int) -> list[np.ndarray]:
    blocks = math.ceil(count / BLOCK)
    return [np.arange(first, count, blocks) for first in range(blocks)]


def _candidates(embeddings: np.ndarray, refused: np.ndarray) -> list[list[int]]:
    """Groups of like lines with many refused among them, the largest first."""
    groups = [rows for rows in _alike(embeddings) if refused[rows].mean() >= STRANGE_SHARE]
    # In large logs a rare topic shows only once the usual lines are out of the way.
    rest = np.setdiff1d(np.flatnonzero(refused), [row for rows in groups for row in rows])
    groups += [rest[rows].tolist() for rows in _alike(embeddings[rest])]
    return sorted(groups, key=len, reverse=True)


def _alike(embeddings: np.ndarray) -> list[list[int]]:
    if not len(embeddings):
        return []
    sample = _blocks(len(embeddings))[0]
    graph = nearest(embeddings[sample], embeddings[sample], GROUPING_NEIGHBOURS + 1)
    found = [rows for rows in communities(graph, GROUP_COSINE) if len(rows) >= SMALLEST_GROUP]
    members = [sample[rows].tolist() for rows in found]
    # Lines outside the sample join the group of their nearest line in it.
    group_of = {row: group for group, rows in zip(members, found, strict=True) for row in rows}
    if len(rest := np.setdiff1d(np.arange(len(embeddings)), sample)):
        near = nearest(embeddings[rest], embeddings[sample], 1)
        for row, other, cosine in zip(rest, near.rows[:, 0], near.cosines[:, 0], strict=True):
            if cosine >= GROUP_COSINE and other in group_of:
                group_of[other].append(row)
    return members


def _named(members: list[list[str]], lines: list[Example], taken: list[str]) -> list[Group]:
    everywhere = Counter(word for line in lines for word in _words(line.text))
    groups: list[Group] = []
    names = set(taken)
    for texts in members:
        here = Counter(word for text in texts for word in _words(text))
        telling = sorted(here, key=lambda word: (-(here[word] ** 2) / everywhere[word], word))
        name = "_".join(["new", *telling[:2]])
        name += f"_{len(groups) + 1}" if name in names else ""
        names.add(name)
        groups.append(Group(name, telling[:KEY_WORDS], texts))
    return groups


def _words(text: str) -> set[str]:
    units = (text[start:end].casefold() for start, end in find_units(text))
    return {unit for unit in units if unit[0].isalpha()}
