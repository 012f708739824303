"""Prodigy's JSON Lines. Only what was accepted is read."""

from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.syntax.intents import combined
from framevec.formats.syntax.offsets import CountedText
from framevec.formats.syntax.record import Record

NAME = "prodigy"

_ANSWERS = ("accept", "reject", "ignore")


def recognises(document: Document) -> bool:
    return document.mentions("_input_hash", "_task_hash") or any(
        task.fields.get("answer") in _ANSWERS for task in document.first_records
    )


def read(document: Document, into: Collector) -> None:
    for task in document.json.records():
        if not _is_accepted(task, "the task", into):
            continue
        text = CountedText(task.need("text", str))
        spans = [
            text.span_in_either_unit(
                span.need("label", str),
                span.need("start", int),
                span.need("end", int),
                span.word("text"),
                task.source,
                into,
            )
            for span in task.records("spans")
            if _is_accepted(span, "a span", into)
        ]
        into.add(task.source, text.text, _chosen(task) or task.word("label"), spans)


def _chosen(task: Record) -> str:
    """The options that were chosen. An id is the label, but a number stands for its text."""
    texts = {option.word("id"): option.word("text") for option in task.records("options")}
    ids = map(str, task.get("accept", list) or ())
    return combined((texts.get(each) or each) if each.isdecimal() else each for each in ids)


def _is_accepted(record: Record, what: str, into: Collector) -> bool:
    answer = record.get("answer", str) or "accept"
    if answer != "accept":
        into.skip(record.source, f"the answer to {what} is {answer!r}")
    return answer == "accept"
