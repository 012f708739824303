"""Aligning the arguments of logged calls with the words of their texts.

A value is looked for as it is written, then through the resolvers, and then under an alias.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from framevec.data import Span
from framevec.data.calls import NO_TOOL, Turn, leaves, name_of, spelled
from framevec.data.schema import Argument, Tool
from framevec.learn.routing.aliases import place_aliases
from framevec.learn.routing.places import (
    Place,
    Text,
    name_words,
    words_of,
)
from framevec.learn.routing.usage import Given, Usage, unplaced
from framevec.runtime.routing.conversions import CONVERSIONS, DIGITS, NUMERIC, TEMPORAL, TEXTUAL
from framevec.runtime.values import language_of, supports

SAMPLED_VALUES = 60
MIN_CONSTANT_USES = 3
MAX_CONSTANTS = 30
MIN_OWN_WORDS = 2
"""A follow-up with fewer words than this beside its values, such as "in Rome", is no request."""


class Alignment:
    """The turns that have one call or none, with the arguments of each placed in its text."""

    def __init__(self, turns: Iterable[Turn], tools: Mapping[str, Tool], language: str) -> None:
        self.tools, self.language = tools, language
        self.texts = [Text(turn, language) for turn in turns if len(turn.calls) < 2]
        self.by_tool: dict[str, list[Text]] = defaultdict(list)
        self.by_text: dict[Text, list[Given]] = {text: [] for text in self.texts}
        self.usages = {
            (tool.name, name): Usage(tool.name, argument)
            for tool in tools.values()
            for name, argument in tool.arguments.items()
        }
        for text in self.texts:
            self._collect(text)
        for usage in self.usages.values():
            usage.conversion = _best_conversion(usage)
            for given in usage.given if usage.argument.options != (True, False) else ():
                given.options = _options(given, usage)
        self._place_values()
        for usage in self.usages.values():
            _place_other_readings(usage)
        place_aliases([*self.usages.values()], self.texts, language)
        for usage in self.usages.values():
            _explain_the_rest(usage)

    def is_self_contained(self, text: Text) -> bool:
        """False for a turn that cannot be understood without the earlier ones."""
        turn = text.turn
        own = sum(word[0].isalnum() for at, word in enumerate(text.words) if at not in text.taken)
        borrowed = (g.argument for g in self.by_text[text] if g.how == "context")
        borrows = any(not each.options and each.name not in turn.in_prompt for each in borrowed)
        return not (borrows or (turn.is_follow_up and own < MIN_OWN_WORDS))

    def example(self, text: Text) -> Turn:
        """The turn with its spans. One that needs earlier turns is an example of no tool."""
        if not self.is_self_contained(text):
            return replace(text.turn, intent=NO_TOOL)
        spans = []
        for given in self.by_text[text]:
            is_named = isinstance(given.value, str) and given.how != "resolved"
            is_named &= CONVERSIONS[self.usage_of(given).conversion].type is None
            for first, stop in given.places:
                start, end = text.units.offsets[first][0], text.units.offsets[stop - 1][1]
                value = given.value if is_named else None
                spans.append(Span(given.argument.name, value, start=start, end=end))
        return replace(text.turn, slots=tuple(sorted(spans, key=lambda span: span.start)))

    def usage_of(self, given: Given) -> Usage:
        return self.usages[given.text.turn.calls[0].name, given.argument.name]

    def _collect(self, text: Text) -> None:
        for call in text.turn.calls:
            self.by_tool[call.name].append(text)
            for path, value in leaves(call.arguments):
                key = call.name, name_of(path)
                if key not in self.usages:  # The schema allows it, but does not describe it.
                    argument = Argument(path=path, is_list=isinstance(value, list))
                    self.usages[key] = Usage(call.name, argument)
                usage = self.usages[key]
                is_listed = usage.argument.is_list and isinstance(value, list) and value
                given = [Given(text, usage.argument, v) for v in (value if is_listed else [value])]
                usage.given += given
                self.by_text[text] += given

    def _place_values(self) -> None:
        """Where a value occurs twice, as in "2 beds and 2 baths", the words around it decide."""
        around: dict[str, Counter[str]] = defaultdict(Counter)
        for given in (given for each in self.by_text.values() for given in each):
            if len(given.options) == 1:
                around[given.argument.name].update(given.text.neighbours(given.options[0][0]))

        def rank(option: tuple[Given, tuple[Place, ...]]) -> tuple[int, float]:
            given, (place, *_) = option
            counts, named = around[given.argument.name], name_words(given.argument.name)
            beside = given.text.neighbours(place)
            usual = sum(counts[word] for word in beside) / (counts.total() + 1)
            is_named = any(word.strip("_ ")[:3] == n[:3] for word in beside for n in named)
            return place.stop - place.first, usual + is_named

        for text, values in self.by_text.items():
            options = [(given, places) for given in values for places in given.options]
            for given, places in sorted(options, key=rank, reverse=True):
                if not given.places and all(map(text.is_free, places)):
                    is_literal = words_of(text.surface(*places)) == words_of(given.value)
                    given.settle(places, "literal" if is_literal else "resolved")


def language_for(turns: Sequence[Turn]) -> str:
    """That of the texts if the resolvers have it. English's also read digits and ISO dates."""
    language = language_of(turns)
    return language if language and supports(language) else "en"


