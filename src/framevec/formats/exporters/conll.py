"""CoNLL with BIO tags, and the exact text and the intent in comments."""

import re
from collections.abc import Iterator

from framevec.data import Dataset, Example
from framevec.formats.exporters.losses import CannotHold, Losses

SUFFIXES = (".conll", ".bio", ".iob")

_BREAK = re.compile(r"[\n\r\0]")
_NAME = re.compile(r"\S([^\t\n\r\0]*\S)?")


def spell(example: Example) -> str:
    """The lines of one sentence, whose spans must not overlap."""
    fields = {key: getattr(example, key) for key in ("text", "intent", "language", "split")}
    comments = [f"# {key} = {value}" for key, value in fields.items() if value]
    if any(map(_BREAK.search, comments)):
        raise CannotHold("a line break or a null character")
    rows = [f"{n}\t{token}\t{tag}" for n, (token, tag) in enumerate(_tagged(example), 1)]
    return "\n".join([*comments, *rows, ""])


def lines(dataset: Dataset, losses: Losses) -> Iterator[str]:
    losses.drop_dictionary(dataset.dictionary)
    for example, sentence in losses.held(map(losses.flattened, dataset), spell):
        words = [example.covered(span) for span in example.slots]
        if any(span.role or span.group for span in example.slots):
            losses.drop(example, "roles and groups")
        if example.expect:
            losses.drop(example, "the slots that an example answers (`expect`)")
        if words != [span.value for span in example.slots]:
            losses.drop(example, "a value that differs from its words")
        if words != list(map(str.strip, words)):
            losses.drop(example, "spaces at the edge of a span")
        yield sentence


def _tagged(example: Example) -> Iterator[tuple[str, str]]:
    """Tokens end at white space and at the edges of spans."""
    done = 0
    for span in sorted(example.slots, key=lambda span: span.start):
        tokens = example.covered(span).split()
        if not tokens or not _NAME.fullmatch(span.name) or "\0" in span.name:
            raise CannotHold(f"the span {span.name!r}, which is blank or has white space to keep")
        yield from ((token, "O") for token in example.text[done : span.start].split())
        yield from ((token, f"{'I' if n else 'B'}-{span.name}") for n, token in enumerate(tokens))
        done = span.end
    yield from ((token, "O") for token in example.text[done:].split())
