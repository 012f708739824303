"""Near misses of an intent: its examples with another action, as "cancel" for "set a timer"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from framevec.data import Example
from framevec.data.text import find_units, fold
from framevec.learn.augment.drafts import Sample, draft_of
from framevec.learn.augment.phrases import Phrases, any_of, as_words
from framevec.learn.augment.values import spliced


class OtherActions:
    """For intents that are named by an action and its object, as `set_timer` is.

    An action is a group of verbs that mean much the same, from the language's file. It is out of
    scope for an object if no intent has both.
    """

    def __init__(self, examples: Sequence[Example], phrases: Phrases, random: Random) -> None:
        self._phrases, self._random = phrases, random
        self._verb = any_of([verb for verbs in phrases.actions for verb in verbs])
        by_intent = defaultdict[str, list[Example]](list)
        for example in examples:
            by_intent[example.intent or ""].append(example)
        said = {n: " ".join([as_words(n), *(e.text for e in own)]) for n, own in by_intent.items()}
        words = {name: _stems(text) for name, text in said.items()}
        actions = {name: self._actions_in(text) for name, text in said.items()}
        self._sources: list[tuple[list[Example], tuple[str, ...], list[tuple[str, ...]]]] = []
        """For each such intent: orders with one verb, its own action, and those out of scope."""
        for name, own in by_intent.items():
            thing = self._verb.sub("", fold(as_words(name))).strip()
            if len(named := self._actions_in(as_words(name))) != 1 or not thing:
                continue
            taken = {a for other in said if _stems(thing) & words[other] for a in actions[other]}
            orders = [Example(f"{named[0][0]} {d} {thing}", name) for d in phrases.determiners]
            orders += [
                e for e in own if _stems(thing) & _stems(e.text) and self._is_order(e, named)
            ]
            if free := [action for action in phrases.actions if action not in taken]:
                self._sources.append((orders, named[0], free))

    def _actions_in(self, text: str) -> list[tuple[str, ...]]:
        found = {verb.lower() for verb in self._verb.findall(text)}
        return [action for action in self._phrases.actions if not found.isdisjoint(action)]

    def _is_order(self, example: Example, actions: list[tuple[str, ...]]) -> bool:
        verbs = [*self._verb.finditer(example.text)]
        in_slot = any(s.start < v.end() and v.start() < s.end for s in example.slots for v in verbs)
        return len(verbs) == 1 and not in_slot and self._actions_in(example.text) == actions

    def samples(self) -> Iterator[Sample]:
        """An order with an action that is out of scope, and at times one with a synonym."""
        if self._sources:
            orders, own, free = self._random.choice(self._sources)
            order = self._random.choice(orders)
            yield self._with(order, self._random.choice(free))._replace(is_out_of_scope=True)
            if self._random.random() < 0.4:
                yield self._with(order, own)

    def _with(self, order: Example, action: tuple[str, ...]) -> Sample:
        [verb, *_] = self._verb.finditer(order.text)
        changed = spliced(order, *verb.span(), self._random.choice(action))
        return Sample.of(draft_of(changed), order.intent, None)


def _stems(text: str) -> set[str]:
    text = fold(text)
    return {text[start:end].removesuffix("s") for start, end in find_units(text)}
