"""ATIS names the same few cities throughout. How its model does on places that it never saw."""

from collections.abc import Sequence
from random import Random

import framevec
from benchmarks.common import arguments, cities_not_in, kept_model, percent, print_table, splits
from framevec import Example, Span
from framevec.learn.augment.values import reworded


def is_city(span: Span) -> bool:
    return span.name.endswith("city_name")


def with_other_cities(example: Example, cities: Sequence[str], random: Random) -> Example:
    surfaces = [random.choice(cities) if is_city(s) else example.covered(s) for s in example.slots]
    return reworded(example, surfaces)


def main() -> None:
    data = arguments(__doc__).parse_args().data
    train, _, test = splits(data, "atis")
    cities = sorted(cities_not_in(train, data))
    model, random = kept_model("atis", train), Random(0)
    own = [example for example in test if any(map(is_city, example.slots))]
    others = [with_other_cities(example, cities, random) for example in own]
    scores = (percent(framevec.evaluate(model, each).exact_match) for each in (own, others))
    print_table(["Utterances", "With ATIS's cities", "With new ones"], [[len(own), *scores]])


if __name__ == "__main__":
    main()
