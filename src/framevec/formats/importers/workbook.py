"""Excel workbooks: every visible sheet that has a text column."""

import io
import warnings
from collections.abc import Iterator
from typing import Any

from framevec.data import DataError, Source
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.importers.table import Row, cell_text, read_rows
from framevec.formats.listing import open_zip

NAME = "xlsx"

MAX_ROWS = 2**20
MAX_CELLS = 20_000_000


def recognises(document: Document) -> bool:
    return document.is_zip and "xl/workbook.xml" in open_zip(document).namelist()


def read(document: Document, into: Collector) -> None:
    sheets = _sheets(document)
    faults = {}
    for title, (place, rows) in sheets.items():
        if rows is None:
            faults[place] = "the sheet is hidden"
        elif fault := read_rows(_as_text(rows, place, into), title, into, grid=True):
            faults[place] = fault
    if len(faults) == len(sheets):
        raise DataError(" ".join(f"{place}: {fault}." for place, fault in faults.items()))
    for place, fault in faults.items():
        into.skip(Source(place, 0), fault)


def _sheets(document: Document) -> dict[str, tuple[str, list[tuple[Any, ...]] | None]]:
    """By title: what to call each sheet, and its values unless it is hidden."""
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # They are all about styles and the like.
            book = openpyxl.load_workbook(
                io.BytesIO(document.content), read_only=True, data_only=True, keep_links=False
            )
            sheets, cells = {}, 0
            for sheet in book.worksheets:
                place = f"{document.name}[{sheet.title}]" if book.worksheets[1:] else document.name
                rows = _values(sheet, place, cells) if sheet.sheet_state == "visible" else None
                cells += sum(map(len, rows or ()))
                sheets[sheet.title] = place, rows
            return sheets
    except DataError:
        raise
    except Exception as error:  # openpyxl has no error type for a damaged file.
        raise DataError(f"{document.name}: the workbook is damaged: {error}.") from None


def _values(sheet: Any, place: str, cells: int) -> list[tuple[Any, ...]]:
    sheet.reset_dimensions()  # Some programs state a size that would cut the sheet short.
    rows = []
    for row in sheet.iter_rows(values_only=True):
        rows.append(row)
        cells += len(row)
        if len(rows) > MAX_ROWS or cells > MAX_CELLS:
            raise DataError(f"{place}: it has over {MAX_ROWS:,} rows or {MAX_CELLS:,} cells.")
    return rows


def _as_text(rows: list[tuple[Any, ...]], place: str, into: Collector) -> Iterator[Row]:
    from openpyxl.cell.cell import ERROR_CODES

    for number, row in enumerate(rows, 1):
        source = Source(place, number)
        if errors := [value for value in row if value in ERROR_CODES]:
            into.warn(source, f"a cell holds the error {errors[0]}, and is read as empty")
        yield source, ["" if value in errors else cell_text(value) for value in row]
