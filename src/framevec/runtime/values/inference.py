"""Giving slots their types, from the values that the examples show."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime

from framevec.data.example import Example
from framevec.data.typed_values import VALUE_TYPES, Interval, ValueType, checked_type
from framevec.runtime.values.finding import find
from framevec.runtime.values.identification import language_of
from framevec.runtime.values.resolving import resolve
from framevec.runtime.values.vocabulary import LANGUAGES, supports

_MAX_VALUES = 200
_MIN_RESOLVED = 0.7
"""The share of a slot's values that must resolve to a type for the slot to get it."""
_MIN_EVIDENT = 0.15
"""The share that must show the type by themselves, as "7 pm" does and "7" does not."""
_NOW = datetime(2024, 1, 1, 9)

# Words in the names of slots. Some values name a thing, however much they look like a number.
_TITLE = re.compile(
    r"\b(title|song|track|album|movie|film|book|artist|playlist|(?<!day )(?<!month )name)$"
)
_IDENTIFIER = re.compile(
    r"\b(ids?|codes?|pin|zip|zipcode|postcode|postal|plz|phone|telephone|mobile|fax|ssn|otp|cvv|cvc"
    r"|iban|isbn|sku|serial|ref|reference|tracking|password|passcode|version|extension|digits)\b"
    r"|\b(order|account|card|flight|ticket|invoice|booking|confirmation|reservation|policy|claim"
    r"|customer|member|case|room|building|house|street|seat|train|bus|route|routing|contact"
    r"|passport|model) ?(number|num|no|nr)?$|nummer$"
)
_QUANTITY = re.compile(
    r"\b(amount|price|cost|sum|total|budget|salary|income|count|quantity|year|of)\b"
)
_CODE = re.compile(r"(?<![\d.,])(0\d+|\d{2,}[1-46-9]|\d{4,}[1-9]\d?)(?![\d.,])|[a-z#]-?\d")


def slot_types(
    examples: Iterable[Example], declared: Mapping[str, str] | None = None
) -> dict[str, ValueType]:
    """The type of each slot that has one: as declared, or else as its values show.

    A slot gets a type when most of its values resolve to it. Digits that name a thing, as an
    order number or a PIN does, are no number. Raises `DataError` for an unknown declared type.

    >>> slot_types([Example("fly tomorrow", "book", (Span("when", start=4, end=12),))])
    {'when': 'date'}
    """
    examples = list(examples)
    types = {name: checked_type(type) for name, type in (declared or {}).items()}
    surfaces: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for span in example.slots:
            if span.name not in types:
                surfaces[span.name][example.covered(span).lower()] += 1
    language = language_of(examples)
    languages = [language] if language and supports(language) else LANGUAGES
    for name, counts in surfaces.items():
        values = dict(counts.most_common(_MAX_VALUES))
        if type := next(filter(None, (_infer(name, values, code) for code in languages)), None):
            types[name] = type
    return types


def _infer(name: str, values: dict[str, int], language: str) -> ValueType | None:
    """The type that a slot's values, given with their counts, have in a language."""
    name = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", name).lower().strip()
    if _TITLE.search(name):
        return None
    # A value weighs less with each use, so that one frequent title cannot decide.
    total = sum(count**0.5 for count in values.values())
    weights = {text: count**0.5 / total for text, count in values.items()}
    evident = _evident_types(name, weights, language)
    # A bare number fits every type, so it is what remains when no other is evident.
    for type in sorted(evident, key=lambda type: (type == "number", -evident[type])):
        if evident[type] < _MIN_EVIDENT or (type == "number" and _are_codes(name, weights)):
            continue
        resolved = (
            text for text in values if resolve(text, type, now=_NOW, language=language) is not None
        )
        if sum(weights[text] for text in resolved) >= _MIN_RESOLVED:
            return type
    return None


def _evident_types(name: str, weights: dict[str, float], language: str) -> dict[ValueType, float]:
    """The share of the values that show each type by themselves. Dates with times are datetimes."""
    evident = dict.fromkeys(VALUE_TYPES, 0.0)
    is_named_date = "date" in name.split() and "time" not in name
    for text, weight in weights.items():
        for mention in find(text, VALUE_TYPES, now=_NOW, language=language)[:1]:
            is_part_of_day = mention.type == "datetime" and isinstance(mention.value, Interval)
            evident["date" if is_part_of_day and is_named_date else mention.type] += weight
    if evident["datetime"] + min(evident["date"], evident["time"]) >= _MIN_EVIDENT / 2:
        evident["datetime"] += evident.pop("date") + evident.pop("time")
    return evident


def _are_codes(name: str, weights: dict[str, float]) -> bool:
    """Whether numbers name things: by the slot's name, or because they are long and not round."""
    if _IDENTIFIER.search(name):
        return True
    odd = sum(weight for text, weight in weights.items() if _CODE.search(text))
    return odd >= 0.4 and not _QUANTITY.search(name)
