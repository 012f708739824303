"""Samples with placeholders, such as Alexa's and Lex's `play {artist}`, as templates."""

import re
from collections.abc import Iterable, Mapping, Sequence

from framevec.data import Source, Span
from framevec.data.template import Entry
from framevec.formats.importers.entity_types import EntityTypes

# Early Alexa skills give the words as well: `{Dallas|city}`.
_PLACEHOLDER = re.compile(r"\{(?:([^{}|]*+)\|)?([^{}|]++)\}")


def add_samples(
    intent: str,
    samples: Iterable[tuple[Source, str]],
    slots: Mapping[str, str],
    types: EntityTypes,
    language: str | None,
) -> None:
    """Add an intent's samples. `slots` gives the name of each slot's type."""
    into = types.into
    unfilled: dict[str, list[Source]] = {}
    for source, text in samples:
        places: list[tuple[Span, Sequence[Entry]]] = []
        for found in _PLACEHOLDER.finditer(text):
            words, slot = (found[1] or "").strip(), found[2].strip()
            entries = [Entry(words, words)] if words else types.entries[slots.get(slot, "")]
            places.append((Span(slot, start=found.start(), end=found.end()), entries))
            if not entries:
                unfilled.setdefault(slot, []).append(source)
        if set(_PLACEHOLDER.sub("", text)) & {"{", "}"}:
            into.warn(source, "braces that are not a whole {slot} stay as text")
        into.add_template(source, text, intent, places, language)
    for slot, sources in unfilled.items():
        cause = f"its type {slots[slot]} lists no values" if slot in slots else "it has no type"
        into.warn(
            sources[0],
            f"{{{slot}}} cannot be filled, as {cause}: "
            f"{len(sources)} of the samples of {intent} are not trained on",
        )


def prompt_reason(slot: str) -> str:
    return f"the samples of the slot {slot!r} answer a prompt, and are not utterances of an intent"
