"""From paths to logs. Every command that takes logs opens them here."""

import logging
from collections.abc import Iterable, Iterator
from pathlib import Path

from framevec.data import DataError, Example
from framevec.formats import detection, listing
from framevec.formats.collector import Collector
from framevec.formats.logs.bad_rows import BadRows
from framevec.formats.logs.detection import is_streamed, open_file, open_whole, suffix_of
from framevec.formats.logs.readers import FolderLog
from framevec.formats.logs.rows import Log
from framevec.formats.reading import PathLike

SHOWN_FILES = 5

logger = logging.getLogger(__name__)


def read_logs(
    paths: Iterable[PathLike], text_column: str | None = None, language: str | None = None
) -> Iterator[Example]:
    """Stream the texts of files and folders in any format, as examples with no labels.

    Blank rows are left out, and so are bad rows, with a warning. `language` drops the rows that
    state another one. Raises `DataError` if a log has only bad rows, or if no text is left.
    """
    paths = list(paths)
    options, bad_rows, count = Collector(text_column, None, language), BadRows(), 0
    for log in open_logs(paths, text_column):
        for example in log.examples(bad_rows):
            if options.wants(example.language):
                count += 1
                yield example
    bad_rows.summarise("left out")
    if paths and not count:
        options.finish()  # Names the languages that there are, if `language` dropped every row.
        raise DataError(f"There are no texts in {', '.join(map(str, paths))}.")


def open_logs(paths: Iterable[PathLike], text_column: str | None = None) -> list[Log]:
    """One log for each distinct file. Raises `DataError` if one has only bad rows."""
    logs: dict[Path, Log] = {}
    for path in paths:
        opened = open_log(Path(path), text_column)
        for log in opened.logs if isinstance(opened, FolderLog) else [opened]:
            logs.setdefault(log.path.resolve(), log)
    for log in logs.values():
        if log.path.is_file():  # A pipe can be read only once.
            _check_has_text(log)
    return list(logs.values())


def open_log(path: Path, text_column: str | None = None) -> Log:
    """Open a file, a folder or, for `-`, standard input."""
    options = Collector(text_column)
    if not path.is_dir():
        return open_file(path, options)
    documents = list(listing.in_folder(path))
    if any(group for each in detection.FOLDER_FORMATS for group in each.find(documents)):
        return open_whole(path, options)  # A bot's export, whose files mean nothing alone.
    logs, others = [], []
    for file in (Path(document.name) for document in documents):
        if log := _open_member(file, options):
            logs.append(log)
        else:
            others.append(str(file))
    if others:
        more = f" and {len(others) - SHOWN_FILES:,} more" if others[SHOWN_FILES:] else ""
        logger.warning(
            f"Not read as logs: {', '.join(others[:SHOWN_FILES])}{more}. "
            "Give a file by its name to read it, or to see why it cannot be read."
        )
    if not logs:
        raise DataError(f"There are no logs in {path}.")
    return FolderLog(path, logs)


def _open_member(file: Path, options: Collector) -> Log | None:
    """Open a file that was found in a folder, unless it is a README, a picture or the like."""
    is_bare = suffix_of(file) in ("", ".txt")
    may_hold_data = detection.may_hold_data(
        listing.on_disk(file.with_suffix(".txt") if is_bare else file)
    )
    if is_streamed(file):
        return open_file(file, options) if may_hold_data or not is_bare else None
    try:
        opener = open_file if suffix_of(file) == ".json" else open_whole
        return opener(file, options) if may_hold_data else None
    except DataError:
        return None


def _check_has_text(log: Log) -> None:
    first_error = None
    for row in log.rows(texts_only=True):
        if row.text.strip() and not row.error:
            return
        first_error = first_error or row.error
    if first_error:
        raise DataError(f"No row of {log.path} can be read. {first_error}")
    logger.warning(f"{log.path} holds no texts.")
