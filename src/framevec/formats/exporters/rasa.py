"""Rasa 3 YAML: a block for each intent, then the synonyms, lookups and regexes."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from framevec.data import Dataset, Dictionary, Example
from framevec.formats.exporters.losses import CannotHold, Losses
from framevec.formats.syntax.inline import mark

SUFFIXES = (".yml", ".yaml")

_NEEDS_ESCAPE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_PLAIN_NAME = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)[^\W\d][\w/.+-]*")


def spell(example: Example) -> str:
    """The text with its marks, to follow `- ` if it `fits_a_line`, and otherwise `- text: `."""
    if not example.intent:
        raise CannotHold("an example with no intent")
    if (marked := mark(example)) is None:
        raise CannotHold("brackets that would be taken for part of a mark")
    return marked


def fits_a_line(item: str) -> bool:
    return item == item.strip() and not _NEEDS_ESCAPE.search(item)


def quoted(text: str) -> str:
    """A JSON string is a YAML one too, once it escapes all that YAML forbids."""
    string = json.dumps(text, ensure_ascii=False)
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", string)


def lines(dataset: Dataset, losses: Losses) -> Iterator[str]:
    blocks: dict[tuple[str, str | None, str | None], list[str]] = defaultdict(list)
    examples = (example if mark(example) else losses.flattened(example) for example in dataset)
    for example, marked in losses.held(examples, spell):
        blocks[example.intent or "", example.language, example.split].append(marked)
    yield 'version: "3.1"\n\nnlu:'
    for (intent, language, split), items in blocks.items():
        yield from _block("intent", intent, items, language=language, split=split)
    yield from _dictionary(dataset.dictionary, losses)


def _dictionary(dictionary: Dictionary, losses: Losses) -> Iterator[str]:
    # Rasa's synonyms hold for every slot, so a wording can have only one value.
    values: dict[str, str] = {}
    for table in dictionary.synonyms.values():
        for surface, value in table.items():
            if values.setdefault(surface, value) != value:
                losses.drop_entry(
                    f"{surface!r} as a synonym of both {values[surface]!r} and {value!r}"
                )
    surfaces = defaultdict(list)
    for surface, value in values.items():
        surfaces[value].append(surface)
    tables = {"synonym": surfaces, "lookup": dictionary.lookups, "regex": dictionary.regexes}
    for kind, named in tables.items():
        for name, items in named.items():
            yield from _block(kind, name, items)


def _block(kind: str, name: str, items: Sequence[str], **metadata: str | None) -> Iterator[str]:
    yield f"- {kind}: {_scalar(name)}"
    if given := [f"    {key}: {_scalar(value)}" for key, value in metadata.items() if value]:
        yield from ("  metadata:", *given)
    if all(map(fits_a_line, items)):
        yield from ("  examples: |", *(f"    - {item}" for item in items))
    else:
        yield from ("  examples:", *(f"  - text: {quoted(item)}" for item in items))


def _scalar(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else quoted(name)
