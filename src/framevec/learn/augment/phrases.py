"""The words of a language that training needs, from its file in `languages/`."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import regex

from framevec.data.text import UNSPACED

Items = tuple[str, ...]


@dataclass(frozen=True)
class Negation:
    """How to negate the examples that begin in certain ways."""

    templates: Items
    openings: Items = ()
    """Those that the template takes the place of."""
    kept: Items = ()


@dataclass(frozen=True)
class Phrases:
    """`languages/en.toml` explains each field."""

    greetings: Items
    openings: Items
    closings: Items
    background: Items
    fillers: Items
    determiners: Items
    yes: Items
    no: Items
    denials: Items
    connectors: Items
    list_separators: Items
    corrections: Items
    negators: Items
    negation_words: Items
    polite: Items
    complaints: Items
    actions: tuple[Items, ...]
    negations: tuple[Negation, ...]

    @classmethod
    def of(cls, language: str | None) -> Phrases | None:
        """Those of a language tag such as "en-GB", if it has a file."""
        code = (language or "").lower().replace("_", "-").partition("-")[0]
        known = {file.name: file for file in (files(__package__) / "languages").iterdir()}
        if f"{code}.toml" not in known:
            return None
        record = tomllib.loads(known[f"{code}.toml"].read_text("utf-8"))
        negations = tuple(Negation(**_split(group)) for group in record.pop("negations"))
        actions = tuple(tuple(verbs.split("|")) for verbs in record.pop("actions"))
        return cls(**_split(record), actions=actions, negations=negations)


def _split(record: dict[str, str]) -> dict[str, Any]:
    return {
        name: tuple(items.replace("\n", "").split("|")) if items else ()
        for name, items in record.items()
    }


def any_of(phrases: Sequence[str]) -> regex.Pattern[str]:
    """Matches the longest of these phrases as whole words, in any case."""
    options = "|".join(regex.escape(phrase) for phrase in sorted(phrases, key=len, reverse=True))
    options = options.replace("'", "['’]")
    letter = rf"[\w--[{UNSPACED}]]"
    edge = f"(?:(?<!{letter})|(?!{letter}))"
    return regex.compile(f"(?iV1){edge}(?:{options}){edge}")


def as_words(name: str | None) -> str:
    """A name such as `CardLost` or `card_lost` with spaces between its words."""
    pattern = r"\p{Lu}?[\p{Ll}\p{M}\p{Lo}]+|\p{Lu}+(?!\p{Ll})|\d+"
    return " ".join(regex.findall(pattern, name or ""))
