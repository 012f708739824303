"""ATIS names the same few cities throughout. How its model does on places that it never saw."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import framevec
from benchmarks.common import arguments, kept_model, percent, print_table, splits
from framevec import Example, Span


def is_city(span: Span) -> bool:
    return span.name.endswith("city_name")


def with_other_cities(example: Example, cities: Sequence[str], random: Random) -> Example:
    text, spans, copied = "", [], 0
    for span in example.slots:
        wording = random.choice(cities) if is_city(span) else example.covered(span)
        text += example.text[copied : span.start]
        spans.append(replace(span, value=wording, start=len(text), end=len(text + wording)))
        text, copied = text + wording, span.end
    return replace(example, text=text + example.text[copied:], slots=tuple(spans))


def main() -> None:
    data = arguments(__doc__).parse_args().data
    train, _, test = splits(data, "atis")
    mentioned = " ".join(example.text for example in train)
    names = {s.value for e in splits(data, "snips").train for s in e.slots if s.name == "city"}
    cities = sorted(name for name in names if name and name not in mentioned)
    model, random = kept_model("atis", train), Random(0)
    own = [example for example in test if any(map(is_city, example.slots))]
    others = [with_other_cities(example, cities, random) for example in own]
    scores = (percent(framevec.evaluate(model, each).exact_match) for each in (own, others))
    print_table(["Utterances", "With ATIS's cities", "With new ones"], [[len(own), *scores]])


if __name__ == "__main__":
    main()
