"""From paths to a dataset: which files to read, and what to say of the others."""

import gc
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from framevec.data import DataError, Dataset, Dictionary
from framevec.formats import detection, listing
from framevec.formats.collector import Collector
from framevec.formats.detection import FileFormat
from framevec.formats.document import Document
from framevec.formats.importers import plain_text, rasa_project, rasa_settings, unsupported
from framevec.formats.splits import mark_splits

PathLike = str | os.PathLike[str]
Place = Literal["named", "folder", "zip"]
"""How a file was come by: the user named it, or it was found in a folder or a zip."""

_KNOWN = (
    "framevec reads JSON Lines, CSV, TSV, xlsx, Parquet, CoNLL, fastText, intents.json, plain text "
    "(.txt), an LLM's tool schemas and chat logs, and the exports of Rasa, Dialogflow ES and CX, "
    "LUIS, CLU, Alexa, Lex V2, Watson, Snips, nlp.js, Label Studio, doccano and Prodigy"
)


def read(
    *paths: PathLike | Iterable[PathLike],
    text_column: str | None = None,
    intent_column: str | None = None,
    language: str | None = None,
) -> Dataset:
    """Read files, folders and zips into one dataset. The format of each is found by its content.

    `text_column` and `intent_column` name columns or keys that have unusual names. `language`
    keeps only that language, and is given to the examples whose file states none. Beside other
    files, one that is named like `test.csv` or `validation.yml` is held out from training.
    Raises `DataError` for a broken file, or if there is nothing to read.

        data = framevec.read("data/", "more.csv", language="en")
        data.notices  # what was skipped or looks wrong, with file and line
    """
    given = [
        Path(path)
        for each in paths
        for path in ([each] if isinstance(each, str | os.PathLike) else each)
    ]
    into = Collector(text_column, intent_column, language)
    origins: dict[str, Path] = {}
    with _without_cycle_collection():
        for path in given:
            before = len(into.dataset)
            if path.is_dir():
                beside_data = path.name != "data" and path.parent / "data" in given
                _read_folder(list(listing.in_folder(path)), into, "folder", beside_data)
            else:
                _read_files(_read_groups([listing.on_disk(path)], into), into, "named")
            origins |= {e.source.file: path for e in into.dataset.examples[before:] if e.source}
        mark_splits(into.dataset, origins)
        dataset = into.finish()
    is_empty = not (dataset or dataset.tools) and dataset.dictionary == Dictionary()
    rasa_settings.read(into.settings, into)
    if is_empty:
        causes = sorted(dataset.notices, key=lambda notice: notice.kind in ("ignored", "unmet"))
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


def _read_folder(
    documents: Sequence[Document], into: Collector, place: Place, beside_data: bool = False
) -> None:
    """`beside_data` says that it was given along with a `data` folder, as `project/*` does."""
    before = len(into.dataset)
    documents = _read_groups(documents, into)
    outputs = dict.fromkeys(filter(rasa_project.is_output, documents))
    texts = _read_files([each for each in documents if each not in outputs], into, place)
    if len(into.dataset) == before and not beside_data:
        texts += _read_files(outputs, into, place)
    else:
        for document in outputs:
            into.ignore(document.at(), rasa_project.OUTPUT_REASON)
    # Beside labelled data, a text file is a list of labels or of values far more often than a log.
    is_labelled = len(into.dataset) > before
    for document in texts:
        if is_labelled:
            into.skip(document.at(), "plain text beside labelled data is read only when named")
        else:
            _read_file(plain_text, document, into)


def _read_files(documents: Iterable[Document], into: Collector, place: Place) -> list[Document]:
    """Read files one by one, and return unread the plain text that the user did not name."""
    texts = []
    for document in documents:
        try:
            if place != "named" and not detection.may_hold_data(document):
                into.ignore(document.at())
            elif (found := detection.format_of(document, into)) is plain_text and place != "named":
                texts.append(document)
            elif found:
                _read_file(found, document, into)
            elif document.is_zip and place != "zip":
                _read_folder(list(listing.in_zip(document)), into, "zip")
            else:
                _pass_over(document, into, place == "named")
        except DataError as error:
            if not rasa_project.is_dialogue(document):
                raise
            into.skip_broken(document.at(), error)
        document.close()
    return texts


def _pass_over(document: Document, into: Collector, is_named: bool) -> None:
    """Deal with a file of no data format."""
    is_other = not document.is_zip and not unsupported.reason(document)
    is_project_file = is_other and detection.is_project_file(document)
    if is_other and rasa_settings.recognises(document):
        into.settings.append(document)
    elif is_project_file and not is_named:
        into.ignore(document.at())
    elif is_project_file or not is_named or (is_other and not document.head):
        into.skip(document.at(), detection.why_unknown(document))
    else:
        advice = f" {_KNOWN}." if is_other else ""
        raise DataError(f"{document.name}: {detection.why_unknown(document)}.{advice}")


def _read_groups(documents: Sequence[Document], into: Collector) -> Sequence[Document]:
    """Read the formats that span several files, and give the files that are left."""
    for folder_format in detection.FOLDER_FORMATS:
        taken: set[Document] = set()
        for group in folder_format.find(documents):
            into.formats[folder_format.NAME] = None
            folder_format.read(group, into)
            for document in group:
                into.close(document)
            taken.update(group)
        documents = [document for document in documents if document not in taken]
    return documents


def _read_file(file_format: FileFormat, document: Document, into: Collector) -> None:
    into.formats[file_format.NAME] = None
    file_format.read(document, into)
    into.close(document)
