"""Candidate frames as other systems write them: sentences, Rasa parse results and tool calls."""

import json
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from framevec.data import DataError, Frame, Slot
from framevec.runtime.results import Parse, Ranked

Candidate = Frame | Parse | Ranked | str | Mapping[str, Any]


def frame_of(candidate: Candidate) -> Frame:
    if isinstance(candidate, Frame):
        return candidate
    if isinstance(candidate, Parse | Ranked):
        return candidate.frame
    try:
        if not isinstance(candidate, str):
            return _from_record(candidate)
        if candidate.lstrip().startswith("{"):
            return _from_record(json.loads(candidate))
        return Frame.parse(candidate)
    except (KeyError, TypeError, AttributeError, RecursionError, json.JSONDecodeError):
        raise DataError(
            f"Cannot read the candidate {str(candidate)[:200]}. Give a frame sentence, a Rasa "
            'parse result, or a tool call such as {"name": "book", "arguments": {"city": "LA"}}.'
        ) from None


def prior_of(candidate: Candidate) -> float | None:
    return candidate.get("prior") if isinstance(candidate, Mapping) else None


def checked_priors(priors: list[Any], count: int) -> list[float]:
    if len(priors) != count or None in priors:
        raise DataError(f"Give a prior for each of the {count} candidates, or for none.")
    for prior in priors:
        if not isinstance(prior, int | float) or not 0 <= prior <= sys.float_info.max:
            raise DataError(
                f"The prior {prior!r} is not a probability or a weight of 0 or more. "
                "Take the exponential of log probabilities."
            )
    return priors


def _from_record(record: Mapping[str, Any]) -> Frame:
    if "frame" in record:
        return frame_of(record["frame"])
    if "function" in record:
        return _from_record(record["function"])
    if "intent" in record:
        intent = record["intent"]
        intent = intent["name"] if isinstance(intent, Mapping) else intent
        found = record.get("entities") or record.get("slots") or ()
        slots = [_entity(entity, record.get("text")) for entity in found]
        return Frame(_text(intent), slots)
    arguments = record.get("arguments") or record.get("input") or record.get("args") or {}
    if isinstance(arguments, str):
        arguments = json.loads(arguments)
    slots = [slot for key, value in arguments.items() for slot in _argument(key, value)]
    return Frame(_text(record["name"]), slots)


def _entity(entity: Mapping[str, Any], text: str | None) -> Slot:
    value = entity.get("value")
    if text is not None and "start" in entity and not isinstance(value, str):
        value = text[entity["start"] : entity["end"]]
    name = str(entity.get("entity") or entity["name"])
    return Slot(name, _text(value), _text(entity.get("role")), _text(entity.get("group")))


def _argument(key: str, value: Any) -> Iterator[Slot]:
    if isinstance(value, list):
        for item in value:
            yield from _argument(key, item)
    elif isinstance(value, Mapping):
        for inner, item in value.items():
            yield from _argument(f"{key}.{inner}", item)
    elif value not in (None, ""):
        name, _, role = key.partition(":")
        yield Slot(name, _text(value), role or None)


def _text(value: Any) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value)
