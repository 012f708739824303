"""Label Studio's JSON export, and its JSON-MIN, which has a flat record for each annotation."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain

from framevec.data import DataError, Source, Span
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.syntax.columns import find_columns
from framevec.formats.syntax.intents import combined
from framevec.formats.syntax.offsets import CountedText
from framevec.formats.syntax.record import Record

NAME = "label-studio"

_BOOKKEEPING = {
    *("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time"),
    *("agreement", "was_cancelled", "ground_truth"),
}


def recognises(document: Document) -> bool:
    return document.mentions("annotation_id") or (
        document.mentions("annotations", "completions")
        and any(task.has("data", dict) for task in document.first_records)
    )


def read(document: Document, into: Collector) -> None:
    if document.mentions("annotation_id"):
        _read_flat(list(document.json.records()), into)
        return
    for task in document.json.records():
        made = [*task.records("annotations"), *task.records("completions")]
        if annotation := _chosen_annotation(made, task.source, into):
            _read_results(task, list(annotation.records("result")), into)


def _chosen_annotation(made: list[Record], source: Source, into: Collector) -> Record | None:
    kept = [annotation for annotation in made if not annotation.get("was_cancelled", bool)]
    if not kept:
        into.skip(source, "the task was cancelled" if made else "the task has no annotation")
        return None
    if len(kept) > 1:
        into.warn(source, f"of {len(kept)} annotations, the ground truth or the first is read")
    return max(kept, key=lambda annotation: bool(annotation.get("ground_truth", bool)))


def _intent_control(controls: Collection[str], source: Source, into: Collector) -> str:
    """Which of the controls that hold choices gives the intent."""
    named = find_columns(controls, into).intent
    control = named or ("" if into.intent_column else next(iter(controls), ""))
    if into.intent_column and controls and not named:
        into.warn(source, f"there is no {into.intent_column!r} among {list(controls)[:20]}")
    elif len(controls) > 1 and not into.intent_column:
        into.warn(source, f"the intent is {control!r}; choose another with --intent-column")
    return control


def _read_results(task: Record, results: list[Record], into: Collector) -> None:
    data, labelled = task.record("data"), {result.get("to_name", str) for result in results}
    text = data.need(_text_key(data, data.fields, into, labelled), str)
    values = [result.record("value") for result in results]
    choices = {}
    for result, value in zip(results, values, strict=True):
        if "choices" in value and "start" not in value:
            choices[result.get("from_name", str) or ""] = value.strings("choices")
        elif "labels" not in value:
            into.skip(task.source, f"a result of type {result.word('type')!r} is not read")
    intent = combined(choices.get(_intent_control(choices, task.source, into), ()))
    into.add(task.source, text, intent, _spans(values, text, task.source, into))


def _read_flat(rows: list[Record], into: Collector) -> None:
    """Read JSON-MIN. A row has its task's data, then `id`, then a key for each control."""
    data: dict[str, None] = {}
    controls: dict[str, None] = {}
    for row in rows:
        keys = data
        for key in row.fields:
            keys = controls if key == "id" else keys
            if key not in _BOOKKEEPING:
                keys[key] = None
    text_key = _text_key(rows[0], data | controls, into, data)
    if into.intent_column or not controls.keys() - {text_key}:
        controls = data | controls
    controls.pop(text_key, None)
    choices = [key for key in controls if any(_choice(row, key) for row in rows)]
    control = _intent_control(choices, rows[0].source, into)
    tasks: dict[tuple[object, str], list[Record]] = defaultdict(list)
    for row in rows:
        tasks[row.word("id") or id(row), row.need(text_key, str)].append(row)
    for (_, text), annotations in tasks.items():
        made = [row for row in annotations if row.fields.get("annotation_id")]
        if chosen := _chosen_annotation(made, annotations[0].source, into):
            regions = (chosen.records(key) for key in chosen.fields if chosen.lists(key, "labels"))
            spans = _spans(chain.from_iterable(regions), text, chosen.source, into)
            into.add(chosen.source, text, _choice(chosen, control), spans)


def _choice(row: Record, key: str) -> str | None:
    if row.has(key, dict):
        return combined(row.record(key).strings("choices"))
    return None if row.has(key, list) else row.word(key)


def _text_key(
    data: Record, keys: Iterable[str], into: Collector, labelled: Collection[str | None] = ()
) -> str:
    """Which of these keys holds the text: one of a known name, or the one that was labelled."""
    texts = [key for key in keys if data.has(key, str)]
    likely = [key for key in texts if key in labelled] or texts
    if key := find_columns(texts, into).text or (likely[0] if len(likely) == 1 else None):
        return key
    raise DataError(f"{data.source}: which of {texts[:20]} is the text? Say so with --text-column.")


def _spans(values: Iterable[Record], text: str, source: Source, into: Collector) -> list[Span]:
    counted = CountedText(text)
    return [
        counted.span_in_either_unit(
            name, value.need("start", int), value.need("end", int), value.word("text"), source, into
        )
        for value in values
        for name in value.strings("labels")
    ]
