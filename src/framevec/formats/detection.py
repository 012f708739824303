"""Format detection: by content first, and by file name where the content is ambiguous."""

import re
from collections.abc import Iterable, Sequence
from typing import Protocol

from framevec.formats.collector import Collector
from framevec.formats.document import YAML_SUFFIXES, Document
from framevec.formats.importers import (
    alexa,
    atis_iob,
    clinc,
    clu,
    conll,
    delimited,
    dialogflow,
    dialogflow_cx,
    dialogues,
    doccano,
    fasttext,
    huggingface,
    intents_json,
    json_table,
    jsonl,
    label_studio,
    lex,
    luis,
    massive,
    multidogo,
    nlpjs,
    parquet,
    plain_text,
    prodigy,
    rasa_json,
    rasa_markdown,
    rasa_yaml,
    restaurants8k,
    seq_folder,
    snips,
    tokens_tags,
    tool_logs,
    tool_schemas,
    unsupported,
    watson,
    watson_csv,
    workbook,
)
from framevec.formats.syntax import yaml as yaml_syntax


class FileFormat(Protocol):
    """An importer module for a format that has one file."""

    NAME: str

    def recognises(self, document: Document) -> bool: ...

    def read(self, document: Document, into: Collector) -> None: ...


class FolderFormat(Protocol):
    """An importer module for a format that spans several files."""

    NAME: str

    def find(self, documents: Sequence[Document]) -> Iterable[list[Document]]:
        """The groups of files that are read together."""

    def read(self, documents: Sequence[Document], into: Collector) -> None: ...


# The first format that recognises a file reads it, so the most particular come first.
FOLDER_FORMATS: tuple[FolderFormat, ...] = (seq_folder, lex, dialogflow_cx, dialogflow, huggingface)
_JSON_FORMATS: tuple[FileFormat, ...] = (
    *(rasa_json, luis, clu, alexa, snips, watson, nlpjs, clinc, dialogues, restaurants8k),
    *(tool_logs, tool_schemas),
    *(label_studio, massive, prodigy, tokens_tags, json_table, intents_json, doccano, jsonl),
)
_TEXT_FORMATS: tuple[FileFormat, ...] = (
    *(multidogo, delimited, rasa_yaml, rasa_markdown),
    *(fasttext, atis_iob, conll),
)

_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson", ".luis"}
_DATA_SUFFIXES = {
    *_JSON_SUFFIXES,
    *(".yml", ".yaml", ".md", ".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".zip", ".txt", ".log"),
    *(".conll", ".conllu", ".iob", ".iob2", ".bio", ".bioes", ".xls", ".ods", ".lu"),
    *(".parquet", ".arrow", ".feather", ".train", ".dev", ".valid", ".test", ".spacy", ".blob"),
}
_PAPERWORK = re.compile(r"(?:readme|licen[cs]e|changelog|contributing|requirements)(?![a-z])", re.I)
_SETTINGS = {
    *("package", "package-lock", "manifest", "bot", "botlocale", "conversationflow"),
    *("skill", "config", "credentials", "endpoints", "docker-compose"),
    *("dataset_info", "dataset_infos", "dataset_dict", "state"),
}
_RASA_PROJECT_KEY = re.compile(
    r"^(?:stories|rules|responses|intents|slots|forms|actions|flows|pipeline|policies) *:", re.M
)


def format_of(document: Document, options: Collector) -> FileFormat | None:
    """The importer for a file, or None if its format is not known."""
    if document.is_zip:
        return workbook if workbook.recognises(document) else None
    if parquet.recognises(document):
        return parquet
    if unsupported.reason(document):
        return None
    if not document.head or (document.suffix == ".md" and "\n```" in document.text):
        return None
    if not document.is_json:
        if found := _first(_TEXT_FORMATS, document):
            return found
        if document.suffix not in _JSON_SUFFIXES:
            return _format_by_name(document, options)
    named = options.text_column and document.mentions(options.text_column)
    return _first(_JSON_FORMATS, document) or (jsonl if named else None)


def may_hold_data(document: Document) -> bool:
    """Whether a file that was found in a folder is worth opening."""
    is_paperwork = document.suffix in (".md", ".txt") and _PAPERWORK.match(document.path.name)
    return document.suffix in _DATA_SUFFIXES and not is_paperwork


def is_project_file(document: Document) -> bool:
    """Whether a file of no known format is some other part of a bot: stories, settings, notes."""
    if unsupported.reason(document):
        return False
    if document.path.stem.lower() in _SETTINGS:
        return True
    if document.suffix == ".md":
        return not any("intent" in line.lower() for line in document.head if line[0] == "#")
    return document.suffix in YAML_SUFFIXES and bool(_RASA_PROJECT_KEY.search(document.text))


def why_unknown(document: Document) -> str:
    """Why a file has no importer. If it is broken YAML, that error is raised instead."""
    if reason := unsupported.reason(document):
        return reason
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


def _first(formats: Iterable[FileFormat], document: Document) -> FileFormat | None:
    return next((each for each in formats if each.recognises(document)), None)


def _format_by_name(document: Document, options: Collector) -> FileFormat | None:
    if document.is_named_markup:
        return None
    if not (options.text_column or options.intent_column) and watson_csv.recognises(document):
        return watson_csv
    if delimited.is_likely(document, options):
        return delimited
    return plain_text if plain_text.recognises(document) else None
