"""A bottom-up chart parser, whose rules compute a value for each phrase that they match."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from heapq import heapify, heappop, heappush
from inspect import signature
from itertools import count, product
from typing import Any, NamedTuple, TypeVar

from framevec.runtime.values.vocabulary import Language, Meanings

MAX_ITEMS = 120
"""The most readings that may end at one token. It keeps the time linear in any text."""

IMPOSSIBLE = (ArithmeticError, ValueError)
"""What words raise that have no value: "1/0", "February 30", or a date after the year 9999."""

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Context(NamedTuple):
    """What a rule may know besides its parts."""

    now: datetime
    language: Language

    @property
    def wall_clock(self) -> datetime:
        return self.now.replace(tzinfo=None, microsecond=0)


class Item(NamedTuple):
    """A reading of the tokens from `start` up to `end`. Of two readings, the cheaper is meant."""

    start: int
    end: int
    symbol: str
    value: Any
    cost: int


class _Rule(NamedTuple):
    head: str
    symbols: tuple[str, ...]
    arguments: tuple[tuple[str, int], ...]
    """The function's parameters, each with the position of its part."""
    function: Callable[..., Any]
    takes_context: bool
    cost: int


@dataclass(slots=True)
class _Node:
    """A place in the prefix tree of all patterns."""

    children: dict[str, _Node] = field(default_factory=dict)
    completed: list[_Rule] = field(default_factory=list)


_RULES: dict[str, list[_Rule]] = defaultdict(list)


def rule(head: str, *patterns: str, cost: int = 0) -> Callable[[_Function], _Function]:
    """Declare that each of the patterns is a `head`, whose value the decorated function gives.

    A pattern is a row of symbols, in which `a|b` is either and `a?` is optional. The function
    gets those parts that it names, by their symbol or by a name as in `left:whole`, and the
    `context` if it names that. It returns None where the parts do not fit.

        @rule("number", "numerator:whole over denominator:whole")
        def ratio(numerator, denominator): ...
    """

    def register(function: _Function) -> _Function:
        wanted = signature(function).parameters
        for pattern in patterns:
            for choice in product(*map(_alternatives, pattern.split())):
                names, symbols = zip(*filter(None, choice), strict=True)
                arguments = tuple((name, at) for at, name in enumerate(names) if name in wanted)
                takes_context = "context" in wanted
                _RULES[head].append(_Rule(head, symbols, arguments, function, takes_context, cost))
        return function

    return register


def same(head: str, *patterns: str, cost: int = 0) -> None:
    """Declare that each of the patterns is a `head`, with the value of its part named `it`."""
    rule(head, *patterns, cost=cost)(lambda it=True: it)


def _alternatives(element: str) -> list[tuple[str, str] | None]:
    name, _, symbols = element.rstrip("?").rpartition(":")
    present = [(name or symbol, symbol) for symbol in symbols.split("|")]
    return [*present, None] if element.endswith("?") else [*present]


@cache
def _grammar(goals: frozenset[str]) -> tuple[_Node, set[str]]:
    """The prefix tree of the rules that can lead to the goals, and the symbols in them."""
    root, symbols, waiting = _Node(), set(goals), sorted(goals)
    while waiting:
        for found in _RULES.get(waiting.pop(), ()):
            node = root
            for symbol in found.symbols:
                node = node.children.setdefault(symbol, _Node())
                if symbol not in symbols:
                    symbols.add(symbol)
                    waiting.append(symbol)
            node.completed.append(found)
    return root, symbols


def parse(
    phrases: Iterable[tuple[int, int, Meanings]], goals: frozenset[str], context: Context
) -> Iterator[Item]:
    """Every reading of a run of tagged phrases as one of the goal symbols.

    The text is read from left to right. Readings that end at one token are taken cheapest
    first, so each value is kept at its lowest cost (Knuth's generalisation of Dijkstra).
    """
    root, symbols = _grammar(goals)
    order = count()
    agendas = defaultdict(list)
    for start, end, meanings in phrases:
        for symbol, value in meanings.items():
            if symbol in symbols:
                agendas[end].append((0, next(order), start, symbol, value))

    # The patterns that are matched up to a token: their node, start, cost and parts so far.
    partial: dict[int, list[tuple[_Node, int, int, tuple[Any, ...]]]] = {}
    for end, agenda in sorted(agendas.items()):
        heapify(agenda)
        seen: set[tuple[int, str, Any]] = set()
        continued = partial[end] = [(root, end, 0, ())]
        while agenda and len(seen) < MAX_ITEMS:
            cost, _, start, symbol, value = heappop(agenda)
            if (key := (start, symbol, value)) in seen:
                continue
            seen.add(key)
            if symbol in goals:
                yield Item(start, end, symbol, value, cost)
            for before, first, spent, parts in partial.get(start) or [(root, start, 0, ())]:
                if (node := before.children.get(symbol)) is None:
                    continue
                parts, spent = (*parts, value), spent + cost
                if node.children:
                    continued.append((node, first, spent, parts))
                for found in node.completed:
                    if (result := _apply(found, parts, context)) is not None:
                        heappush(
                            agenda, (spent + found.cost, next(order), first, found.head, result)
                        )


def _apply(found: _Rule, parts: tuple[Any, ...], context: Context) -> Any:
    arguments = {name: parts[at] for name, at in found.arguments}
    if found.takes_context:
        arguments["context"] = context
    try:
        return found.function(**arguments)
    except IMPOSSIBLE:
        return None
