"""Telling of bad rows without burying the screen."""

import logging

SHOWN_FAULTS = 5

log = logging.getLogger(__name__)


class Faults:
    def __init__(self) -> None:
        self.count = 0

    def report(self, fault: str) -> None:
        self.count += 1
        if self.count <= SHOWN_FAULTS:
            log.warning(fault)

    def sum_up(self, fate: str) -> None:
        if self.count:
            log.warning(f"Bad rows, {fate}: {self.count:,}.")
