"""A lookup table of 1,000 cities that no example mentions, added to the demo bot."""

from dataclasses import replace
from importlib.resources import files
from random import Random

import framevec
from benchmarks.common import arguments, cities_not_in, kept_model, percent, print_table
from framevec.data import Dictionary
from framevec.tasks.evaluation.metrics import share

CITIES = 1000
CARRIERS = [
    "I would like to fly to {} on Friday",
    "are there any hotels in {}",
    "what is the forecast for {}",
    "my flight leaves from {} tomorrow",
    "I need a car in {} next week",
    "get me to {} please",
    "is {} rainy today",
]
ORDINARY = {
    "Nice": ["that would be nice", "find me a nice hotel", "is the weather nice today"],
    "Reading": ["I was reading your baggage rules", "thanks for reading this"],
    "Bath": ["I want a room with a bath", "does the hotel have a bath"],
    "Split": ["can we split the booking", "split my luggage into two bags"],
    "Mobile": ["call me on my mobile", "can I use a mobile boarding pass"],
    "Sale": ["are any flights on sale", "is there a sale on hotels"],
    "Hope": ["I hope my flight is on time", "hope to see you soon"],
    "Deal": ["what is the best deal on a rental car", "ok it's a deal"],
    "Surprise": ["book a surprise trip for my wife"],
}


def main() -> None:
    data = arguments(__doc__).parse_args().data
    bot = framevec.read(str(files("framevec") / "demo" / "travel.yml"))
    unseen = sorted(name.title() for name in cities_not_in(bot, data))
    cities = Random(0).sample(unseen, CITIES)
    table = Dictionary(lookups={"city": [*cities, *ORDINARY]})

    rows = []
    for label, dictionary in (("without", Dictionary()), ("with", table)):
        model = kept_model(f"dictionary-{label}", replace(bot, dictionary=dictionary))

        def finds(text: str, city: str, model: framevec.Model = model) -> bool:
            spans = model.parse(text).slots
            return any(s.name == "city" and s.value.lower() == city.lower() for s in spans)

        carried = ((CARRIERS[at % len(CARRIERS)].format(c), c) for at, c in enumerate(cities))
        ordinary = [(text, word) for word, texts in ORDINARY.items() for text in texts]
        mistaken = [text for text, word in ordinary if finds(text, word)]
        found = percent(share(finds(*pair) for pair in carried))
        rows.append(
            [label, f"{found}%", f"{len(mistaken)} of {len(ordinary)}", "; ".join(mistaken)]
        )
    print_table(["Table", "Cities found", "Ordinary words taken for cities", "Which"], rows)


if __name__ == "__main__":
    main()
