"""Errors that a user can act on. The command line shows them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec


class FramevecError(Exception):
    """Bad input or a missing requirement. The message names the cause and the next step."""


class DataError(FramevecError, ValueError):
    """A data file, an example or a query is not usable."""


class ModelError(FramevecError):
    """A model cannot be fetched, opened or saved, or cannot do what was asked."""


def require_extra(extra: str, *modules: str) -> None:
    """Fail with the install line unless all of an extra's modules are there."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise FramevecError(
            f"This needs the '{extra}' extra (not installed: {', '.join(missing)}). "
            f'Run: pip install "framevec[{extra}]", or in a checkout: pip install ".[{extra}]"'
        )


def unknown_name(kind: str, name: str, known: Iterable[str]) -> DataError:
    """The error for a name that is not among `known`, with the likeliest replacements."""
    names = sorted(known)
    if close := get_close_matches(name, names):
        advice = f"Did you mean {' or '.join(map(repr, close))}?"
    elif names:
        advice = f"Known: {', '.join(names[:20])}{', ...' if len(names) > 20 else '.'}"
    else:
        advice = f"There are no {kind}s."
    return DataError(f"Unknown {kind} {name!r}. {advice}")
