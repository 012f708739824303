"""Near misses of an intent: its examples with another action, as "cancel" for "set a timer"."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from framevec.data import Example
from framevec.learn.augment.drafts import Sample, draft_of
from framevec.learn.augment.phrases import Phrases, any_of, as_words
from framevec.learn.augment.values import spliced


class OtherActions:
    """An action is a group of verbs that mean much the same, from the language's file."""

    def __init__(self, examples: Sequence[Example], phrases: Phrases, random: Random) -> None:
        self._verbs, self._random = phrases.actions, random
        action_of = {verb: at for at, verbs in enumerate(self._verbs) for verb in verbs}
        pattern = any_of([*action_of])
        found = defaultdict[str, list[tuple[Example, int, int, int]]](list)
        self._used = defaultdict[str, Counter[int]](Counter)
        for example in [*examples, *_names(examples, phrases)]:
            verbs = [
                (*m.span(), action_of.get(m[0].lower(), -1)) for m in pattern.finditer(example.text)
            ]
            self._used[example.intent or ""].update({action for *_, action in verbs})
            if len(verbs) == 1 and not any(s.start <= verbs[0][0] < s.end for s in example.slots):
                found[example.intent or ""].append((example, *verbs[0]))
        self._sources = [
            usual
            for intent, own in found.items()
            if intent
            and len(self._used[intent]) < len(self._verbs)
            and (
                usual := [
                    each for each in own if each[3] == self._used[intent].most_common(1)[0][0]
                ]
            )
        ]
        """For each intent, the examples that have its usual action once, and where."""

    def samples(self) -> Iterator[Sample]:
        """An example with an action that its intent never has, and at times one with a synonym."""
        if not self._sources:
            return
        example, start, end, own = self._random.choice(self._random.choice(self._sources))
        used = self._used[example.intent or ""]
        other = self._random.choice([at for at in range(len(self._verbs)) if at not in used])

        def with_action(action: int, intent: str | None) -> Sample:
            verb = self._random.choice(self._verbs[action])
            return Sample.of(draft_of(spliced(example, start, end, verb)), intent, None)

        yield with_action(other, None)._replace(wrong_intent=example.intent)
        if self._random.random() < 0.3:
            yield with_action(own, example.intent)


def _names(examples: Sequence[Example], phrases: Phrases) -> Iterator[Example]:
    """Each intent's name as a few orders, such as "set my timer" for `set_timer`."""
    for intent in sorted({example.intent for example in examples if example.intent}):
        verb, _, rest = as_words(intent).lower().partition(" ")
        for determiner in phrases.determiners if rest else ():
            yield Example(" ".join([verb, *determiner.split(), rest]), intent)
