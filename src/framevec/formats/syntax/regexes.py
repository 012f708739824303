"""Which of users' regular expressions are fit to keep."""

import math
import re

import regex

MAX_REGEXES = 1000
MAX_REGEX_CHARACTERS = 2000
MAX_REGEX_REPEATS = 100_000

_COUNT = re.compile(r"\{(\d{1,12})")
_GROUP_COUNT = re.compile(r"\)\s*+(?:\+|\{(\d{1,12}))")


def regex_fault(pattern: str) -> str | None:
    """Why the pattern cannot be used, if there is a reason."""
    if len(pattern) > MAX_REGEX_CHARACTERS:
        return f"it has more than {MAX_REGEX_CHARACTERS:,} characters"
    # Compiling unrolls every required repeat, so nested ones can take all memory.
    nested = math.prod(int(count or 1) + 1 for count in _GROUP_COUNT.findall(pattern))
    if nested * max([1, *map(int, _COUNT.findall(pattern))]) > MAX_REGEX_REPEATS:
        return f"its repeats multiply to more than {MAX_REGEX_REPEATS:,}"
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, ValueError, OverflowError, KeyError) as error:
        return f"it is not valid: {error}"
    return None
