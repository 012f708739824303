"""On dev sets: the calibration of `frame_confidence`, and what each term of the score is worth."""

from statistics import mean

import framevec
from benchmarks.common import arguments, kept_model, percent, print_table, small_bot, splits

TERMS = "known", "slot_set", "adjacency"


def main() -> None:
    data, rows, columns = arguments(__doc__).parse_args().data, [], []
    bots = {f"{name}, 500": small_bot(data, name)[:2] for name in ("snips", "atis", "hwu64")}
    for name in ("atis", "snips"):
        train, dev, _ = splits(data, name)
        bots[name] = kept_model(name, train), dev
    for name, (model, dev) in bots.items():
        scores, scorer = framevec.evaluate(model, dev), model.pipeline.analyzer.scorer
        fitted, figures = scorer.weights, [scores.exact_match]
        for dropped in [*([term] for term in TERMS), TERMS]:
            scorer.weights = fitted._replace(**dict.fromkeys(dropped, 0.0))
            figures.append(framevec.evaluate(model, dev).exact_match)
        columns.append(figures)
        rows.append([name, f"{scores.frame_calibration_error:.3f}", *map(percent, figures)])
    rows.append(["Mean", "", *(percent(mean(each)) for each in zip(*columns, strict=True))])
    without = (f"Without `{term}`" for term in TERMS)
    print_table(["Data", "Calibration error", "Exact match", *without, "The tagger alone"], rows)


if __name__ == "__main__":
    main()
