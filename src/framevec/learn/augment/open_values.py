"""Slots whose values can be any words, such as titles, and words to stand in for such values."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import tokenizers
from torch import Tensor
from torch.nn import functional

from framevec.learn.networks.encoder import Encoder

COMMON_TOKENS = 20_000
SIMILAR_WORDS = 600
MIN_VALUES, SAMPLED_VALUES = 5, 40
UNRELATED, RELATED = 0.15, 0.3
"""The mean cosine between values: film titles have the first, and cities more than the second."""
ENOUGH_VALUES = 50
"""This many values show half of how varied a slot is by themselves."""


def openness(
    values: Mapping[str, Sequence[str]], vectors: Callable[[Sequence[str]], Tensor]
) -> dict[str, float]:
    """For each slot, from 0 to 1: how few its values are, and how little they have in common."""
    found = {}
    for name, written in values.items():
        if len(distinct := sorted({value.lower() for value in written})) >= MIN_VALUES:
            sample = vectors(distinct[:: len(distinct) // SAMPLED_VALUES + 1])
            cosine = float((sample @ sample.T).triu(1).sum()) * 2 / len(sample) / (len(sample) - 1)
            unrelated = min(max((RELATED - cosine) / (RELATED - UNRELATED), 0), 1)
            found[name] = unrelated * ENOUGH_VALUES / (ENOUGH_VALUES + len(distinct))
    return found


@lru_cache(maxsize=1)
def common_words(tokenizer: tokenizers.Tokenizer) -> list[str]:
    tokens = range(min(tokenizer.get_vocab_size(), COMMON_TOKENS))
    words = (tokenizer.decode([token]).strip() for token in tokens)
    return [word for word in words if word.isalpha()]


def similar_words(
    values: Mapping[str, Sequence[str]], words: Sequence[str], encoder: Encoder
) -> dict[str, list[str]]:
    """For each slot, the words whose token embeddings lie nearest to the mean of its values'."""

    def rows(texts: Sequence[str]) -> Tensor:
        found = (encoder.tokenizer.encode(text, add_special_tokens=False) for text in texts)
        ids = [each.ids[0] if each.ids else 0 for each in found]
        return functional.normalize(encoder.embeddings.weight.data[ids])

    similar, of_words = {}, rows(words if values else [])
    for name, written in values.items():
        centre = rows([word for value in written for word in value.split()]).mean(dim=0)
        nearest = (of_words @ centre).topk(min(SIMILAR_WORDS, len(words))).indices
        similar[name] = [words[at] for at in nearest.tolist()]
    return similar
