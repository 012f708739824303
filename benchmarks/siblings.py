"""How many texts of hidden intents are accepted, where each has a sibling among the known ones."""

from collections import Counter
from pathlib import Path
from random import Random

import numpy as np

import framevec
from benchmarks.common import arguments, distinct, few_of_each, kept_model, percent, print_table
from framevec import Example

EXAMPLES_AN_INTENT = 15
KEPT = 0.95


def with_hidden_intents(data: Path, name: str, dev: bool) -> tuple[list[Example], ...]:
    """Examples to train on, and unseen texts of the known intents and of the hidden ones.

    A fifth of the intents is hidden. Each shares a word of its name with one that stays.
    """
    files = sorted((data / name).glob("t[re]*"), reverse=True)
    train, test = (distinct(framevec.read(file).flattened()) for file in files)
    train = [Example(example.text, example.intent, example.slots) for example in train]
    intents = sorted({example.intent or "" for example in train})
    words, hidden = Counter(word for intent in intents for word in {*intent.split("_")}), set()
    for intent in Random(0).sample(intents, len(intents)):
        if len(hidden) < len(intents) // 5 and any(words[w] > 1 for w in intent.split("_")):
            hidden.add(intent)
            words.subtract({*intent.split("_")})
    chosen = [e for e in few_of_each(train, EXAMPLES_AN_INTENT) if e.intent not in hidden]
    if dev:
        test = Random(0).sample(sorted({*train} - {*chosen}, key=lambda e: e.text), 1500)
    return chosen, *([e for e in test if (e.intent in hidden) == side] for side in (False, True))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--dev", action="store_true", help="score unused training texts")
    given, rows = parser.parse_args(), []
    for name in ("hwu64", "banking77"):
        train, *sides = with_hidden_intents(given.data, name, given.dev)
        model = kept_model(f"{name}-siblings", train)
        known, hidden = ([*model.parse_many(e.text for e in side)] for side in sides)
        floor = np.quantile([parse.familiarity for parse in known], 1 - KEPT)
        shares = (np.mean([parse.in_scope for parse in parses]) for parses in (known, hidden))
        at_floor = np.mean([parse.familiarity >= floor for parse in hidden])
        rows.append([name, *map(percent, shares), percent(at_floor)])
    print_table(["Data", "Known, kept", "Hidden, accepted", "The same, with 95% kept"], rows)


if __name__ == "__main__":
    main()
