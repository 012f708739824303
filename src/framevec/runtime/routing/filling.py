"""From the taggings of one request to the arguments of a tool."""

from __future__ import annotations

import math
import sys
from collections.abc import Mapping, Sequence
from copy import deepcopy
from datetime import datetime
from typing import Any, NamedTuple

from framevec.data.calls import Path, nested, spelled
from framevec.data.schema import Argument, Tool
from framevec.runtime.analysis import Analysis
from framevec.runtime.routing.conversions import CONVERSIONS
from framevec.runtime.routing.route import Reason
from framevec.runtime.routing.stored import (
    ABSENT,
    FIRST_CONSTANT,
    IN_SPAN,
    TODAY,
    ArgumentModel,
    ToolModel,
)
from framevec.runtime.routing.words import NEGATED, NEGATING_PREFIX, Words, stems_of
from framevec.runtime.slots.bio import TokenSpan
from framevec.runtime.slots.priors import value_key
from framevec.runtime.slots.scorer import Posterior, Tagging

MIN_TAGGING_SHARE = 0.02
"""Of the best tagging's probability. Less likely ones are not turned into calls."""
MISSED_SPAN = 0.1
"""How often the tagger finds no span for a value that the text has."""
STRAY_SPAN = 0.3
"""The chance that the LLM ignores words that the tagger takes for another tool's argument."""


class Refusal(NamedTuple):
    """Why a request is left to the LLM."""

    reason: Reason
    detail: str


class Filled(NamedTuple):
    """The values of one argument, or of a whole call, and the chance that they are the LLM's."""

    values: tuple[tuple[Path, Any], ...]
    probability: float
    refusal: Refusal | None = None


class Arguments(NamedTuple):
    """A tool's likeliest arguments."""

    values: dict[str, Any]
    of_spans: float
    """The probability of all the taggings that give them."""
    of_values: float
    tagging: Tagging
    refusal: Refusal | None
    unused: int = 0
    """How many numbers and known values lie outside the spans."""


