"""Records with a tag for each token, as Hugging Face has them: `tokens` and `ner_tags`."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from framevec.data import DataError
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.jsonl import intent_of, peeked
from framevec.formats.syntax import columns
from framevec.formats.syntax.columns import Columns, find_columns, simplified
from framevec.formats.syntax.record import Record
from framevec.formats.syntax.tags import TAG, aligned_text, as_bio, tagged_spans

NAME = "tokens-tags"

_TOKENS = ("tokens", "words", "token")
_TAGS = [simplified(name) for name in ("ner tags", "ner", "bio tags", *columns.TAGS)]


class Layout(NamedTuple):
    """The simplified keys of the tokens and of their tags."""

    tokens: str
    tags: str
    is_bio: bool
    """If not, a tag is only the name of a slot."""


def recognises(document: Document) -> bool:
    return layout_of(document.first_records) is not None


def read(document: Document, into: Collector) -> None:
    read_records(document.json.records(), into)


def layout_of(head: Sequence[Record]) -> Layout | None:
    """Where these records have tokens and as many tags, if most of them do."""
    rows = [{simplified(key): value for key, value in each.fields.items()} for each in head]
    keys = {key for row in rows for key in row}
    tokens_key = next((key for key in _TOKENS if key in keys), find_columns(keys).text or "")
    for key in (key for key in _TAGS if key in keys):
        pairs = [(_split(row.get(tokens_key)), _split(row.get(key))) for row in rows]
        tags = [tag for _, each in pairs for tag in each]
        if sum(len(tokens) == len(each) > 0 for tokens, each in pairs) <= len(rows) / 2:
            continue
        is_bio = any(isinstance(tag, str) and tag != "O" and TAG.fullmatch(tag) for tag in tags)
        are_lists = tokens_key in _TOKENS and any(isinstance(row.get(key), list) for row in rows)
        if ("O" in tags or are_lists) and all(isinstance(tag, str | int) for tag in tags):
            return Layout(tokens_key, key, is_bio or set(tags) == {"O"})
    return None


def read_records(records: Iterable[Record], into: Collector) -> None:
    """Read records that have a `layout_of`."""
    head, records = peeked(records)
    layout = layout_of(head)
    assert layout

    @lru_cache(maxsize=256)
    def keys_of(keys: tuple[str, ...]) -> tuple[str, str, Columns]:
        spelled = {simplified(key): key for key in keys}
        tokens, tags = (spelled.get(key, key) for key in layout[:2])
        return tokens, tags, find_columns((key for key in keys if key != tags), into)

    for record in records:
        source = record.source
        tokens_key, tags_key, found = keys_of(tuple(record.fields))
        tokens, tags = _strings(record, tokens_key), _strings(record, tags_key)
        given = record.fields.get(found.text or "")
        text = aligned_text(tokens, given if isinstance(given, str) else None, source, into)
        spans = tagged_spans(text, tokens, tags if layout.is_bio else as_bio(tags), source, into)
        language = found.language and record.get(found.language, str)
        split = found.split and record.get(found.split, str)
        into.add(source, text, intent_of(record, found.intent), spans, language, split)


def _split(value: Any) -> list[Any]:
    return value.split() if isinstance(value, str) else value if isinstance(value, list) else []


def _strings(record: Record, key: str) -> list[str]:
    items = _split(record.fields.get(key))
    if not all(type(item) is str for item in items):
        raise DataError(
            f"{record.source}: each item of {key!r} should be text. Tags that are numbers need "
            "their names: give the data set as Parquet, or its folder with dataset_info.json."
        )
    return items
