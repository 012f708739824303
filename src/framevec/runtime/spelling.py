"""Spelling correction against the bot's own words, by symmetric deletion (as in SymSpell).

Only what the encoder reads is corrected. Values are always returned as they were written.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache

MIN_LETTERS, MAX_LETTERS = 3, 30
MIN_LETTERS_ANY_EDIT = 5
"""A shorter word is one arbitrary letter away from too many names."""
MIN_LETTERS_TWO_EDITS = 8


class Speller:
    def __init__(self, words: Mapping[str, int], is_token: Callable[[str], bool]) -> None:
        """`words` are the examples', folded and counted. `is_token` tells the encoder's own."""
        self.words, self._is_token = words, is_token
        self._cached = lru_cache(maxsize=16_384)(self._correction)

    def corrections(self, words: Sequence[str]) -> dict[tuple[int, int], str]:
        """For folded words, what was meant by each range of them that is misspelt, in order."""
        found, letters = {}, ""
        for at, word in enumerate([*words, ""]):
            if len(word) == 1 and word.islower():
                letters += word
                continue
            # A recogniser writes "t v".
            if len(letters) > 1 and letters in self.words and not self.words.keys() >= {*letters}:
                found[at - len(letters), at] = letters
            if word not in self.words and (meant := self._cached(word)):
                found[at, at + 1] = meant
            letters = ""
        return found

    @cached_property
    def _by_deletion(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for word in filter(_is_spellable, self.words):
            for shorter in _deletions(word):
                index.setdefault(shorter, []).append(word)
        return index

    def _correction(self, word: str) -> str | None:
        """For a folded word that the examples lack, their likeliest word or two in its place."""
        if len(word) < MIN_LETTERS or not _is_spellable(word) or self._is_token(word):
            return None
        shorter = _deletions(word)
        near = {*self._by_deletion.get(word, ()), *(self.words.keys() & shorter)}
        near.update(other for each in shorter for other in self._by_deletion.get(each, ()))
        ranked = [(rank, -self.words[o], o) for o in near if (rank := _rank(word, o)) is not None]
        if ranked:
            return min(ranked)[2]
        halves = ((word[:at], word[at:]) for at in range(2, len(word) - 1))
        known = (" ".join(pair) for pair in halves if all(self.words.get(w, 0) > 1 for w in pair))
        return next(known, None) if len(word) > MIN_LETTERS_ANY_EDIT else None


def _is_spellable(word: str) -> bool:
    """In scripts without letter case, a sign is often a syllable, and one edit another word."""
    return word.islower() and word.isalpha() and len(word) <= MAX_LETTERS


def _deletions(word: str) -> set[str]:
    return {word[:at] + word[at + 1 :] for at in range(len(word))}


def _rank(typed: str, meant: str) -> int | None:
    """0 for a letter dropped, doubled or swapped, 1 for another edit, 2 for two. None if unlikely.

    A first letter is never replaced: "reactivate" is not a typo of "deactivate".
    """
    at = next((at for at, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), None)
    at = min(len(typed), len(meant)) if at is None else at
    is_swap = typed[at : at + 2] == meant[at : at + 2][::-1] and typed[at + 2 :] == meant[at + 2 :]
    if (
        len(typed) < len(meant)
        or is_swap
        or (len(typed) > len(meant) and typed[at] == typed[at - 1])
    ):
        return 0
    if at == 0 or len(typed) < MIN_LETTERS_ANY_EDIT:
        return None
    if len(typed) > len(meant) or typed[at + 1 :] == meant[at + 1 :]:
        return 1
    return 2 if len(typed) >= MIN_LETTERS_TWO_EDITS else None
