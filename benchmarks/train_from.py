"""`train --from` beside a full training after 5% more examples: time, score, changed answers."""

import statistics
import time
from collections.abc import Sequence
from pathlib import Path

import framevec
import framevec.learn.warm_start  # So that neither training is charged for importing torch.
from benchmarks.common import arguments, distinct, divided, print_table, splits
from framevec import Example, Model

SETS = ["snips", "massive-en", "banking77"]
MORE = 0.05


def measured(model: Model, earlier: Model, test: Sequence[Example]) -> tuple[float, float]:
    """The percentages of texts that are handled right, and that get another answer than before."""
    now, before = (framevec.evaluate(each, test).outcomes for each in (model, earlier))
    changed = (one.answer != other.answer for one, other in zip(now, before, strict=True))
    return 100 * statistics.fmean(o.right for o in now), 100 * statistics.fmean(changed)


def compared(data: Path, name: str, size: int, split: str) -> list[float]:
    """CPU seconds, right and changed answers: each for a full training, then for going on."""
    parts = splits(data, name)
    examples = divided(distinct(parts.train), round(size * (1 + MORE)))[0]
    earlier, runs = framevec.train(examples[:size]), []
    for start in (None, earlier):
        started = time.process_time()
        model = framevec.train(examples, start_from=start)
        seconds = time.process_time() - started
        runs.append((seconds, *measured(model, earlier, getattr(parts, split))))
    return [figure for pair in zip(*runs, strict=True) for figure in pair]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--examples", type=int, default=500, help="of the earlier model")
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    options = parser.parse_args()
    rows = {
        name: compared(options.data, name, options.examples, options.split) for name in options.sets
    }
    rows["Mean"] = [*map(statistics.fmean, zip(*rows.values(), strict=True))]
    print_table(
        ["Data", "CPU seconds, full / from", "Right, %", "Changed answers, %"],
        (
            [name, *(f"{row[at]:.1f} / {row[at + 1]:.1f}" for at in (0, 2, 4))]
            for name, row in rows.items()
        ),
    )


if __name__ == "__main__":
    main()
