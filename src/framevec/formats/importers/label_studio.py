"""Label Studio's JSON export, and its JSON-MIN, which has a flat record for each annotation."""

from collections.abc import Iterable

from framevec.data import DataError, Source, Span
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.syntax.columns import find_columns
from framevec.formats.syntax.offsets import Utf16
from framevec.formats.syntax.record import Record

NAME = "label-studio"


def recognises(document: Document) -> bool:
    return document.mentions("annotation_id") or (
        document.mentions("annotations", "completions")
        and any(task.has("data", dict) for task in document.first_records)
    )


def read(document: Document, into: Collector) -> None:
    is_flat = document.mentions("annotation_id")
    for task in document.json.records():
        if is_flat:
            _read_flat(task, into)
        elif annotation := _chosen_annotation(task, into):
            _read_results(task, list(annotation.records("result")), into)


def _chosen_annotation(task: Record, into: Collector) -> Record | None:
    made = [*task.records("annotations"), *task.records("completions")]
    kept = [annotation for annotation in made if not annotation.get("was_cancelled", bool)]
    if not kept:
        into.skip(task.source, "the task was cancelled" if made else "the task has no annotation")
        return None
    if len(kept) > 1:
        into.warn(task.source, f"of {len(kept)} annotations, the ground truth or the first is read")
    return max(kept, key=lambda annotation: bool(annotation.get("ground_truth", bool)))


def _read_results(task: Record, results: list[Record], into: Collector) -> None:
    text = _text(task.record("data"), task.source, into, results)
    values = [result.record("value") for result in results]
    choices = {
        result.get("from_name", str) or "": value.strings("choices")
        for result, value in zip(results, values, strict=True)
        if "choices" in value and "start" not in value
    }
    for result, value in zip(results, values, strict=True):
        if "labels" not in value and ("choices" not in value or "start" in value):
            into.skip(task.source, f"a result of type {result.word('type')!r} is not read")
    control = find_columns(choices, into).intent or next(iter(choices), "")
    if len(choices) > 1:
        into.warn(task.source, f"the intent is {control!r}; choose another with --intent-column")
    intent = "+".join(choices.get(control, ()))
    into.add(task.source, text, intent, _spans(values, text, task.source, into))


def _read_flat(task: Record, into: Collector) -> None:
    if not task.fields.get("annotation_id"):
        into.skip(task.source, "the task has no annotation")
        return
    text = _text(task, task.source, into)
    regions = {key: task.records(key) for key in task.fields if task.lists(key, "labels")}
    intent = None
    if key := find_columns(task.fields.keys() - regions.keys(), into).intent:
        is_several = task.has(key, dict)
        intent = "+".join(task.record(key).strings("choices")) if is_several else task.word(key)
    values = [value for records in regions.values() for value in records]
    into.add(task.source, text, intent, _spans(values, text, task.source, into))


def _text(data: Record, source: Source, into: Collector, results: Iterable[Record] = ()) -> str:
    keys = [key for key in data.fields if data.has(key, str)]
    labelled = [key for result in results if (key := result.get("to_name", str)) in keys] or keys
    key = find_columns(keys, into).text or (labelled[0] if len(set(labelled)) == 1 else None)
    if key is None:
        raise DataError(f"{source}: which of {keys[:20]} is the text? Say so with --text-column.")
    return data.need(key, str)


def _spans(values: Iterable[Record], text: str, source: Source, into: Collector) -> list[Span]:
    counted = Utf16(text)
    return [
        counted.span_in_either_unit(
            name, value.need("start", int), value.need("end", int), value.word("text"), source, into
        )
        for value in values
        for name in value.strings("labels")
    ]
