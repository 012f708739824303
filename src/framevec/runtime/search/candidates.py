"""Candidate frames as other systems write them: sentences, Rasa parse results and tool calls."""

import json
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from framevec.data import DataError, Frame, Slot
from framevec.runtime.results import Parse, Ranked

Candidate = Frame | Parse | Ranked | str | Mapping[str, Any]

_WRAPPER_KEYS = ("frame", "function", "function_call", "functionCall", "toolUse")
_ARGUMENT_KEYS = ("arguments", "parameters", "input", "args", "params")


def frame_of(candidate: Candidate) -> Frame:
    """The frame that a candidate states. Raises `DataError` if its form is not known."""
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
    """The `prior` of a candidate that is a record."""
    return candidate.get("prior") if isinstance(candidate, Mapping) else None


def checked_priors(priors: list[Any], count: int) -> list[float]:
    """The priors, if there are `count` and each is a number of 0 or more."""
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
    if wrapper := next((key for key in _WRAPPER_KEYS if record.get(key)), None):
        return frame_of(record[wrapper])
    slots = [_entity(entity, record.get("text")) for entity in _distinct_entities(record)]
    for key in filter(record.get, _ARGUMENT_KEYS):
        arguments = json.loads(record[key]) if isinstance(record[key], str) else record[key]
        slots += (slot for name, value in arguments.items() for slot in _argument(name, value))
    if "intent" in record:
        return Frame(_text(_intent(record)), slots)
    if record.keys().isdisjoint(_ARGUMENT_KEYS) and not slots:
        for key in (key for key, value in record.items() if value and isinstance(value, Mapping)):
            raise DataError(
                f"Cannot read the candidate {str(record)[:200]}: if {key!r} holds its arguments, "
                f"name it one of {', '.join(_ARGUMENT_KEYS)}."
            )
    return Frame(_text(record["name"]), slots)


def _intent(parse: Mapping[str, Any]) -> Any:
    """Rasa names a retrieval intent `faq`, and its response selector has the whole `faq/hours`."""
    name = parse["intent"]["name"] if isinstance(parse["intent"], Mapping) else parse["intent"]
    selectors = parse.get("response_selector") or {}
    response = (selectors.get(name) or selectors.get("default") or {}).get("response") or {}
    whole = response.get("intent_response_key") or ""
    return whole if whole.startswith(f"{name}/") else name


def _distinct_entities(parse: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Rasa lists an entity once for each extractor that finds it. One with a role is preferred."""
    entities = parse.get("entities") or parse.get("slots") or ()
    kept: list[Mapping[str, Any]] = []
    latest: dict[object, int] = {}
    for entity in sorted(entities, key=lambda entity: entity.get("start") or 0):
        name = entity.get("entity") or entity["name"]
        key = name if "start" in entity else (name, _text(entity.get("value")))
        if key not in latest or not _is_found_again(entity, kept[latest[key]]):
            latest[key] = len(kept)
            kept.append(entity)
        elif entity.get("role") and not kept[latest[key]].get("role"):
            kept[latest[key]] = entity
    return kept


def _is_found_again(entity: Mapping[str, Any], earlier: Mapping[str, Any]) -> bool:
    by_another = entity.get("extractor") != earlier.get("extractor")
    if "start" not in entity:
        return by_another
    # The values in a button's payload all have the same offsets, from one extractor.
    is_same = all(entity.get(key) == earlier.get(key) for key in ("value", "role", "group"))
    return (by_another or is_same) and entity["start"] < earlier["end"]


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
