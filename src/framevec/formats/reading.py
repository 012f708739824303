"""From paths to a dataset: which files to read, and what to say of the others."""

import gc
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from framevec.data import DataError, Dataset, Dictionary
from framevec.formats import detection, listing
from framevec.formats.collector import Collector
from framevec.formats.detection import FileFormat
from framevec.formats.document import YAML_SUFFIXES, Document
from framevec.formats.importers import plain_text
from framevec.formats.syntax import yaml as yaml_syntax

PathLike = str | os.PathLike[str]

_KNOWN = (
    "framevec reads JSON Lines, CSV, TSV, xlsx, CoNLL, plain text (.txt) and the exports of Rasa, "
    "Dialogflow ES, LUIS, CLU, Alexa, Lex V2, Snips, Label Studio, doccano and Prodigy"
)


def read(
    *paths: PathLike | Iterable[PathLike],
    text_column: str | None = None,
    intent_column: str | None = None,
    language: str | None = None,
) -> Dataset:
    """Read files, folders and zips into one dataset. The format of each is found by its content.

    `text_column` and `intent_column` name columns or keys that have unusual names. `language`
    keeps only that language, and is given to the examples whose file states none.
    """
    given = [
        Path(path)
        for each in paths
        for path in ([each] if isinstance(each, str | os.PathLike) else each)
    ]
    into = Collector(text_column, intent_column, language)
    with _without_cycle_collection():
        for path in given:
            into.split = None
            if path.is_dir():
                _read_folder(list(listing.in_folder(path)), str(path), into)
            else:
                _read_named(listing.on_disk(path), into)
    dataset = into.finish()
    if not dataset and dataset.dictionary == Dictionary():
        causes = sorted(dataset.notices, key=lambda notice: notice.kind == "ignored")
        place = ", ".join(map(str, given)) or "an empty list of paths"
        raise DataError(
            f"There are no examples in {place}." + "".join(f" {c}." for c in causes[:3])
        )
    return dataset


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Examples form no cycles, and the collector would walk them again and again as they grow."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _read_named(document: Document, into: Collector) -> None:
    """Read a file that the user named, which must not be passed over."""
    if not _read_groups([document], {}, into):
        return
    if found := detection.format_of(document, into):
        _read_file(found, document, into)
    elif document.is_zip:
        _read_folder(list(listing.in_zip(document)), document.name, into, in_zip=True)
    elif detection.is_project_file(document) or not document.head:
        into.skip(document.at(), _unknown(document))
    else:
        raise DataError(f"{document.name}: {_unknown(document)}. {_KNOWN}.")


def _read_folder(
    documents: Sequence[Document], root: str, into: Collector, in_zip: bool = False
) -> None:
    before = len(into.dataset)
    splits = listing.splits_by_name(documents, root, into.split)
    texts = []
    for document in _read_groups(documents, splits, into):
        into.split = splits[document]
        if not detection.may_hold_data(document):
            into.ignore(document.at())
        elif (found := detection.format_of(document, into)) is plain_text:
            texts.append(document)
        elif found:
            _read_file(found, document, into)
        elif document.is_zip and not in_zip:
            _read_folder(list(listing.in_zip(document)), document.name, into, in_zip=True)
        elif not document.is_zip and detection.is_project_file(document):
            into.ignore(document.at())
        else:
            into.skip(document.at(), _unknown(document))
        document.close()
    # Beside labelled data, a text file is a list of labels or of values far more often than a log.
    is_labelled = len(into.dataset) > before
    for document in texts:
        into.split = splits[document]
        if is_labelled:
            into.skip(document.at(), "plain text beside labelled data is read only when named")
        else:
            _read_file(plain_text, document, into)


def _read_groups(
    documents: Sequence[Document], splits: dict[Document, str | None], into: Collector
) -> Sequence[Document]:
    """Read the formats that span several files, and give the files that are left."""
    for folder_format in detection.FOLDER_FORMATS:
        taken: set[Document] = set()
        for group in folder_format.find(documents):
            into.split = splits.get(group[0])
            into.formats[folder_format.NAME] = None
            folder_format.read(group, into)
            for document in group:
                into.dataset.notices += document.close()
            taken.update(group)
        documents = [document for document in documents if document not in taken]
    return documents


def _read_file(file_format: FileFormat, document: Document, into: Collector) -> None:
    into.formats[file_format.NAME] = None
    file_format.read(document, into)
    into.dataset.notices += document.close()


def _unknown(document: Document) -> str:
    """Why a file was not recognised. If it is broken YAML, that error is raised instead."""
    if document.is_zip:
        return "a zip inside a zip is not opened"
    if not document.head:
        return "the file is empty"
    if document.suffix in YAML_SUFFIXES:
        list(yaml_syntax.documents(document.name, document.text))
        return "this YAML has no 'nlu:' list, so its format is not known"
    if document.is_json:
        keys = [key for record in document.first_records[:1] for key in record.fields]
        return "the format of this JSON is not known" + (f"; it has {keys[:12]}" if keys else "")
    return "the format is not known"
