"""What to train and how, checked before any work starts."""

from dataclasses import dataclass, field
from numbers import Integral
from os import PathLike
from typing import Annotated, Any, Literal, TypedDict, Unpack, get_args

from framevec._util.errors import unknown_name
from framevec._util.parallel import usable_cores
from framevec.data import DataError

AnyPath = str | PathLike[str]
StaticMethod = Literal["lsa", "word2vec", "glove", "fasttext"]
Method = Literal[StaticMethod, "elmo", "bert"]
Smoothing = Literal["kneser-ney", "counts"]

CONTEXTUAL = ("elmo", "bert")
SCRATCH = "scratch"
"""The base of a BERT that starts from random weights."""


# What a window, an epoch and a rate are depends on the method, and so do their defaults.
DEFAULTS: dict[str, dict[str, float]] = {
    "lsa": {"epochs": 7},
    "word2vec": {"window": 5, "epochs": 5, "rate": 0.05, "negative": 5, "sample": 1e-4},
    "fasttext": {"window": 5, "epochs": 5, "rate": 0.05, "negative": 5, "sample": 1e-4},
    "glove": {"window": 10, "epochs": 15, "rate": 0.15, "x_max": 10.0},
    # Zero leaves the choice to the trainer, which knows the size of the text and of the network.
    "elmo": {"dim": 256, "epochs": 0, "rate": 0.003},
    "bert": {"dim": 256, "epochs": 0, "rate": 0},
}
CBOW_RATE = 0.075

ANALOGY_WORDS = 30_000
"""How many of the commonest words an analogy test uses, by the custom that word2vec set."""


class Options(TypedDict, total=False):
    """The numbers that a user may set, each with its lowest and highest value.

    One that is left out or None takes the method's default. `docs/words.md` explains them.
    """

    dim: Annotated[int | None, 1, 2048]
    window: Annotated[int | None, 1, 250]
    negative: Annotated[int | None, 1, 100]
    epochs: Annotated[int | None, 1, 100_000]
    min_count: Annotated[int | None, 1, 10**9]
    sample: Annotated[float | None, 0, 1]
    rate: Annotated[float | None, 1e-9, 1000]
    x_max: Annotated[float | None, 1e-3, 10**9]
    threads: Annotated[int | None, 1, 1024]
    seed: Annotated[int | None, 0, 2**64 - 1]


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
        method: Method,
        cbow: bool = False,
        base: str | None = None,
        next_sentence: bool = False,
        **options: Unpack[Options],
    ) -> "Settings":
        """A method's defaults with the given options. One that does not apply is an error."""
        if method not in DEFAULTS:
            raise unknown_name("method", method, DEFAULTS)
        defaults = DEFAULTS[method]
        given = {name: checked(name, value) for name, value in options.items() if value is not None}
        applicable = {"dim", "seed", "threads", *defaults}
        applicable |= {"base", "next_sentence"} if method == "bert" else {"min_count"}
        applicable |= {"cbow"} if "negative" in defaults else set()
        flags = {"cbow": cbow, "base": base, "next_sentence": next_sentence}
        for name in [*filter(flags.get, flags), *given]:
            if name not in applicable:
                raise DataError(f"{_flag(name)} does not apply to {method}.")
        if method == "bert" and "dim" in given and base != SCRATCH:
            raise DataError(f"A pretrained encoder has its own size. --dim needs --base {SCRATCH}.")
        chosen: dict[str, Any] = defaults | given
        if "negative" in chosen and "rate" not in given:
            # A skip-gram step sums over its window, so a wide one would overshoot.
            chosen["rate"] = CBOW_RATE if cbow else chosen["rate"] * min(1, 10 / chosen["window"])
        return cls(method, cbow=cbow, base=base, next_sentence=next_sentence, **chosen)


def checked(name: str, value: Any) -> Any:
    """The value of one of the `Options` as a plain int or float, if it is within its limits."""
    if name not in Options.__annotations__:
        raise unknown_name("option", name, Options.__annotations__)
    kind, lowest, highest = get_args(Options.__annotations__[name])
    if not lowest <= value <= highest:
        raise DataError(f"{_flag(name)} must be from {lowest:,} to {highest:,}, not {value}.")
    if issubclass(int, kind) and not isinstance(value, Integral):
        raise DataError(f"{_flag(name)} must be a whole number, not {value}.")
    return int(value) if isinstance(value, Integral) else float(value)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
