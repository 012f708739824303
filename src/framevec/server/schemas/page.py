"""The request bodies that only the page sends."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, NonNegativeInt

from framevec.server import limits
from framevec.server.schemas.requests import StrictRequest, Text


def _stripped(name: str) -> str:
    if not name.strip():
        raise ValueError("a name cannot be blank")
    return name.strip()


Name = Annotated[Text, AfterValidator(_stripped)]


class MarkedSlot(StrictRequest):
    name: Name
    start: int
    end: int
    value: Text | None = None
    role: Name | None = None
    group: Name | None = None


class Labels(StrictRequest):
    intent: Name | None
    slots: list[MarkedSlot] = Field(max_length=limits.BATCH, fail_fast=True)


class Decision(StrictRequest):
    id: Name
    decision: Literal["accept", "dismiss", "reopen"]
    seen: dict[str, Any] | None = None
    """The item's decision as the page shows it."""
    labels: Labels | None = None
    """To accept instead of those proposed."""


class GroupDecision(StrictRequest):
    ids: list[Name] = Field(max_length=limits.SELECTION, fail_fast=True)
    intent: Name | None
    """None dismisses the items."""


class Selection(StrictRequest):
    rows: list[NonNegativeInt] = Field(max_length=limits.SELECTION, fail_fast=True)
    intent: Name
    keeps_slots: bool = True
    """Whether log lines keep the slots that the model found."""


class Undo(StrictRequest):
    step: Name
