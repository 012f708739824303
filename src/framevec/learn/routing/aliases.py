"""Finding the words for a value that its text does not spell: "KL" for Kuala Lumpur."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from operator import itemgetter

from framevec.data.calls import spelled
from framevec.learn.routing.places import MAX_ALIAS_WORDS, Place, Text, words_of
from framevec.learn.routing.usage import Given, Usage, unplaced
from framevec.runtime.routing.conversions import CONVERSIONS
from framevec.runtime.routing.words import NEGATORS
from framevec.runtime.values.vocabulary import read_language_file

MAX_NAME_WORDS = 8
"""A longer value is composed by the LLM, however many of its words the text has."""
MIN_LIKENESS = 0.5
MIN_PURITY = 0.55
"""Of the texts that have a phrase, the share that must have the value for it to be an alias."""
MIN_SURPRISE = 5.0
"""And how unlikely that must be by chance, in nats."""
MAX_RARE_USES = 5


def place_aliases(usages: Sequence[Usage], texts: Sequence[Text], language: str) -> None:
    """Place values by words that look like them, come with them, or stand where names do.

    Tools that share an argument's name learn together, and so do the arguments of one tool:
    "euros" is EUR whether it is the source or the target.
    """
    frequent = {*read_language_file("frequent").get(language[:2], "").split()} - NEGATORS
    by_name, by_tool = defaultdict[str, list[Usage]](list), defaultdict[str, list[Usage]](list)
    for usage in usages:
        is_dated = CONVERSIONS[usage.conversion].type in ("date", "datetime")
        if usage.given and usage.argument.options != (True, False) and not is_dated:
            by_name[usage.argument.name].append(usage)
            by_tool[usage.tool].append(usage)
    named = (g for own in by_tool.values() for g in unplaced(own) if isinstance(g.value, str))
    for score, place, given in sorted(map(_lookalike, named), key=itemgetter(0), reverse=True):
        if place and score >= MIN_LIKENESS and given.text.is_free(place):
            given.settle((place,), "alias")

    groups = ([usage.tool for usage in same] for same in by_name.values() if any(unplaced(same)))
    for tools in dict.fromkeys(map(tuple, groups)):
        values = unplaced(usage for tool in tools for usage in by_tool[tool])
        theirs = [text for text in texts if text.turn.intent in tools]
        _place_by_association([g for g in values if not g.is_in_context], theirs, frequent)

    uses = Counter(word for text in texts for word in {*text.words})
    for same in by_name.values():
        _place_by_neighbours(same, lambda w: uses[w] <= MAX_RARE_USES and w not in frequent)


def _lookalike(given: Given) -> tuple[float, Place | None, Given]:
    text, meant = given.text, words_of(given.value)

    def score(place: Place) -> float:
        said = [word for word in text.words[place.first : place.stop] if word[0].isalnum()]
        return _likeness(text.surface(place), said, given.value, meant)

    best = max(text.phrases(), key=score, default=None)
    return score(best) if best else 0.0, best, given


def _place_by_association(
    values: Sequence[Given], texts: Sequence[Text], frequent: set[str]
) -> None:
    """Give each value the phrase of its text that goes with it most surely, if any does."""

    def phrases(text: Text) -> dict[str, Place]:
        runs = ((text.words[slice(*place)], place) for place in text.phrases())
        return {" ".join(run): at for run, at in runs if frequent.isdisjoint((run[0], run[-1]))}

    # Repeats of a text are no new evidence.
    distinct = {text.turn.text: text for text in texts}
    uses = Counter(phrase for text in distinct.values() for phrase in phrases(text))
    by_value: dict[str, list[Given]] = defaultdict(list)
    for given in values:
        by_value[spelled(given.value)].append(given)
    for same in by_value.values():
        own = {given.text.turn.text: phrases(given.text) for given in same}
        together = Counter(phrase for found in own.values() for phrase in found)
        purities = {
            phrase: purity
            for phrase, count in together.items()
            if count > 1
            and (purity := count / (max(uses[phrase], count) + 0.5)) >= MIN_PURITY
            and count * math.log(purity * len(distinct) / len(own)) >= MIN_SURPRISE
        }
        for given in same:
            found = own[given.text.turn.text]
            free = [p for p in found if p in purities and given.text.is_free(found[p])]
            if free:
                best = max(free, key=lambda phrase: (purities[phrase], len(phrase)))
                given.settle((found[best],), "alias")


def _place_by_neighbours(usages: Sequence[Usage], is_rare: Callable[[str], bool]) -> None:
    """A name that is said only once is the rare words where its argument's names usually stand."""
    placed = [given for usage in usages for given in usage.given if given.places]
    if 2 * len(placed) < sum(len(usage.given) for usage in usages):
        return
    around = Counter(word for given in placed for word in given.text.neighbours(given.places[0]))
    for given in unplaced(usages):
        text, is_name = given.text, len(words_of(given.value)) <= MAX_ALIAS_WORDS
        if given.is_in_context or not (is_name and isinstance(given.value, str)):
            continue
        rare = [place for place in text.phrases() if all(map(is_rare, text.words[slice(*place)]))]
        support = {place: [around[word] for word in text.neighbours(place)] for place in rare}
        found = [place for place, counts in support.items() if min(counts) and sum(counts) > 2]
        if len(found) == 1 and CONVERSIONS[usages[0].conversion].type is None:
            given.settle((found[0],), "alias")


def _likeness(surface: str, said: Sequence[str], value: str, meant: Sequence[str]) -> float:
    """From 0 to 1: how far the words `said` look like a short or other form of the words `meant`.

    That is some of the words ("Vegas"), their beginnings ("San Fran"), an abbreviation in
    capitals ("KL", "ATL"), or a close spelling ("Philly"). The value may be the abbreviation too.
    """
    if not said or not 0 < len(meant) <= MAX_NAME_WORDS:
        return 0.0
    one, other, initials = "".join(said), "".join(meant), "".join(word[0] for word in meant)
    scores = [0.0]
    is_part = all(any(word.startswith(part) for word in meant) for part in said)
    if is_part and len(one) > 2:
        is_named = said[0] == meant[0] or (said[0] in meant and surface[0].isupper())
        share = min(len(one) / len(other), 1)
        scores.append((1 + share) / 2 if is_named else share)
    if one[0] == other[0]:
        if len(meant) > 1 and one == initials:
            scores.append(0.8 if surface.isupper() else 0.5)
        if surface.isupper() and 1 < len(one) < 5:
            is_short_form = _is_subsequence(one, other) or one[:-1] == initials
            scores.append(0.6 * is_short_form)
        if value.isupper() and len(said) == 1 and 2 < len(other) < 6:
            scores.append(0.55 * _is_subsequence(other, one))
        if len(one) > 3 and len(said) <= len(meant) + 1:
            ratio = SequenceMatcher(None, one, other).ratio()
            scores.append(ratio - 0.25 if ratio > 0.8 else 0.0)
            scores.append(0.5 * (len(said) == 1 and one[:4] == other[:4]))
    return max(scores)


def _is_subsequence(letters: str, word: str) -> bool:
    rest = iter(word)
    return all(letter in rest for letter in letters)
