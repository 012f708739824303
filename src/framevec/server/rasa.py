"""A parse as Rasa's dialogue engine expects it."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any

from framevec.data import Span
from framevec.runtime import values
from framevec.runtime.intents import means_out_of_scope
from framevec.runtime.pipeline import Pipeline
from framevec.runtime.results import Parse, Request

FALLBACK = "nlu_fallback"
EXTRACTOR = "framevec"

Reply = dict[str, Any]

_PAYLOAD = re.compile(r"/([^{@]++)(?:@(\d++\.?+\d*+|\.\d++))?\s*+(\{.*\})?", re.DOTALL)


def reply_to_payload(text: str, intents: Collection[str] = ()) -> Reply | None:
    """Read a button's `/intent@0.9{"entity": "value"}`, which Rasa leaves to its NLU server.

    Gives None for any other text. Several words after the slash are a sentence, unless they name
    one of `intents`, or a confidence or entities follow them.
    """
    text = text.strip()
    if not (payload := _PAYLOAD.fullmatch(text)) or not (name := payload[1].strip()):
        return None
    is_known = any(name in (intent, intent.partition("/")[0]) for intent in intents)
    if len(name.split()) > 1 and not (is_known or payload[2] or payload[3]):
        return None
    intent = _intent(name, min(float(payload[2] or 1), 1.0))
    place = {"start": payload.start(3), "end": payload.end(3), "extractor": "RegexMessageHandler"}
    entities = [
        {"entity": entity, "value": value, **place}
        for entity, given in _object_in(payload[3]).items()
        for value in (given if isinstance(given, list) else [given])
    ]
    return {"text": text, "intent": intent, "entities": entities, "intent_ranking": [intent]}


def _object_in(source: str | None) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        record = json.loads(source or "{}")
        json.dumps(record, allow_nan=False)  # Python reads NaN, but no client could.
        return record
    return {}


def duckling_entities(pipeline: Pipeline, text: str) -> list[Reply]:
    """What Duckling would find, in the dimensions of the Rasa project that the model is from."""
    if not (dimensions := pipeline.dictionary.duckling):
        return []
    language = pipeline.config.language
    # In a language that has no grammar here, digits, symbols and addresses still read the same.
    known = language if language and values.supports(language) else "en"
    return values.duckling(text, dimensions, language=known)


def reply_to(parse: Parse, threshold: float, duckling: Sequence[Reply] = ()) -> Reply:
    """Give the body of `/model/parse`, for the first request in scope.

    `threshold` is the model's, on familiarity. A negated request is a fallback with no entities,
    since Rasa would fill slots from those.
    """
    # Rasa's stories know `faq/hours` as the retrieval intent `faq`.
    confidences: dict[str, float] = defaultdict(float)
    for name, confidence in parse.ranking:
        confidences[(name or "").partition("/")[0]] += confidence
    ranking = [_intent(name, min(confidence, 1.0)) for name, confidence in confidences.items()]

    # Stories depend on a bot's own out-of-scope intent, so it keeps its name when recognised.
    is_named = means_out_of_scope(parse.intent) and parse.familiarity >= threshold
    if parse.negated or not (parse.in_scope or is_named):
        others = (guess for guess in ranking if guess["name"] != FALLBACK)
        ranking = [_intent(FALLBACK, 1.0 if parse.negated else 1 - parse.confidence), *others]
    reply = {
        "text": parse.text,
        "intent": ranking[0] if ranking else _intent(None, 0.0),
        "entities": [] if parse.negated else _entities(parse, duckling),
        "intent_ranking": ranking,
    }
    if parse.in_scope and parse.intent and "/" in parse.intent:
        reply["response_selector"] = _selection(parse.intent, parse.confidence)
    return reply


def _intent(name: str | None, confidence: float) -> Reply:
    return {"name": name, "confidence": confidence}


def _entities(parse: Parse, duckling: Sequence[Reply]) -> list[Reply]:
    """The parse's slots, and those of Duckling's entities that belong to no other request."""

    def overlaps(entity: Reply, part: Span | Request) -> bool:
        return entity["start"] < part.end and part.start < entity["end"]

    main = next((request for request in parse.requests if request.in_scope), None)
    others = [r for r in parse.requests if r is not main and (r.in_scope or r.negated)]
    typed = [entity for entity in duckling if not any(overlaps(entity, r) for r in others)]
    # Given an entity twice, Rasa might fill its slot with the words and not with the value.
    spans = (
        span
        for span in parse.slots
        if not any(entity["entity"] == span.name and overlaps(entity, span) for entity in typed)
    )
    return [*map(_entity, spans), *typed]


def _entity(span: Span) -> Reply:
    entity = span.to_json()
    name, confidence = entity.pop("name"), entity.pop("confidence", 1.0)
    return {"entity": name, **entity, "confidence_entity": confidence, "extractor": EXTRACTOR}


def _selection(intent: str, confidence: float) -> Reply:
    retrieval = intent.partition("/")[0]
    chosen = {"intent_response_key": intent, "confidence": confidence}
    selection = {"response": chosen | {"utter_action": f"utter_{intent}"}, "ranking": [chosen]}
    return {"all_retrieval_intents": [retrieval], retrieval: selection}
