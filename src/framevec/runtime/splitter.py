"""Dividing a text into its requests: the request tags propose, and the parts' readings decide."""

from dataclasses import replace

from framevec.data.renaming import joined_intents
from framevec.runtime.analysis import Analysis
from framevec.runtime.analyzer import Analyzer
from framevec.runtime.encoder import Encoding
from framevec.runtime.requests import segments

SURELY_BEGINS = 0.9
MAX_REQUEST_UNITS = 100
"""Parts are not joined again past this length, which keeps the work linear."""


def analyze_requests(analyzer: Analyzer, encoding: Encoding, whole: Analysis) -> Analysis:
    """From a text's analysis as one request, that of its first request in scope, or else first.

    Where the text has chat or several requests, each request is encoded again on its own.
    """
    units, context, chat_intents = encoding.units, whole.context, analyzer.config.chat_intents
    if encoding.request_scores is None or not units.offsets or analyzer.added_example(units):
        return whole
    if not (proposed := segments(units, encoding.request_scores, encoding.tag_scores)):
        return whole

    def read(first: int, stop: int) -> Analysis:
        if stop - first == len(units.offsets):
            return whole
        return analyzer.interpret(analyzer.encoder(units.part(first, stop)), context)

    opening = proposed[0].first
    parts = [read(opening, proposed[0].stop)]
    for first, stop, begins in proposed[1:]:
        one, other = parts[-1], read(first, stop)
        is_sure = begins > SURELY_BEGINS and one.intent != other.intent and _is_clause(one)
        both = None if is_sure or stop - opening > MAX_REQUEST_UNITS else read(opening, stop)
        if both and not _are_two(one, other, both, begins):
            parts[-1] = both
        else:
            opening = first
            parts.append(other)

    intents = {part.intent for part in parts if part.is_familiar}
    joined = joined_intents(whole.intent)  # The data may have an intent for just these parts.
    if len(joined) > 1 and whole.is_familiar and intents.issubset([*joined, whole.intent]):
        return whole
    parts = [part for part in parts if part.intent not in chat_intents]
    if not parts or (whole.is_familiar and whole.intent not in chat_intents and not intents):
        return whole
    main = next((part for part in parts if part.in_scope), parts[0])
    return replace(main, requests=parts) if len(parts) > 1 else main


def _are_two(one: Analysis, other: Analysis, both: Analysis, begins: float) -> bool:
    """Whether two neighbouring parts are separate requests, or else one that has two clauses."""
    if not (one.is_familiar and other.is_familiar and _is_clause(one) and _is_clause(other)):
        return False
    if one.negated != other.negated:
        return True
    if one.intent == other.intent:  # Then a slot that both fill is what tells them apart.
        is_repeated = {span.label for span in one.slots} & {span.label for span in other.slots}
        return bool(is_repeated) and begins > 0.25
    apart = (one.intent_scores.familiarity + other.intent_scores.familiarity) / 2
    return apart > both.intent_scores.familiarity


def _is_clause(part: Analysis) -> bool:
    return len(part.encoding.units.offsets) > 1
