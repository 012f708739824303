"""Telling a true frame from near misses, and re-ranking the pooled 5-best of two parsers."""

from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

from benchmarks.accuracy import run_name
from benchmarks.common import Splits, arguments, kept_model, percent, print_table, splits
from framevec import Example, Frame, Model
from framevec.data import Dictionary
from framevec.learn.augment.values import NEAR_MISSES, Augmenter
from framevec.learn.config import Hyperparameters
from framevec.tasks.evaluation.metrics import share

LabelErrorDetector = Callable[[str, list[Frame]], list[float]]
PRIOR_FLOOR = 0.01


def by_rerank(model: Model) -> LabelErrorDetector:
    def judge(text: str, frames: list[Frame]) -> list[float]:
        ranking = sorted(model.rerank(text, frames), key=lambda ranked: ranked.index)
        return [ranked.score for ranked in ranking]

    return judge


def by_cosine(model: Model) -> LabelErrorDetector:
    return lambda text, frames: [model.encode(text) @ model.encode(frame) for frame in frames]


def near_misses(judge: LabelErrorDetector, train: list[Example], test: list[Example]) -> list[str]:
    augmenter = Augmenter(train, Dictionary(), Random(0), Hyperparameters())
    intents = {example.intent for example in train}
    labels = {span.label for example in train for span in example.slots}
    wins, trials = Counter[str](), Counter[str]()
    for example in test:
        if example.intent in intents and labels.issuperset(example.frame.pattern):
            for kind in NEAR_MISSES:
                if miss := augmenter.near_miss(example.frame, kind):
                    true, false = judge(example.text, [example.frame, miss])
                    wins[kind] += bool(true > false)
                    trials[kind] += 1
    return [percent(wins[kind] / trials[kind]) for kind in NEAR_MISSES]


def pooled(first: Model, second: Model, test: list[Example]) -> Iterator[float | None]:
    """Exact match of each parser, then of the first one's re-ranking of both lists."""
    rights = []
    for example in test:
        ours, theirs = (model.nbest(example.text, 5) for model in (first, second))
        frames = list(dict.fromkeys(ranked.frame for ranked in ours + theirs))
        intent_scores = {ranked.frame: ranked.score for ranked in theirs}
        priors = [intent_scores.get(frame, 0.0) + PRIOR_FLOOR for frame in frames]
        chosen = first.rerank(example.text, frames, priors)
        rights.append([ranking[0].frame == example.frame for ranking in (ours, theirs, chosen)])
    return map(share, zip(*rights, strict=True))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--split", default="test", choices=Splits._fields)
    options = parser.parse_args()
    misses, pools = [], []
    for name in ("atis", "snips"):
        data = splits(options.data, name)
        train, test = data.train, getattr(data, options.split)
        default = kept_model(name, train)
        paper = kept_model(f"{name}-lstm-lstm", train, recipe="paper", text_reader="lstm")
        for label, judge in [
            ("`rerank`", by_rerank(default)),
            ("cosine", by_cosine(default)),
            ("paper recipe, lstm:lstm", by_cosine(paper)),
        ]:
            misses.append([name, label, *near_misses(judge, train, test)])
        second = kept_model(run_name(name, seed=1), train, seed=1)
        pools.append([name, *map(percent, pooled(default, second, test))])
    print_table(["Data", "Judge", *NEAR_MISSES], misses)
    print_table(["Data", "Seed 0", "Seed 1", "Both, re-ranked"], pools)


if __name__ == "__main__":
    main()
