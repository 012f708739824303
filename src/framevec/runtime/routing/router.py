"""From a text to the calls that an LLM would make for it, or to the reason to ask the LLM."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from datetime import datetime
from operator import mul
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from framevec.data import DataError
from framevec.data.calls import MAX_TURN_CHARACTERS, Call, Turn
from framevec.runtime.analysis import Analysis
from framevec.runtime.encoder import Encoding
from framevec.runtime.routing.filling import Filler, Refusal
from framevec.runtime.routing.route import Route, ToolGuess
from framevec.runtime.routing.stored import Evidence, Stored
from framevec.runtime.routing.words import Words
from framevec.runtime.splitter import analyze_requests

if TYPE_CHECKING:
    from framevec.runtime.pipeline import Pipeline

RANKING_LENGTH = 10
MIN_CALLS = 3
"""A tool with fewer logged calls than this is ranked, and never called."""
USUAL_FAMILIARITY = 0.85
WORDS_SHARE = 0.35
"""The say that the classifier of words has in choosing the tool, beside the network."""
OTHER_REQUEST = 0.7
"""How surely a text's unusual words must name another tool to count as a second request."""
SUREST = 1e-3
"""No one probability counts as nearer than this to 0 or 1."""


class Draft(NamedTuple):
    """The best guess at the call for one request, with what speaks for it and against it."""

    call: Call | None
    evidence: Evidence | None
    """None if it is refused, whatever the threshold."""
    refusal: Refusal | None
    ranking: tuple[ToolGuess, ...] = ()


