"""Typos, chat, negation, several requests in one message, and real traffic."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from importlib.resources import files
from pathlib import Path
from random import Random
from statistics import mean

import framevec
from benchmarks.common import arguments, kept_model, percent, print_table, small_bot, splits
from framevec import Example, Model, Parse, Span
from framevec.learn.augment.values import reworded, spliced
from framevec.runtime.intents import means_out_of_scope
from framevec.tasks.evaluation.metrics import calibration_error

SMALL_BOTS = "snips", "atis", "hwu64"

# Model-written. None of these is in the phrases that training uses.
GREETINGS = [
    *("Hello, good to be here. ", "Hey hey! ", "hi assistant, ", "Good day to you, "),
    *("Hi, hope this finds you well. ", "heyy ", "Afternoon! ", "hello friend, "),
]
THANKS = [
    *(", thanks a million", ". Thank you kindly!", " thanks heaps", ". Thanks ever so much."),
    *(", big thanks", ". Grateful for the help!", " - thanks, pal", ". thank u"),
]
NEGATIONS = [
    *(
        "I'm asking you not to {}",
        "kindly do not {}",
        "you must not {}",
        "there is no reason to {}",
    ),
    *("I'd like you not to {}", "please, never again {}", "just don't {}", "I do not intend to {}"),
    *("we should not {}", "I won't need you to {}"),
]
ORDER = re.compile("(add|book|cancel|check|find|give|list|make|play|put|rate|send|set|show|turn) ")


def places(spans: Iterable[Span]) -> list[tuple[object, ...]]:
    return sorted((span.label, span.start, span.end) for span in spans)


def is_right(parse: Parse, example: Example) -> bool:
    if means_out_of_scope(example.intent):
        return not parse.in_scope or parse.intent == "deny"
    same = (parse.intent, places(parse.slots)) == (example.intent, places(example.slots))
    return parse.in_scope and same


def accuracy(model: Model, examples: Sequence[Example]) -> float:
    return mean(map(is_right, model.parse_many(examples), examples))


def with_typo(example: Example, random: Random) -> Example:
    """One inner letter of a word is dropped, doubled or swapped with the next."""
    if not (words := [*re.finditer("[A-Za-z]{4,}", example.text)]):
        return example
    word = random.choice(words)
    at = random.randrange(word.start() + 1, word.end() - 1)
    one, other = example.text[at], example.text[at + 1]
    return spliced(example, at, at + 2, random.choice([other, 2 * one + other, other + one]))


def with_chat(example: Example, random: Random) -> Example:
    own = [example.covered(span) for span in example.slots]
    return reworded(example, own, random.choice(GREETINGS), random.choice(THANKS))


def hard_messages(folder: Path) -> None:
    rows = []
    for name in ("shop", "home", "demo"):
        data = files("framevec") / "demo/travel.yml" if name == "demo" else folder / f"{name}.yml"
        model = kept_model(name, framevec.read(str(data)))
        for line in (folder / f"{name}.jsonl").read_text("utf-8").splitlines():
            record = json.loads(line)
            spans = tuple(Span(**span) for span in record["slots"])
            parse = model.parse(record["text"])
            rows.append((is_right(parse, Example(parse.text, record["intent"], spans)), parse))
    sure = mean(not right and parse.frame_confidence >= 0.9 for right, parse in rows)
    row = [len(rows), percent(mean(right for right, _ in rows)), percent(sure)]
    print_table(["Messages", "Right", "Wrong, at 0.9 or more"], [row])


def small_bots(data: Path) -> None:
    rows = []
    for name in SMALL_BOTS:
        model, _, test = small_bot(data, name)
        changes: list[Callable[[Example, Random], Example]] = [with_typo, with_chat]
        random = Random(0)
        changed = [[change(example, random) for example in test] for change in changes]
        orders = [example.text for example in test if ORDER.match(example.text)]
        negated = [NEGATIONS[at % len(NEGATIONS)].format(text) for at, text in enumerate(orders)]
        refused = mean(not parse.in_scope for parse in model.parse_many(negated))
        rows.append(
            [name, *(percent(accuracy(model, e)) for e in (test, *changed)), percent(refused)]
        )
    print_table(["500 examples of", "Clean", "A typo", "In chat", "Negated, not accepted"], rows)


def several_requests(data: Path) -> None:
    rows = []
    for name in ("atis", "snips"):
        train, _, test = splits(data, name)
        model = kept_model(name, train)
        mixed = framevec.read(data / "mix" / f"Mix{name.upper()}_clean" / "test.txt").flattened()
        right = []
        for example, parse in zip(mixed, model.parse_many(mixed), strict=True):
            intents = {part for each in parse.requests for part in str(each.intent).split("#")}
            spans = places(span for each in parse.requests for span in each.slots)
            right.append(
                (intents, spans) == ({*str(example.intent).split("#")}, places(example.slots))
            )
        plain = [*model.parse_many(test)]
        misread = mean(len(p.requests) > 1 for p in plain), mean(p.negated for p in plain)
        rows.append([name, percent(mean(right)), *map(percent, misread)])
    print_table(["Trained on", "Mixed: all right", "Plain: split", "Plain: negated"], rows)


def traffic(data: Path) -> None:
    train, test = (framevec.read(data / f"hint3/sofmattress_{x}.csv") for x in ("train", "test"))
    examples = test.flattened()
    pairs = [*zip(examples, kept_model("hint3", train).parse_many(examples), strict=True)]
    right = [parse.intent == example.intent for example, parse in pairs]
    inside = [parse.intent == e.intent for e, parse in pairs if e.intent in train.intents]
    error = calibration_error([parse.confidence for _, parse in pairs], right)
    print_table(
        ["In-scope accuracy", "Calibration error"], [[percent(mean(inside)), f"{error:.3f}"]]
    )


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--messages", type=Path, help="the folder of shop, home and demo messages")
    given = parser.parse_args()
    if given.messages:
        hard_messages(given.messages)
    for measure in (small_bots, traffic, several_requests):
        measure(given.data)


if __name__ == "__main__":
    main()
