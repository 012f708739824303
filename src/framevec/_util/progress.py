"""How long jobs report on themselves, so that only the command line draws anything."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the name of a stage, the work done in it and the work it has in all, or 0
where that is not known."""


def silent(stage: str, done: int, total: int) -> None:
    """The progress of a job that nobody watches."""
