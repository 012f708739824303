"""What `compact` loses and gains on ATIS and SNIPS, beside sentence-transformers' MiniLM."""

import statistics

from sentence_transformers import SentenceTransformer

import framevec
from benchmarks.common import (
    RUNS,
    arguments,
    distinct,
    kept_model,
    median_ms,
    percent,
    print_table,
    seconds,
    splits,
)
from framevec import Model
from framevec.learn.encoder_names import SHORT_NAMES

ROUNDS, SENTENCES = 3, 4000


def kept_compact(name: str, teacher: Model) -> Model:
    path = RUNS / f"{name}-compact"
    if not (path / "framevec.json").exists():
        print(f"{name}: compact took {seconds(lambda: framevec.compact(teacher).save(path)):.0f} s")
    return framevec.load(path)


def rates(small: Model, texts: list[str]) -> list[str]:
    peer = SentenceTransformer(SHORT_NAMES["english"], device="cpu")
    bulk = [lambda: list(small.parse_many(texts)), lambda: peer.encode(texts)]
    rounds = [[len(texts) / seconds(work) for work in bulk] for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    single = median_ms(small.parse, texts[:500])
    return [f"{single:.2f} ms", f"{ours:,.0f}/s", f"{theirs:,.0f}/s", f"{ours / theirs:.1f}x"]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="+", default=["atis", "snips"])
    parser.add_argument("--untimed", action="store_true", help="leave out the speeds")
    options = parser.parse_args()
    scores, speeds = [], []
    for name in options.sets:
        train, _, test = splits(options.data, name)
        teacher = kept_model(name, train)
        small = kept_compact(name, teacher)
        both = [framevec.evaluate(model, test) for model in (teacher, small)]
        scores.append([name, *(percent(e.intent_accuracy, e.slot_f1, e.exact_match) for e in both)])
        if not options.untimed:
            speeds.append([name, *rates(small, [e.text for e in distinct(train)][:SENTENCES])])
    print_table(["Data", "Model", "Compact model"], scores)
    print_table(["Data", "One sentence", "In bulk", "sentence-transformers", "Ratio"], speeds)


if __name__ == "__main__":
    main()
