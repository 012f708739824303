"""Intent names for what a file gives no single name."""

from collections.abc import Iterable

OUT_OF_SCOPE = "out_of_scope"
"""The intent of a vendor's negative examples. The parser refuses what it takes for this one."""


def combined(labels: Iterable[str]) -> str:
    """Several labels as one intent, whatever their order: `b, a, b` gives `a+b`."""
    return "+".join(sorted({label.strip() for label in labels} - {""}))
