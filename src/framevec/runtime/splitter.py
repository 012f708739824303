"""Dividing a text into its requests: the request tags propose, and the parts' readings decide."""

from dataclasses import replace

from framevec.data.renaming import joined_intents
from framevec.runtime.analysis import Analysis
from framevec.runtime.analyzer import Analyzer
from framevec.runtime.encoder import Encoding
from framevec.runtime.requests import Segment, segments

SURELY_BEGINS, LIKELY_BEGINS = 0.9, 0.3
CLEAR = 0.35
"""A part is clearly a request this far along the way from the scope threshold up to 1.

Below that it is mostly background, as in "my bed is 2 m long, what does that cost".
"""
MAX_REQUEST_UNITS = 100
"""Parts are not joined again past this length, which keeps the work linear."""


def analyze_requests(analyzer: Analyzer, encoding: Encoding, whole: Analysis) -> Analysis:
    """From a text's analysis as one request, that of its first request in scope, or else first.

    Where the text has chat or several requests, each request is encoded again on its own.
    """
    units, chat_intents = encoding.units, analyzer.config.chat_intents
    if encoding.request_scores is None or not units.offsets or analyzer.added_example(units):
        return whole
    if not (proposed := segments(units, encoding.request_scores, encoding.tag_scores)):
        return whole

    def read(first: int, stop: int) -> Analysis:
        if stop - first == len(units.offsets):
            return whole
        return analyzer.interpret(analyzer.encoder(units.part(first, stop)), whole.context)

    clear = analyzer.threshold + CLEAR * (1 - analyzer.threshold)
    opening = proposed[0].first
    parts = [read(opening, proposed[0].stop)]
    for segment in proposed[1:]:
        one, other = parts[-1], read(segment.first, segment.stop)
        is_chat = one.intent in chat_intents and one.intent_scores.familiarity > clear
        is_apart = is_chat or segment.stop - opening > MAX_REQUEST_UNITS
        if is_apart or _are_two(one, other, both := read(opening, segment.stop), segment, clear):
            opening = segment.first
            parts.append(other)
        else:
            parts[-1] = both

    intents = {part.intent for part in parts if part.is_familiar}
    joined = joined_intents(whole.intent)  # The data may have an intent for just these parts.
    if len(joined) > 1 and whole.is_familiar and intents.issubset([*joined, whole.intent]):
        return whole
    parts = [part for part in parts if part.intent not in chat_intents or not part.is_familiar]
    is_request = whole.is_familiar and whole.intent not in chat_intents
    if not parts or (not intents and (is_request or len(parts) > 1)):
        return whole
    main = next((part for part in parts if part.in_scope), parts[0])
    return replace(main, requests=parts) if len(parts) > 1 else main


def _are_two(one: Analysis, other: Analysis, both: Analysis, at: Segment, clear: float) -> bool:
    """Whether two neighbouring parts are separate requests, or else one that has two clauses."""
    pair = one, other
    familiarities = [part.intent_scores.familiarity for part in pair]
    if min(len(part.encoding.units.offsets) for part in pair) < 2:
        return False
    is_likely, are_familiar = at.begins > LIKELY_BEGINS, one.is_familiar and other.is_familiar
    if one.negated != other.negated:
        return is_likely and are_familiar
    if one.intent == other.intent:  # Then a slot that both fill is what tells them apart.
        is_repeated = {span.label for span in one.slots} & {span.label for span in other.slots}
        return bool(is_repeated) and is_likely and are_familiar
    reads_better = sum(familiarities) / 2 > both.intent_scores.familiarity
    if at.begins > SURELY_BEGINS:
        return at.is_joined or (reads_better and are_familiar)
    return reads_better and min(familiarities) > clear and (at.is_joined or is_likely)
