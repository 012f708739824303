"""From a text as it was typed to the units that the encoder reads best."""

from framevec.runtime.context import NO_CONTEXT, Context
from framevec.runtime.counts import Counts
from framevec.runtime.slots.gazetteer import Gazetteer, occurrences
from framevec.runtime.spelling import Speller
from framevec.runtime.tokenizer import Tokenizer
from framevec.runtime.units import Units


class Preprocessor:
    """Corrects spelling, and stands in for a user's names. Offsets never move."""

    def __init__(self, tokenizer: Tokenizer, gazetteer: Gazetteer, counts: Counts) -> None:
        self._tokenizer, self._gazetteer, self._counts = tokenizer, gazetteer, counts
        self._speller = Speller(counts.words, tokenizer.is_token)

    def __call__(self, text: str, context: Context = NO_CONTEXT) -> Units:
        units = self._tokenizer.split(text)
        if context.names:
            units = self._with_names(units, context)
        return self._corrected(units)

    def _with_names(self, units: Units, context: Context) -> Units:
        """Each of the user's names as one unit, which reads as a usual value of its slot.

        So "netflix and chill" neither sways the intent nor is cut. A name that the examples use
        as an ordinary word, as "Will" may be, is left to the tagger unless it was asked for.
        """
        words, stand_ins, names, covered = units.folded(), {}, {}, 0
        text = "".join(words)
        present = sorted({key for own in context.names.values() for key in own if key in text})
        for first, stop, key in occurrences(present, words):
            if first >= covered:
                covered = stop
                values = {slot: own[key] for slot, own in context.names.items() if key in own}
                is_word = stop - first == 1 and key in self._counts.carrier_words
                is_word &= context.asked.isdisjoint(values)
                usual = None if is_word else self._counts.usual_values.get(next(iter(values)))
                stand_ins[first, stop] = usual or units.surface(first, stop)
                names[units.offsets[first][0]] = values, not is_word
        return units.replaced(stand_ins)._replace(names=names)

    def _corrected(self, units: Units) -> Units:
        corrections = self._speller.corrections(units.folded())
        if corrections and (self._gazetteer.has_lists or units.names):
            listed = [
                match for match, is_listed in self._gazetteer.matches(units).items() if is_listed
            ]
            spared = {at for _, first, stop in listed for at in range(first, stop)}
            corrections = {at: meant for at, meant in corrections.items() if at[0] not in spared}
        return units.replaced(corrections)
