"""Warnings about the bad rows of a log: the first few in full, then their number."""

import logging

SHOWN_ROWS = 5

log = logging.getLogger(__name__)


class BadRows:
    """Counts the bad rows of one job."""

    def __init__(self) -> None:
        self.count = 0

    def report(self, error: str) -> None:
        """Count one. `error` names its file and line."""
        self.count += 1
        if self.count <= SHOWN_ROWS:
            log.warning(error)

    def summarise(self, outcome: str) -> None:
        """Warn of their number, if there were any, and of what became of them."""
        if self.count:
            log.warning(f"Bad rows, {outcome}: {self.count:,}.")
