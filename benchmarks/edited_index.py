"""What an index finds after its model was edited, against an index that is made anew.

python -m benchmarks.edited_index DATA [--model MODEL]
"""

import tempfile
import time
from pathlib import Path
from random import Random

import framevec
from benchmarks.common import arguments, few_of_each, kept_model, percent, print_table, splits
from framevec import Frame

LINES, QUERIES, HITS = 3000, 40, 10
NEW_INTENTS = "pto_balance", "tire_pressure", "pin_change"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--model", type=Path, help="By default, one from 500 MASSIVE examples.")
    given = parser.parse_args()
    random, massive = Random(0), splits(given.data, "massive-en")
    foreign = [e for e in splits(given.data, "clinc150").train if e.intent in NEW_INTENTS]
    texts = [e.text for e in random.sample(massive.train, LINES - len(foreign)) + foreign]
    with tempfile.TemporaryDirectory() as temporary:
        folder, rows = Path(temporary), []
        (log := folder / "log.txt").write_text("\n".join(texts), "utf-8")
        if not (path := given.model):
            trained = kept_model("massive-500", random.sample(massive.train, 500))
            trained.save(path := folder / "model")
        framevec.index(framevec.load(path), log, folder / "before")
        for name, edit in {
            "threshold": lambda model: setattr(model, "threshold", model.threshold + 0.1),
            "add": lambda model: model.add(few_of_each(foreign, 5)),
            "remove": lambda model: model.remove(intents=model.intents[::10]),
        }.items():
            edit(model := framevec.load(path))
            framevec.index(model, log, folder / name)
            old, new = (framevec.open_index(folder / each, model) for each in ("before", name))
            by_text = [e.text for e in Random(1).sample(massive.dev, QUERIES)]
            recalls, started = [], time.process_time()
            for queries in by_text, [Frame(intent) for intent in model.intents]:
                found = [
                    {hit.text for hit in old.search(query, HITS)}
                    & {hit.text for hit in new.search(query, HITS)}
                    for query in queries
                ]
                recalls.append(percent(sum(map(len, found)) / (HITS * len(queries))))
            each = (time.process_time() - started) / (QUERIES + len(model.intents))
            rows.append([name, *recalls, f"{1000 * each:.0f}"])
    print_table(["Edit", "Recall at 10, texts", "Frames", "CPU ms a search"], rows)


if __name__ == "__main__":
    main()
