"""What to train and how, checked before any work starts."""

from dataclasses import dataclass, field
from enum import StrEnum
from numbers import Integral
from typing import Any

from framevec._util.errors import unknown_name
from framevec._util.parallel import usable_cores
from framevec.data import DataError


class Method(StrEnum):
    LSA = "lsa"
    WORD2VEC = "word2vec"
    GLOVE = "glove"
    FASTTEXT = "fasttext"
    ELMO = "elmo"
    BERT = "bert"


CONTEXTUAL = (Method.ELMO, Method.BERT)
SCRATCH = "scratch"
"""The base of a BERT that starts from random weights."""


# What a window, an epoch and a rate are depends on the method, and so do their defaults.
DEFAULTS: dict[Method, dict[str, float]] = {
    Method.LSA: {"epochs": 7},
    Method.WORD2VEC: {"window": 5, "epochs": 5, "rate": 0.05, "negative": 5, "sample": 1e-4},
    Method.FASTTEXT: {"window": 5, "epochs": 5, "rate": 0.05, "negative": 5, "sample": 1e-4},
    Method.GLOVE: {"window": 10, "epochs": 15, "rate": 0.15, "x_max": 10.0},
    # Zero leaves the choice to the trainer, which knows the size of the text and of the network.
    Method.ELMO: {"dim": 256, "epochs": 0, "rate": 0.003},
    Method.BERT: {"dim": 256, "epochs": 0, "rate": 0},
}
CBOW_RATE = 0.075

LIMITS: dict[str, tuple[float, float]] = {
    "dim": (1, 2048),
    "window": (1, 250),
    "negative": (1, 100),
    "epochs": (1, 100_000),
    "min_count": (1, 10**9),
    "sample": (0, 1),
    "rate": (1e-9, 1000),
    "x_max": (1e-3, 10**9),
    "threads": (1, 1024),
    "seed": (0, 2**64 - 1),
}

ANALOGY_WORDS = 30_000
"""How many of the commonest words an analogy test uses, by the custom that word2vec set."""


@dataclass(frozen=True)
class Settings:
    """The settings of one run. `for_method` fills in and checks them."""

    method: Method
    dim: int = 100
    min_count: int = 5
    seed: int = 0
    threads: int = field(default_factory=usable_cores)
    cbow: bool = False
    base: str | None = None
    next_sentence: bool = False
    # A method leaves at zero those that it has no use for.
    epochs: int = 0
    window: int = 0
    negative: int = 0
    sample: float = 0.0
    rate: float = 0.0
    x_max: float = 0.0

    @classmethod
    def for_method(
        cls,
        method: str,
        cbow: bool = False,
        base: str | None = None,
        next_sentence: bool = False,
        **options: float | None,
    ) -> "Settings":
        """An option that is left out or None takes the method's default."""
        if method not in DEFAULTS:
            raise unknown_name("method", method, map(str, Method))
        defaults = DEFAULTS[Method(method)]
        given = {name: value for name, value in options.items() if value is not None}
        misplaced = {
            "--cbow": cbow and "negative" not in defaults,
            "--base": base and method != Method.BERT,
            "--next-sentence": next_sentence and method != Method.BERT,
            "--min-count": "min_count" in given and method == Method.BERT,
        }
        if flags := [flag for flag, wrong in misplaced.items() if wrong]:
            raise DataError(f"{flags[0]} does not apply to {method}.")
        if method == Method.BERT and "dim" in given and base != SCRATCH:
            raise DataError(f"A pretrained encoder has its own size. --dim needs --base {SCRATCH}.")
        for name, value in given.items():
            if name not in LIMITS:
                raise unknown_name("option", name, LIMITS)
            if name not in {"dim", "min_count", "seed", "threads", *defaults}:
                raise DataError(f"{_flag(name)} does not apply to {method}.")
            check_limits(name, value)
            if isinstance(getattr(cls, name, 0), int) and not isinstance(value, Integral):
                raise DataError(f"{_flag(name)} must be a whole number, not {value}.")
            given[name] = int(value) if isinstance(value, Integral) else float(value)
        chosen: dict[str, Any] = defaults | given
        if "negative" in chosen and "rate" not in given:
            # A skip-gram step sums over its window, so a wide one would overshoot.
            chosen["rate"] = CBOW_RATE if cbow else chosen["rate"] * min(1, 10 / chosen["window"])
        return cls(Method(method), cbow=cbow, base=base, next_sentence=next_sentence, **chosen)


def check_limits(name: str, value: float) -> None:
    lowest, highest = LIMITS[name]
    if not lowest <= value <= highest:
        raise DataError(f"{_flag(name)} must be from {lowest:,} to {highest:,}, not {value}.")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