class Router:
    """A model's pipeline, with what it has learned of tools."""

    def __init__(self, pipeline: Pipeline, stored: Stored) -> None:
        self.stored, self._pipeline = stored, pipeline
        labels = [label.name for label in pipeline.labels]
        self._fillers = {
            name: Filler(stored.tools[name], model, labels, stored.language)
            for name, model in stored.models.items()
        }
        names = pipeline.intents.names
        self._tools = {at: name for at, name in enumerate(names) if name and name in stored.tools}
        classes = {name: at for at, name in enumerate(stored.models, 1)}
        self._classes = np.array([classes.get(name or "", 0) for name in names])
        self._is_unlogged = np.array([n in stored.tools and n not in classes for n in names])

    def route(self, text: str, now: datetime, threshold: float | None = None) -> Route:
        """What `Model.route` gives."""
        if len(text) > MAX_TURN_CHARACTERS:
            refusal = Refusal("no_tool", f"the text has over {MAX_TURN_CHARACTERS:,} characters")
            return self.decide(text, [Draft(None, None, refusal)], threshold)
        encoding = self._pipeline.encoder(self._pipeline.analyzer.preprocess(text))
        return self.decide(text, self.drafts(encoding, now), threshold)

    def drafts_of_turns(self, turns: Sequence[Turn]) -> Iterator[list[Draft]]:
        """`drafts` for each turn at its own time, in order and on every core."""
        texts = (self._pipeline.analyzer.preprocess(turn.text) for turn in turns)
        times = (turn.now or datetime.now() for turn in turns)
        return map(self.drafts, self._pipeline.encoder.many(texts), times)

    def drafts(self, encoding: Encoding, now: datetime) -> list[Draft]:
        """One for each request of a text. Chat is kept, as it may hold a reason for an argument."""
        analyzer, units = self._pipeline.analyzer, encoding.units
        if not units.offsets:
            return [Draft(None, None, Refusal("no_tool", "the text is blank"))]
        whole = analyzer.interpret(encoding)
        requests = analyze_requests(analyzer, encoding, whole).requests or [whole]
        return [self._draft(request, now) for request in requests]

    def decide(self, text: str, drafts: list[Draft], threshold: float | None = None) -> Route:
        """All of a text's calls if they are sure enough together, or else none."""
        if threshold is None:
            threshold = self.stored.threshold
        elif isinstance(threshold, bool) or not 0 <= threshold <= 1:
            raise DataError(f"The threshold is a confidence, from 0 to 1, not {threshold!r}.")
        confidence = math.prod([self.confidence(draft.evidence) for draft in drafts])
        refusal = next((draft.refusal for draft in drafts if draft.refusal), None)
        if refusal and len(drafts) > 1 and refusal.reason != "negation":
            refusal = Refusal("several_requests", f"in one of the requests, {refusal.detail}")
        if not refusal and confidence < threshold:
            detail = f"the confidence is {confidence:.3f}, and the threshold {threshold:.3f}"
            refusal = Refusal("low_confidence", detail)
        meant = [d for d in drafts if not d.refusal or d.refusal.reason != "no_tool"] or drafts[:1]
        guess = list(dict.fromkeys(draft.call for draft in meant if draft.call))
        return Route(
            text=text,
            calls=[] if refusal else guess,
            confidence=confidence,
            reason=refusal and refusal.reason,
            detail=refusal and refusal.detail,
            ranking=drafts[0].ranking if len(drafts) == 1 else _merged(drafts),
            guess=guess,
        )

    def confidence(self, evidence: Evidence | None) -> float:
        if evidence is None:
            return 0.0
        return _sigmoid(sum(map(mul, self.stored.weights, evidence)))

    def _draft(self, analysis: Analysis, now: datetime) -> Draft:
        words = Words(analysis.encoding.units)
        by_network, familiarity = analysis.intent_scores
        by_words = np.array(self.stored.by_words(words.features)[0])[self._classes]
        by_words[self._is_unlogged] = by_words.max()
        pooled = (by_network + 1e-12) ** (1 - WORDS_SHARE) * by_words**WORDS_SHARE
        pooled *= by_network.sum() / pooled.sum()
        order = np.argsort(-pooled, kind="stable").tolist()
        places = [at for at in order if at in self._tools][:RANKING_LENGTH]
        ranking = tuple([ToolGuess(self._tools[at], pooled.item(at)) for at in places])
        no_tool = Refusal("no_tool", "no tool fits the text")
        if not ranking:
            return Draft(None, None, no_tool)
        refusal = None if order[0] == places[0] and by_network.sum() > 0.5 else no_tool
        if analysis.negated:
            refusal = Refusal("negation", "the request is negated")
        if (filler := self._fillers.get(name := ranking[0].name)) is None:
            unlogged = Refusal("low_confidence", f"the logs have no call of {name}")
            return Draft(Call(name, {}), None, refusal or unlogged, ranking)
        arguments = filler(analysis, words, now)
        new = {stem for _, stem in words.outside(arguments.tagging)} - filler.model.usual
        first, second = (_log_odds(each.item(places[0])) for each in (by_network, by_words))
        of_tool = _sigmoid((1 - WORDS_SHARE) * first + WORDS_SHARE * second)
        evidence = Evidence(
            bias=1.0,
            call=_log_odds(of_tool * analysis.certainty * arguments.of_spans * arguments.of_values),
            familiarity=familiarity - USUAL_FAMILIARITY,
            new_words=-math.log(filler.model.novelty) * math.log1p(len(new)),
            unused_values=min(arguments.unused, 1),
        )
        own = arguments.refusal or self._other_request(new, name)
        refusal = refusal or _refusal(filler, arguments.values, own)
        return Draft(Call(name, arguments.values), None if refusal else evidence, refusal, ranking)

    def _other_request(self, new: set[str], tool: str) -> Refusal | None:
        """Words that one tool's calls never have may be a request that was not split off."""
        if len(new) > 1:
            chances = dict(zip(self.stored.models, self.stored.by_words(new)[0][1:], strict=True))
            other = max(chances, key=chances.__getitem__)
            if other != tool and chances[other] > OTHER_REQUEST:
                return Refusal("several_requests", f"the text may also ask for {other}")
        return None


def _refusal(filler: Filler, arguments: dict[str, object], own: Refusal | None) -> Refusal | None:
    tool, model = filler.tool, filler.model
    if model.composed:
        return Refusal(
            "composed_argument", f"the LLM writes the {model.composed[0]} of {tool.name}"
        )
    if own:
        return own
    if fault := tool.fault(arguments):
        return Refusal(
            "missing_argument" if fault.is_missing else "unresolved_value", fault.message
        )
    if model.calls < MIN_CALLS:
        return Refusal("low_confidence", f"the logs have too few calls of {tool.name}")
    return None


def _sigmoid(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def _log_odds(probability: float) -> float:
    return math.log((probability + SUREST) / (max(1 - probability, 0) + SUREST))


def _merged(drafts: list[Draft]) -> tuple[ToolGuess, ...]:
    guesses = sorted((each for draft in drafts for each in draft.ranking), key=lambda g: g[1])
    best = sorted({guess.name: guess for guess in guesses}.values(), key=lambda g: -g.confidence)
    return tuple(best[:RANKING_LENGTH])
