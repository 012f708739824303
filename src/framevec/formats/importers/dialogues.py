"""Simulated dialogues (Sim-M, Sim-R), read as sentences in the way of Jung (2020).

Both speakers count, and an utterance's intent is its sorted act types: `GREETING+INFORM`.
"""

from framevec.data import Span
from framevec.formats.collector import Collector
from framevec.formats.document import Document
from framevec.formats.syntax.intents import combined
from framevec.formats.syntax.record import Record
from framevec.formats.syntax.tags import extents

NAME = "sim-dialogues"


def recognises(document: Document) -> bool:
    return document.lists("turns", "user_utterance")


def read(document: Document, into: Collector) -> None:
    for dialogue in document.json.records():
        for turn in dialogue.records("turns"):
            for speaker in ("system", "user"):
                if f"{speaker}_utterance" in turn:
                    acts = (act.need("type", str) for act in turn.records(f"{speaker}_acts"))
                    _read_utterance(turn.record(f"{speaker}_utterance"), combined(acts), into)


def _read_utterance(utterance: Record, intent: str, into: Collector) -> None:
    if not intent:
        into.skip(utterance.source, "the utterance has no dialogue act")
        return
    text = utterance.need("text", str)
    tokens = extents(utterance.strings("tokens"), text) or []
    spans = []
    for slot in utterance.records("slots"):
        name = slot.need("slot", str)
        if covered := tokens[slot.need("start", int) : slot.need("exclusive_end", int)]:
            spans.append(Span(name, start=covered[0][0], end=covered[-1][1]))
        else:
            into.warn(utterance.source, f"the tokens of {name!r} are not in the text; left out")
    into.add(utterance.source, text, intent, spans)
