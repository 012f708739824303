"""The examples of a training, and which of them sit out its first part to calibrate on."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from framevec.data import Example, Label
from framevec.runtime.values import language_of

HELD_OUT_SHARE = 0.15
MAX_HELD_OUT = 400


@dataclass(frozen=True, kw_only=True)
class TrainingSet:
    examples: list[Example]
    intents: list[str | None]
    labels: list[Label]
    language: str | None
    early: list[Example]
    """Those that training starts with. Here n repeats are cut to the square root of n."""
    held_out: list[Example]
    """Those that join after calibration."""
    dev: list[Example]
    """Those that are only calibrated on. If there are any, none are held out."""

    @classmethod
    def of(
        cls, examples: list[Example], random: Random, dev: Sequence[Example] = ()
    ) -> TrainingSet:
        intents = sorted({example.intent for example in examples if example.intent is not None})
        repeats: dict[object, list[Example]] = {}
        for example in examples:
            repeats.setdefault((example.text, example.intent, example.slots), []).append(example)
        thinned = [e for same in repeats.values() for e in same[: round(len(same) ** 0.5)]]
        early, held_out = (thinned, []) if dev else hold_out(thinned, random)
        return cls(
            examples=examples,
            intents=[*intents] or [None],
            labels=sorted({span.label for example in examples for span in example.slots}),
            language=language_of(examples),
            early=early,
            held_out=held_out,
            dev=list(dev),
        )


def hold_out(examples: Sequence[Example], random: Random) -> tuple[list[Example], list[Example]]:
    """A stratified split. Repeats of a text stay together, and no intent is left bare."""
    distinct = list({example.text: example for example in examples}.values())
    sizes = Counter(example.intent for example in distinct)
    share = min(HELD_OUT_SHARE, MAX_HELD_OUT / len(distinct))
    room = {
        intent: int(size * share + random.random()) * (size > 2) for intent, size in sizes.items()
    }
    held = set()
    for example in random.sample(distinct, len(distinct)):
        if room[example.intent]:
            room[example.intent] -= 1
            held.add(example.text)
    return [e for e in examples if e.text not in held], [e for e in examples if e.text in held]