def _options(given: Given, usage: Usage) -> list[tuple[Place, ...]]:
    if isinstance(given.value, bool | list):
        return []
    found = given.text.converted(given.value, CONVERSIONS[usage.conversion])
    return found or [(place,) for place in given.text.literal(given.value)]


def _best_conversion(usage: Usage) -> str:
    """The conversion that gives most of the logged values."""
    values = [given for given in usage.given if not isinstance(given.value, bool | list)]
    sample = values[:: len(values) // SAMPLED_VALUES + 1]
    strings = [given.value for given in sample if isinstance(given.value, str)]
    names = [*TEXTUAL]
    if len(strings) < len(sample) / 2:
        names = [*NUMERIC]
    elif sum(any(map(str.isdigit, value)) for value in strings) > len(strings) / 2:
        names = [*TEMPORAL, *TEXTUAL, *DIGITS]

    def support(name: str) -> float:
        conversion, total = CONVERSIONS[name], 0.0
        for given in sample:
            if conversion.pattern and not conversion.moment(given.value):
                continue
            options = given.text.converted(given.value, conversion)
            if conversion.type is None:
                written = [conversion.write(given.text.surface(*places)) for places in options]
                total += given.value in written
            else:  # Looking like a date counts too, for logs that do not say when "today" was.
                total += bool(options) + bool(conversion.pattern) / 2
        return total

    supports = {name: support(name) for name in names}
    best = max(supports, key=supports.__getitem__)
    return best if supports[best] else "number" if "number" in names else "as written"


def _place_other_readings(usage: Usage) -> None:
    """A text's only date is the argument's, even where the LLM took it for another day."""
    conversion = CONVERSIONS[usage.conversion]
    for given in unplaced([usage]) if conversion.pattern and conversion.type else ():
        mentions = given.text.mentions(conversion.type or "date", given.text.turn.now)
        free = [place for place, _ in mentions if given.text.is_free(place)]
        if len(free) == 1 and not given.is_in_context:
            given.settle((free[0],), "alias" if given.text.turn.now else "resolved")


def _explain_the_rest(usage: Usage) -> None:
    """A value with no place is predicted if it is an option or recurs, as a default does."""
    rest = [given for given in usage.given if not given.places]
    own = {(spelled(usage.constant(g)), g.text.turn.text) for g in rest if not g.is_in_context}
    uses = Counter(constant for constant, _ in sorted(own) if constant != "null")
    least = 1 if usage.argument.options else MIN_CONSTANT_USES
    constants = {constant for constant, count in uses.most_common(MAX_CONSTANTS) if count >= least}
    for given in rest:
        is_constant = spelled(usage.constant(given)) in constants
        # What an LLM writes unasked, it also repeats. A name that recurs is still borrowed.
        is_default = is_constant and uses[spelled(usage.constant(given))] > len(own) / 2
        if given.is_in_context and not (is_default and len(own) > len(usage.given) / 4):
            given.how = "context"
        elif is_constant:
            given.how = "predicted"
