"""Rasa 3 YAML: a block for each intent, then the synonyms, lookups and regexes."""

import json
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence

from framevec.data import Dataset, Dictionary, Example
from framevec.formats.exporters.losses import CannotHold, Losses
from framevec.formats.syntax.inline import mark

SUFFIXES = (".yml", ".yaml")

_NEEDS_ESCAPE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
# All that Rasa 3.6 takes for a mark. It has no way to escape a bracket.
_RASA_MARK = re.compile(r"\[([^\]]++)\](?:\([^:)]++(?::[^)]++)?\)|\{[^}]++\}|\[[^\]\n]*+\])")
_RASA_INTENT = re.compile(r"[^/]+(?:/[^/]+)?")
_NOT_ASCII = "# Keep this é. In a file of ASCII alone, Rasa takes a backslash and u for an escape."
_PLAIN_NAME = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)[^\W\d][\w/.+-]*")


def spell(example: Example) -> str:
    """The text with its marks, to follow `- ` if it `fits_a_line`, and otherwise `- text: `."""
    if not example.intent:
        raise CannotHold("an example with no intent")
    if (marked := mark(example)) is None or not _rasa_reads(marked, example):
        raise CannotHold("brackets that would be taken for part of a mark")
    return marked


def fits_a_line(item: str) -> bool:
    """Whether it reads back the same from a bulleted line of a block scalar."""
    return item == item.strip() and not _NEEDS_ESCAPE.search(item)


def quoted(text: str) -> str:
    """A JSON string is a YAML one too, once it escapes all that YAML forbids."""
    string = json.dumps(text, ensure_ascii=False)
    return _NEEDS_ESCAPE.sub(lambda found: f"\\u{ord(found[0]):04x}", string)


def keep_backslashes(text: str) -> str:
    """A comment line to add to this YAML, if Rasa needs one to read `C:\\users` as it stands."""
    return f"{_NOT_ASCII}\n" if text.isascii() and "\\u" in text.lower() else ""


def lines(dataset: Dataset, losses: Losses) -> Iterator[str]:
    body = [*_intents(dataset, losses), *_dictionary(dataset.dictionary, losses)]
    yield keep_backslashes("\n".join(body)) + 'version: "3.1"\n\nnlu:' + ("" if body else " []")
    yield from body


def _rasa_reads(marked: str, example: Example) -> bool:
    """Whether Rasa, whose marks are looser than ours, finds the same text and spans."""
    extents = sorted({(span.start, span.end) for span in example.slots})
    return "]" not in marked or (
        _RASA_MARK.findall(marked) == [example.text[start:end] for start, end in extents]
        and _RASA_MARK.sub(r"\1", marked) == example.text
    )


def _intents(dataset: Dataset, losses: Losses) -> Iterator[str]:
    names = _intent_names(dataset, losses)
    blocks: dict[tuple[str, str | None, str | None, tuple[str, ...]], list[str]] = defaultdict(list)
    examples = (example if mark(example) else losses.flattened(example) for example in dataset)
    for example, marked in losses.held(examples, spell):
        if marked != marked.strip(" \n\r"):
            losses.drop(example, "spaces around a text, which Rasa strips")
        if example.split in ("dev", "test"):
            losses.drop(example, "examples out of training: Rasa ignores their split")
        name = names[example.intent or ""]
        blocks[name, example.language, example.split, example.expect].append(marked)
    for (intent, language, split, expect), items in blocks.items():
        yield from _block("intent", intent, items, language=language, split=split, expect=expect)


def _intent_names(dataset: Dataset, losses: Losses) -> dict[str, str]:
    """The name that each intent is written with. To Rasa, a slash marks a retrieval intent."""
    names = {intent: intent for intent in dataset.intents}
    taken = set(names)
    is_from_rasa = all(name.startswith("rasa") for name in (dataset.format or "").split("+"))
    for intent in names:
        if not _RASA_INTENT.fullmatch(intent):
            name = intent.replace("/", "_")
            while name in taken:
                name += "_"
            names[intent] = name
            taken.add(name)
            losses.drop_entry(f"the slashes of the intent {intent!r}, so it is written as {name!r}")
        elif "/" in intent and not is_from_rasa:
            losses.drop_entry(
                f"{intent!r} as a plain intent: Rasa takes it for a response of the retrieval "
                f"intent {intent.partition('/')[0]!r}. If that is not meant, rename it"
            )
    return names


def _dictionary(dictionary: Dictionary, losses: Losses) -> Iterator[str]:
    # Rasa's synonyms hold for every slot, so a surface form can have only one value.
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
            held = []
            for item in items:
                if name and fits_a_line(item) and (kind != "regex" or _is_python_regex(item)):
                    held.append(item)
                else:
                    losses.drop_entry(f"{item[:60]!r} in the {kind} {name!r}")
            yield from _block(kind, name, held) if held else ()
    losses.drop_dictionary(dictionary, but=("synonyms", "lookups", "regexes"))


def _is_python_regex(pattern: str) -> bool:
    """Whether `re`, which Rasa uses, knows all of its syntax."""
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)
    except (re.error, OverflowError, RecursionError):
        return False
    return True


def _block(
    kind: str, name: str, items: Sequence[str], **metadata: str | tuple[str, ...] | None
) -> Iterator[str]:
    yield f"- {kind}: {_scalar(name)}"
    if given := [f"    {key}: {_scalar(value)}" for key, value in metadata.items() if value]:
        yield from ("  metadata:", *given)
    if all(map(fits_a_line, items)):
        yield from ("  examples: |", *(f"    - {item}" for item in items))
    else:
        yield from ("  examples:", *(f"  - text: {quoted(item)}" for item in items))


def _scalar(name: str | tuple[str, ...]) -> str:
    if isinstance(name, tuple):
        return f"[{', '.join(map(quoted, name))}]"
    return name if _PLAIN_NAME.fullmatch(name) else quoted(name)
