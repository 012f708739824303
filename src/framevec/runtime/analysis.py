"""What a model makes of a text, with the evidence that searching and ranking go on from."""

from __future__ import annotations

from dataclasses import dataclass, field

from framevec.data import Span
from framevec.runtime.context import Context
from framevec.runtime.encoder import Encoding
from framevec.runtime.intents import IntentScores
from framevec.runtime.slots.scorer import Lattice, Posterior


@dataclass(slots=True, kw_only=True)
class Analysis:
    """That of one request. A text's analysis is that of its main request."""

    encoding: Encoding
    context: Context
    lattice: Lattice
    intent_scores: IntentScores
    intent: str | None
    slots: tuple[Span, ...]
    frame_confidence: float
    is_familiar: bool
    """Whether it is near enough to an intent that is not itself a name for out of scope.

    This goes by the threshold of training, so moving that changes no request and no slot.
    """
    is_accepted: bool
    """The same by the present threshold."""
    negated: bool = False
    certainty: float = 1.0
    """A factor of `frame_confidence`: that this is one request, and is or is not negated."""
    posterior: Posterior | None = None
    """Over the taggings, given `intent`. None where the slots do not come from the tagger."""
    requests: list[Analysis] = field(default_factory=list)
    """All of the text's, this one among them, if there are several."""

    @property
    def in_scope(self) -> bool:
        return self.is_accepted and not self.negated
