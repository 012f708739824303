"""Data as a program holds it: DataFrames, Hugging Face datasets, dicts and examples.

The libraries are recognised by their methods, so none of them is imported to read their objects.
"""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from itertools import groupby
from typing import Any, Literal, Protocol

from framevec.data import DataError, Dataset, Example, FramevecError
from framevec.data.names import merge_names
from framevec.formats.splits import SPLITS
from framevec.formats.syntax.columns import find_columns

log = logging.getLogger(__name__)

SHOWN_NOTICES = 5


class Table(Protocol):
    """A pandas or polars DataFrame, an Arrow table or a Hugging Face `Dataset`."""

    @property
    def shape(self) -> Any: ...


class HasJson(Protocol):
    def to_json(self) -> dict[str, Any]: ...


Data = Dataset | Table | Mapping[str, Any] | Iterable[Example | Mapping[str, Any]]
"""What `as_dataset` takes, and so every function that takes examples."""
Texts = str | Table | Mapping[str, Any] | Iterable[str | Example | Mapping[str, Any]]
"""What `texts_of` takes, and so every function that takes many texts."""


def as_dataset(
    data: Data,
    *,
    text_column: str | None = None,
    intent_column: str | None = None,
    known: Iterable[Example] = (),
) -> Dataset:
    """Make a dataset of examples, dicts, a DataFrame or a Hugging Face `Dataset` or `DatasetDict`.

    Columns and keys are named as in files. `text_column` and `intent_column` give unusual names.
    Names that look the same are merged, in the spelling of the `known` examples if they have one.
    What is skipped or looks wrong is logged, and kept in `notices`.

        data = framevec.as_dataset(frame, text_column="body") + framevec.read("more.yml")
    """
    dataset = merge_names(_converted(data, text_column, intent_column), known)
    notices = dataset.notices[len(data.notices) if isinstance(data, Dataset) else 0 :]
    for notice in notices[:SHOWN_NOTICES]:
        log.warning("%s.", notice)
    if more := len(notices[SHOWN_NOTICES:]):
        log.warning("%d more are in `framevec.as_dataset(data).notices`.", more)
    return dataset


def texts_of(texts: Texts) -> Iterator[str]:
    """The texts of a string, an iterable of strings, dicts or examples, or a table's text column.

    A stream is read lazily. Raises `DataError` at an item that has no text.
    """
    if isinstance(texts, str | Example):
        texts = [texts]
    elif isinstance(texts, os.PathLike):
        raise DataError(f"Give texts, not a path: framevec.read({os.fspath(texts)!r}).")
    elif (names := _column_names(texts)) is not None:
        texts = _cells(texts[_text_column(names)])  # type: ignore[index]
    elif hasattr(texts, "to_pylist"):
        texts = _cells(texts)
    return (_text(item, number) for number, item in enumerate(_iterated(texts), 1))


def to_dataframe(
    results: Iterable[HasJson], library: Literal["pandas", "polars"] = "pandas"
) -> Any:
    """A DataFrame with a row for each parse, finding, hit or example, and its JSON keys as columns.

    The `library` must be installed.

        framevec.to_dataframe(model.parse_many(frame))
    """
    if library not in ("pandas", "polars"):
        raise DataError(f"The library is 'pandas' or 'polars', not {library!r}.")
    if find_spec(library) is None:
        raise FramevecError(f"This needs {library}. Run: pip install {library}")
    rows = [result.to_json() for result in results]
    options = {"infer_schema_length": None, "strict": False} if library == "polars" else {}
    return import_module(library).DataFrame(rows, **options)


def _converted(data: Any, text_column: str | None, intent_column: str | None) -> Dataset:
    if isinstance(data, str | bytes | os.PathLike):
        raise DataError(f"Give examples, not a path: framevec.read({os.fsdecode(data)!r}).")
    if isinstance(data, Dataset | Example):
        return data if isinstance(data, Dataset) else Dataset([data])
    if isinstance(data, Mapping) and data and all(str(key).lower() in SPLITS for key in data):
        parts = []
        for name, rows in data.items():
            part, split = _converted(rows, text_column, intent_column), SPLITS[name.lower()]
            parts.append(replace(part, examples=[replace(each, split=split) for each in part]))
        return sum(parts, Dataset())
    features = data.features.to_dict() if hasattr(type(data), "features") and data.features else {}
    parts, done = [], 0
    for is_example, group in groupby(_rows(data), lambda row: isinstance(row, Example)):
        rows = list(group)
        if is_example:
            parts.append(Dataset(rows))
        else:
            # The importers are slow to import, and a program that only parses does not need them.
            from framevec.formats.importers.rows import read_dicts

            parts.append(read_dicts(rows, done + 1, features, text_column, intent_column))
        done += len(rows)
    return sum(parts, Dataset())


def _rows(data: Any) -> Iterator[Any]:
    if (names := _column_names(data)) is None:
        return _iterated(data)
    columns = [_cells(data[name]) for name in names]
    if len({*map(len, columns)}) > 1:
        raise DataError(f"The columns {names} differ in length.")
    return (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))


def _column_names(data: Any) -> list[Any] | None:
    """The columns of a table or a dict of lists. None for anything else, streams included."""
    if isinstance(data, Mapping):
        return list(data)
    for attribute in ("column_names", "columns"):
        if hasattr(type(data), attribute) and hasattr(type(data), "shape"):
            names = list(getattr(data, attribute))
            if len(set(names)) < len(names):
                raise DataError(f"Some of the columns {names} have the same name.")
            return names
    return None


def _cells(column: Any) -> list[Any]:
    """The values of a column as Python objects, with None for a missing one."""
    if hasattr(column, "notna"):
        column = column.astype(object).where(column.notna(), None)
    for method in ("to_pylist", "to_list"):
        if hasattr(column, method):
            return getattr(column, method)()
    is_one_value = isinstance(column, str) or not isinstance(column, Iterable)
    return [column] if is_one_value else list(column)


def _iterated(items: Any) -> Iterator[Any]:
    try:
        return iter(items)
    except TypeError:
        raise DataError(f"Give a list or a table, not {type(items).__name__}.") from None


def _text_column(names: list[Any]) -> Any:
    found = find_columns(name for name in names if isinstance(name, str)).text
    if found is None and len(names) != 1:
        raise DataError(
            f"No column is named text, utterance or the like among {names[:20]}. "
            "Give the column itself, as in frame['body']."
        )
    return found or names[0]


def _text(item: Any, number: int) -> str:
    if isinstance(item, Example):
        item = item.text
    elif isinstance(item, Mapping):
        item = item[_text_column(list(item))]
    if not isinstance(item, str):
        raise DataError(f"Text {number} is {item!r:.60}, not a string.")
    return str(item)
