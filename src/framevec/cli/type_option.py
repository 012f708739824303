"""The `--type SLOT=TYPE` option."""

from collections.abc import Iterable
from typing import Annotated

import typer

from framevec.data import DataError
from framevec.data.typed_values import VALUE_TYPES

Types = Annotated[
    list[str] | None,
    typer.Option(
        "--type",
        metavar="SLOT=TYPE",
        help=f"Give a slot a type: {', '.join(VALUE_TYPES)}. May be repeated.",
    ),
]


def parse_types(options: Iterable[str] | None) -> dict[str, str]:
    """The type that the options give to each slot, for `Dataset.with_types`."""
    types = {}
    for option in options or ():
        slot, _, name = map(str.strip, option.rpartition("="))
        if not slot:
            raise DataError(f"--type takes SLOT=TYPE, as in --type when=date, not {option!r}.")
        types[slot] = name.lower()
    return types
