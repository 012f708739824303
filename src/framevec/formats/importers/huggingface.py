"""Hugging Face data sets, whose labels are numbers with names in the data set's `features`.

As a folder format, it reads the JSON files beside a `dataset_info.json` or a `label.json`.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from framevec.data import DataError
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers import jsonl, massive, tokens_tags, tool_logs
from framevec.formats.syntax.record import Record

NAME = "huggingface"

_METADATA = ("dataset_info.json", "label.json")
_LABEL_KEYS = ("tags", "ner_tags", "label", "labels")


def find(documents: Sequence[Document]) -> Iterable[list[Document]]:
    found = {each.path.parent: each for each in documents if each.path.name in _METADATA}
    labelled = {folder: _class_names(_features(each)).keys() for folder, each in found.items()}
    for document in documents:
        is_data = document.suffix in (".json", ".jsonl") and document.path.name not in _METADATA
        keys = labelled.get(document.path.parent) if is_data else None
        if keys and document.mentions(*keys):
            yield [document, found[document.path.parent]]


def read(documents: Sequence[Document], into: Collector) -> None:
    data, metadata = documents
    read_records(data.json.records(), _features(metadata), into)


def read_records(records: Iterable[Record], features: Mapping[str, Any], into: Collector) -> None:
    """Read rows of any flat shape. `features` is the data set's `features.to_dict()`, or empty."""
    head, records = jsonl.peeked(named(records, features))
    if any("annot_utt" in record for record in head):
        massive.read_records(records, into)
    elif tool_logs.are_calls(head):
        tool_logs.read_records(records, into)
    elif tokens_tags.layout_of(head):
        tokens_tags.read_records(records, into)
    else:
        jsonl.read_records(records, into)


def named(records: Iterable[Record], features: Mapping[str, Any]) -> Iterator[Record]:
    """The records, with the name of each `ClassLabel` in place of its number. -1 is no label."""
    classes = _class_names(features)
    for record in records:
        for key, names in classes.items():
            value = record.fields.get(key)
            try:
                if type(value) is int:
                    record.fields[key] = names[value]
                elif isinstance(value, list) and all(type(each) is int for each in value):
                    record.fields[key] = [names[each] for each in value if each != -1]
            except KeyError as error:
                raise DataError(f"{record.source}: the {key!r} {error} has no name.") from None
        yield record


def _class_names(features: Mapping[str, Any]) -> dict[str, dict[int, str | None]]:
    classes = {}
    for key, feature in features.items():
        match feature:
            case (
                {"names": list(names)}
                | {"feature": {"names": list(names)}}
                | [{"names": list(names)}]
            ):
                classes[key] = {-1: None} | dict(enumerate(map(str, names)))
    return classes


def _features(metadata: Document) -> dict[str, Any]:
    fields = metadata.json.root.fields
    if metadata.path.name == "label.json":  # From each name to its number.
        is_numbering = sorted(map(str, fields.values())) == sorted(map(str, range(len(fields))))
        names = sorted(fields, key=lambda name: int(fields[name])) if is_numbering else None
        return {key: {"names": names} for key in _LABEL_KEYS}
    return fields["features"] if isinstance(fields.get("features"), dict) else {}
