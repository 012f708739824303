"""Tidy examples as people really type them: amid chat, negated, corrected, or two at once."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random

import regex
import torch
from torch import Tensor

from framevec.data import Example
from framevec.data.renaming import joined_intents
from framevec.data.text import UNSPACED, fold
from framevec.learn.augment.actions import OtherActions
from framevec.learn.augment.drafts import Draft, Piece, Sample, draft_of, filled, words_of
from framevec.learn.augment.phrases import Negation, Phrases, any_of
from framevec.learn.augment.values import Augmenter, reworded
from framevec.runtime.intents import means_out_of_scope
from framevec.runtime.slots.priors import SlotCounts, SlotPriors

NEGATIVE_SHARE = 0.25
"""An intent with this share of negative examples is one that a negation can mean."""
SAME_MEANING = 0.85
"""The cosine from which a pretrained encoder takes two texts to say the same."""


class MessageWriter:
    """Turns a batch of examples into samples, with the phrases of one language."""

    def __init__(
        self,
        examples: Sequence[Example],
        phrases: Phrases,
        augmenter: Augmenter,
        embeddings: Mapping[str, Tensor],
        embed: Callable[[Sequence[str]], Tensor],
    ) -> None:
        """`embeddings` has the examples' texts, and `embed` gives more in the same space."""
        self.phrases, self._augmenter = phrases, augmenter
        self._settings = settings = augmenter.settings
        self._random: Random = augmenter.random
        # These skills take a certain number of samples, whatever the size of the data.
        self._scale = min(math.sqrt(settings.full_share_examples / len(examples)), 1)
        self._negator = any_of(phrases.negators)
        self._openings = [any_of(n.openings + n.kept) for n in phrases.negations]
        self._space = "" if regex.match(f"[{UNSPACED}]", phrases.greetings[0]) else " "
        intents = {fold(example.text): example.intent for example in examples}
        chat = phrases.greetings + phrases.closings + phrases.yes + phrases.no
        self.chat_intents = {intents[text] for text in map(fold, chat) if text in intents} - {None}
        self._opposites = self._find_opposites(examples, embeddings, embed)
        yes, no = (next(filter(None, map(intents.get, w)), None) for w in (phrases.yes, phrases.no))
        if yes and no and yes != no:
            self._opposites[yes] = no
        self._other_actions = OtherActions(examples, phrases, self._random)
        self._bare = [e for e in examples if e.slots and e.covered(e.slots[0]) == e.text]
        sizes = Counter(example.intent for example in examples)
        negative = Counter(e.intent for e in examples if self._negator.search(e.text))
        self.negative_intents = {*self._opposites.values()}
        self.negative_intents |= {n for n in negative if negative[n] >= NEGATIVE_SHARE * sizes[n]}
        labels = sorted({span.label for example in examples for span in example.slots})
        priors = SlotPriors(SlotCounts.of(examples, labels), labels)
        self._lists = {labels[at] for at in priors.lists}

    def _find_opposites(
        self,
        examples: Sequence[Example],
        embeddings: Mapping[str, Tensor],
        embed: Callable[[Sequence[str]], Tensor],
    ) -> dict[str | None, str | None]:
        """The intents that the bot has for negations of others, as `unsubscribe` is.

        They are known by an example that, without its negator, is an example of the other.
        """
        negative = [example for example in examples if self._negator.search(example.text)]
        plain = [example for example in examples if not self._negator.search(example.text)]
        if not (negative and plain):
            return {}
        bare = embed([self._negator.sub("", example.text) for example in negative])
        cosines, rows = (bare @ torch.stack([embeddings[e.text] for e in plain]).T).max(dim=1)
        votes: dict[str | None, list[str | None]] = {}
        for example, cosine, row in zip(negative, cosines.tolist(), rows.tolist(), strict=True):
            if cosine >= SAME_MEANING and plain[row].intent not in self.chat_intents:
                votes.setdefault(plain[row].intent, []).append(example.intent)
        agreed = {intent: names[0] for intent, names in votes.items() if len({*names}) == 1}
        return {i: name for i, name in agreed.items() if name != i and not means_out_of_scope(name)}

    def samples(self, examples: Sequence[Example]) -> Iterator[Sample]:
        """A bare value, a near miss, and a sample for each example or pair of examples."""
        waiting = None
        if self._bare and self._draws(self._settings.bare_share):
            bare = self._random.choice(self._bare)
            value = self._augmenter.value(bare.slots[0].name, new_names=3)
            yield Sample.of(draft_of(reworded(bare, [value])), bare.intent, bare.text)
        if self._draws(self._settings.action_share):
            yield from self._other_actions.samples()
        for example in examples:
            varied = self._augmenter.vary(example)
            if len(joined_intents(example.intent)) > 1:  # Where its requests end is not known.
                yield Sample(varied, example.text)
            elif example.intent in self.chat_intents:
                yield self._single(varied, example.text)
            elif waiting is not None:
                yield self._pair(waiting, varied)
                waiting = None
            elif self._draws(self._settings.pair_share):
                waiting = varied
            else:
                yield self._single(varied, example.text)
        if waiting is not None:
            yield self._single(waiting, None)

    def _draws(self, share: float) -> bool:
        return self._random.random() < share * self._scale

    def _single(self, example: Example, original: str | None) -> Sample:
        draft, intent = self._request(example)
        if example.intent not in self.chat_intents:
            if self._draws(self._settings.background_share):
                draft = self._with_background(draft)
            if self._draws(self._settings.chat_share):
                draft = self._in_chat(draft)
        return Sample.of(draft, intent, original if intent == example.intent else None)

    def _pair(self, one: Example, other: Example) -> Sample:
        first, second = self._request(one)[0], self._request(other)[0]
        if self._random.random() < 0.7:
            first = _without_final_signs(first)
        joined = filled(self._random.choice(self.phrases.connectors) + "{}", second, "chat")
        if self._draws(self._settings.chat_share):
            first = self._in_chat(first, closing=False)
        return Sample.of(first + joined, None, None, begins=(0, len(first)))

    def _request(self, example: Example) -> tuple[Draft, str | None]:
        """One request and its intent, which a negation or a complaint may have changed."""
        draft, intent, settings = draft_of(example), example.intent, self._settings
        if not self._negator.search(example.text):
            has_opposite = intent in self._opposites  # Such a pair is harder to tell apart.
            if self._draws(settings.negation_share * (1 + has_opposite)):
                draft, intent = self._negated(example, draft)
            elif intent not in self.chat_intents and self._draws(settings.not_negation_share):
                draft, intent = self._not_negated(example, draft)
        if example.slots:
            draft = self._with_more_values(draft)
        if self._draws(settings.filler_share) and len(draft) > 2 and self._space:
            at = self._random.randrange(1, len(draft))
            if draft[at].text.startswith(" "):
                draft[at:at] = words_of(f" {self._random.choice(self.phrases.fillers)}")
        return draft, intent

    def _opening(self, example: Example, draft: Draft) -> tuple[Negation, Draft]:
        """The negation that suits an example, and the draft without the words that it replaces."""
        found = [(match[0] if (match := p.match(example.text)) else "") for p in self._openings]
        longest = max(found, key=len)
        negation = self.phrases.negations[found.index(longest)]
        dropped = len(words_of(longest)) if fold(longest) in negation.openings else 0
        if dropped >= len(draft) or any(piece.span for piece in draft[:dropped]):
            dropped = 0
        return negation, draft[dropped:]

    def _negated(self, example: Example, draft: Draft) -> tuple[Draft, str | None]:
        negation, rest = self._opening(example, draft)
        opposite = self._opposites.get(example.intent)
        if opposite and (example.intent in self.chat_intents or self._random.random() < 0.3):
            return filled(self._random.choice(self.phrases.denials), rest), opposite
        if example.intent in self.chat_intents or not negation.templates:
            return draft, example.intent
        negated = filled(self._random.choice(negation.templates), rest, "negation")
        return negated, opposite or example.intent

    def _not_negated(self, example: Example, draft: Draft) -> tuple[Draft, str | None]:
        """A text that only looks like a negated order, such as "don't forget to"."""
        negation, rest = self._opening(example, draft)
        if negation is not self.phrases.negations[0] or len(rest) < 2:
            return draft, example.intent
        if self._random.random() < 0.5:
            return filled(self._random.choice(self.phrases.polite), rest), example.intent
        return filled(self._random.choice(self.phrases.complaints), rest), None

    def _with_more_values(self, draft: Draft) -> Draft:
        """Perhaps with one more item in a list, or with a wrong value that is put right."""
        at = self._random.choice([at for at, piece in enumerate(draft) if piece.span] or [0])
        if (span := (piece := draft[at]).span) is None or piece.text.isspace():
            return draft
        space = piece.text[: -len(piece.text.lstrip())]
        if span.label in self._lists and self._draws(self._settings.list_share):
            separator = self._random.choice(self.phrases.list_separators)
            more = [Piece(self._augmenter.value(span.name), span)]
            return [*draft[: at + 1], *filled(separator + "{}", more), *draft[at + 1 :]]
        if self._draws(self._settings.correction_share):
            wrong = words_of(self._augmenter.seen_value(span.name))
            template = space + self._random.choice(self.phrases.corrections)
            return [*draft[:at], *filled(template, [piece], wrong=wrong), *draft[at + 1 :]]
        return draft

    def _with_background(self, draft: Draft) -> Draft:
        """A longer message that is still one request."""
        pause = self._random.choice([".", ".", ",", "?"]) + self._space
        said = pause.join(
            self._random.choices(self.phrases.background, k=self._random.randint(1, 2))
        )
        template = self._random.choice([said + pause + "{}", "{}" + pause + said])
        return filled(template, _without_final_signs(draft))

    def _in_chat(self, draft: Draft, closing: bool = True) -> Draft:
        random, phrases = self._random, self.phrases
        pause = random.choice(["", "", ",", ",", ",", "!", ".", " -"]) + self._space
        before = [random.choice(pool) for pool in (phrases.greetings, phrases.openings)]
        before = [phrase + pause for phrase in before if random.random() < 0.55]
        after = random.choices(phrases.closings, k=closing * random.choice([not before, 1, 1, 2]))
        if after and pause.strip():
            draft = _without_final_signs(draft)
        ending = "".join(pause + phrase for phrase in after) + random.choice(["", "", "!", "."])
        return filled("".join(before) + "{}" + ending * bool(after), draft, "chat")


def _without_final_signs(draft: Draft) -> Draft:
    while len(draft) > 1 and not draft[-1].span and draft[-1].text.strip() in tuple(".!?,。？！"):
        draft = draft[:-1]
    return draft
