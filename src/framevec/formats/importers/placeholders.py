"""Samples with placeholders, such as Alexa's and Lex's `play {artist}`, as templates."""

import re
from collections.abc import Mapping, Sequence

from framevec.data import Source, Span
from framevec.data.template import Entry
from framevec.data.typed_values import SAMPLE_VALUES, VALUE_TYPES
from framevec.formats.importers.builtin_types import kind_of, made_up_entries
from framevec.formats.importers.entity_types import EntityTypes

# Early Alexa skills give the words as well: `{Dallas|city}`.
BRACES = re.compile(r"\{(?:(?P<words>[^{}|]*+)\|)?\s*+(?P<slot>[^{}|]++)\}")


class Samples:
    """Adds the samples of a bot in one language, once its entity types have their values.

    `placeholder` has the group `slot`, and may have `words` for a value that is written out.
    """

    def __init__(
        self, types: EntityTypes, language: str | None, placeholder: re.Pattern[str] = BRACES
    ) -> None:
        self._types, self._language, self._placeholder = types, language, placeholder
        self._choices: dict[tuple[str, str | None], Sequence[Entry]] = {}

    def add(
        self,
        source: Source,
        text: str,
        intent: str,
        slots: Mapping[str, str],
        split: str | None = None,
        expect: Sequence[str] = (),
    ) -> None:
        """Add one sample. `slots` gives the name of each slot's type."""
        into, spans, choices = self._types.into, [], []
        for found in self._placeholder.finditer(text):
            slot, words = found["slot"].strip(), (found.groupdict().get("words") or "").strip()
            if not words and (key := (slot, slots.get(slot))) not in self._choices:
                self._choices[key] = self._values(source, *key)
            choices.append([Entry(words, words)] if words else self._choices[key])
            spans.append(Span(slot, start=found.start(), end=found.end()))
        if self._placeholder is BRACES and set(BRACES.sub("", text)) & {"{", "}"}:
            into.warn(source, "braces that are not a whole {slot} stay as text")
        into.add(source, text, intent, spans, self._language, split, expect, tuple(choices))

    def _values(self, source: Source, slot: str, type_name: str | None) -> Sequence[Entry]:
        """What may fill a slot: its type's values, and made-up ones if those are not all."""
        types = self._types
        if type_name is None:
            types.into.warn(source, f"the slot {slot!r} has no type: its samples are not trained")
            return []
        listed, kind = types.entries[type_name], kind_of(type_name)
        if listed and not kind:
            return listed
        kind = kind or ("code" if type_name in types.with_regex else "title")
        language = (self._language or types.into.language or "en")[:2].lower()
        if kind not in VALUE_TYPES or language not in SAMPLE_VALUES:
            types.into.warn(
                source,
                f"the type {type_name} of {slot!r} has no full list of values, so it is trained "
                "on made-up English ones; add utterances with real ones",
            )
        return [*listed, *made_up_entries(kind, language)]
