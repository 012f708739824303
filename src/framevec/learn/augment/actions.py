"""Near misses of an intent: its examples with another action, as "cancel" for "set a timer"."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from framevec.data import Example
from framevec.learn.augment.phrases import Phrases, any_of
from framevec.learn.augment.values import spliced


class OtherActions:
    """An action is a group of verbs that mean much the same, from the language's file."""

    def __init__(self, examples: Sequence[Example], phrases: Phrases, random: Random) -> None:
        self._verbs, self._random = phrases.actions, random
        self._action_of = {verb: at for at, verbs in enumerate(self._verbs) for verb in verbs}
        self._pattern = any_of([*self._action_of])
        self._used = defaultdict[str | None, Counter[int]](Counter)
        for example in examples:
            words = f"{example.text} {(example.intent or '').replace('_', ' ')}"
            self._used[example.intent].update({*map(self._action, self._pattern.findall(words))})

    def _action(self, verb: str) -> int:
        return self._action_of.get(verb.casefold(), -1)

    def __call__(self, example: Example) -> Example | None:
        """The example with an action that its intent never has, if it has the usual one, once."""
        used = self._used[example.intent]
        found = [
            match
            for match in self._pattern.finditer(example.text)
            if not any(s.start < match.end() and match.start() < s.end for s in example.slots)
        ]
        others = [verbs for action, verbs in enumerate(self._verbs) if action not in used]
        if (
            len(found) != 1
            or not others
            or 2 * used[self._action(found[0][0])] < max(used.values())
        ):
            return None
        return spliced(example, *found[0].span(), self._random.choice(self._random.choice(others)))