class Filler:
    """Fills the arguments of one tool."""

    def __init__(self, tool: Tool, model: ToolModel, labels: Sequence[str], language: str) -> None:
        """`labels` are the slot names of the tagger's labels."""
        self.tool, self.model, self._language = tool, model, language
        self._arguments = {
            name: tool.arguments.get(name) or Argument(path=tuple(own.path), is_list=own.is_list)
            for name, own in model.arguments.items()
        }
        owners: dict[str, list[str]] = {}
        for name, own in model.arguments.items():
            for other in own.takes_spans_of:
                owners.setdefault(other, []).append(name)
        owners |= {name: [name] for name in model.arguments}
        sole = {label: names[0] for label, names in owners.items() if len(names) == 1}
        self._owners = [sole.get(label) for label in labels]
        """For each label, the argument that its spans fill."""
        self._cues = {cue: name for name, own in model.arguments.items() for cue in own.cues}

    def __call__(self, analysis: Analysis, words: Words, now: datetime) -> Arguments:
        """Taggings that give the same arguments, as "on May 5" and "May 5" do, add up."""
        posterior = analysis.posterior if analysis.intent == self.tool.name else None
        posterior = posterior or Posterior(analysis.lattice, self.tool.name)
        classes = dict(zip(self._arguments, self.model.classifiers(words.features), strict=True))
        floor = posterior.log_probability(posterior.best) + math.log(MIN_TAGGING_SHARE)
        filled: dict[tuple[str, tuple[TokenSpan, ...]], Filled] = {}
        found: dict[str, Arguments] = {}
        for tagging in posterior.terms:
            if (log_probability := posterior.log_probability(tagging)) < floor:
                continue
            probability = max(math.exp(log_probability), sys.float_info.min)
            parts = []
            for name in self._arguments:
                spans = tuple([span for span in tagging if self._owners[span.label] == name])
                if (name, spans) not in filled:
                    own = self._predicted(name, classes[name], now, may_be_absent=not spans)
                    said = spans and self._from_spans(name, spans, analysis, words, now)
                    # An option in unknown words is refused, but it can still be guessed.
                    filled[name, spans] = (
                        said._replace(values=said.values or own.values) if said else own
                    )
                parts.append(filled[name, spans])
            strays = sum([self._owners[span.label] is None for span in tagging])
            of_values = math.prod([part.probability for part in parts]) * STRAY_SPAN**strays
            values = [value for part in parts for value in part.values]
            refusal = next((part.refusal for part in parts if part.refusal), None)
            key = repr((values, refusal is None))
            if same := found.get(key):
                total = same.of_spans + probability
                mean = (same.of_spans * same.of_values + probability * of_values) / total
                found[key] = same._replace(of_spans=total, of_values=mean)
            else:
                found[key] = Arguments(nested(values), probability, of_values, tagging, refusal)
        best = max(found.values(), key=lambda each: each.of_spans * math.sqrt(each.of_values))
        outside, unused = words.outside(best.tagging), self._unused(analysis, best.tagging)
        return best._replace(
            values=self._with_nulls(best.values),
            refusal=best.refusal or self._negated_cue(outside) or self._rival(unused, best.tagging),
            unused=len(unused) + sum([word.isdigit() for word, _ in outside]),
        )

    def _unused(self, analysis: Analysis, tagging: Tagging) -> set[str]:
        """The arguments that have a known value in the text which no span touches."""
        return {
            name
            for span in analysis.lattice.known
            if (name := self._owners[span.label]) and not any(map(span.overlaps, tagging))
        }

    def _rival(self, unused: set[str], tagging: Tagging) -> Refusal | None:
        """A tagger that has only seen one city a text picks one of "Paris and Rome"."""
        for name in (self._owners[span.label] or "" for span in tagging):
            if name in unused and CONVERSIONS[self.model.arguments[name].conversion].type is None:
                return Refusal("several_requests", f"the text has another value for {name}")
        return None

    def _from_spans(
        self,
        name: str,
        spans: Sequence[TokenSpan],
        analysis: Analysis,
        words: Words,
        now: datetime,
    ) -> Filled:
        argument, model = self._arguments[name], self.model.arguments[name]
        surfaces = [analysis.encoding.units.surface(span.first, span.stop) for span in spans]
        if CONVERSIONS[model.conversion].type == "datetime" and not argument.is_list:
            surfaces = [" ".join(surfaces)]  # Its day and its hour may lie apart.
        values, probability, refusal = {}, 1.0, None
        for surface in surfaces:
            value, chance = self._value(argument, model, surface, now)
            if value is None:
                refusal = Refusal("unresolved_value", f"{surface!r:.100} is no value of {name}")
            else:
                values[spelled(value)], probability = value, probability * chance
        for span, surface in zip(spans, surfaces, strict=False):
            if (stem := words.first_stem(span))[0] == NEGATED and stem not in self.model.usual:
                refusal = Refusal("negation", f"{surface!r:.100} is negated")
        if len(values) > 1 and not argument.is_list:
            refusal = Refusal("several_requests", f"{name} has {len(values)} values")
        listed = [*values.values()]
        given = [(argument.path, listed if argument.is_list else listed[0])] if listed else []
        return Filled(tuple(given), STRAY_SPAN if refusal else probability, refusal)

    def _value(
        self, argument: Argument, model: ArgumentModel, surface: str, now: datetime
    ) -> tuple[Any, float]:
        value, chance = model.known.get(value_key(surface), (None, None))
        conversion = CONVERSIONS[model.conversion]
        if chance is None:
            is_vague = conversion.is_vague(surface, now, self._language)
            chance = model.vague_trust if is_vague else model.trust
        if value is None:
            value = conversion(surface, now, self._language)
        return None if argument.options and value not in argument.options else value, chance

    def _predicted(
        self, name: str, classes: list[float], now: datetime, may_be_absent: bool
    ) -> Filled:
        """Without its words, an argument is absent or has one of its constants."""
        model, path = self.model.arguments[name], self._arguments[name].path
        total = sum(classes) - (1 - MISSED_SPAN) * classes[IN_SPAN]
        places = [*range(FIRST_CONSTANT, FIRST_CONSTANT + len(model.constants))]
        places += [ABSENT] * (may_be_absent or not places)
        if (best := max(places, key=classes.__getitem__)) == ABSENT:
            return Filled((), classes[best] / total)
        value = deepcopy(model.constants[best - FIRST_CONSTANT])
        value = CONVERSIONS[model.conversion].write(now) if value == TODAY else value
        return Filled(((path, value),), classes[best] / total)

    def _negated_cue(self, outside: list[tuple[str, str]]) -> Refusal | None:
        """Logs that only have "furnished" do not tell what the LLM makes of "unfurnished"."""
        for word, stem in outside if self._cues else ():
            if stem not in self.model.usual:
                prefixed = NEGATING_PREFIX.match(word)
                cue = stems_of([word[prefixed.end() :]])[0] if prefixed else stem.lstrip(NEGATED)
                if cue != stem and cue in self._cues:
                    return Refusal("negation", f"{word!r}, for {self._cues[cue]}, is negated")
        return None

    def _with_nulls(self, values: dict[str, Any]) -> dict[str, Any]:
        for name, argument in self._arguments.items():
            if self.model.arguments[name].writes_null:
                _set_null(values, argument.path)
        return values


def _set_null(values: Any, path: Path) -> None:
    """Give an argument null if it is absent, and the object that would hold it is there."""
    for key in path[:-1]:
        has = key in values if isinstance(values, Mapping) else key in range(len(values or ()))
        if not has:
            return
        values = values[key]
    if isinstance(values, dict):
        values.setdefault(path[-1], None)
