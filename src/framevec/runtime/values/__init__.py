"""Reading numbers, money, dates, times and durations from text.

`vocabulary` tags a text's words with symbols from a language's file. `chart` combines them
by rules that all languages share, which are in `numbers`, `money`, `durations`, `dates`,
`relative`, `sections`, `times` and `ranges`. `resolving` reads one span, and `finding`
searches a sentence.
"""

from framevec.data.typed_values import DUCKLING_DIMENSIONS
from framevec.runtime.values.duckling_entities import duckling
from framevec.runtime.values.finding import Mention, find
from framevec.runtime.values.identification import language_of
from framevec.runtime.values.inference import slot_types
from framevec.runtime.values.now import checked_now
from framevec.runtime.values.resolving import resolve
from framevec.runtime.values.vocabulary import LANGUAGES, supports

__all__ = [
    "DUCKLING_DIMENSIONS",
    "LANGUAGES",
    "Mention",
    "checked_now",
    "duckling",
    "find",
    "language_of",
    "resolve",
    "slot_types",
    "supports",
]
