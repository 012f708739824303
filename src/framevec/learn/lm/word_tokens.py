"""Tokenizers for the runtime that divide a text into the words of a `words` corpus."""

from collections.abc import Sequence

import tokenizers
from tokenizers import Regex, models, normalizers, pre_tokenizers, processors

from framevec.words.tokens import WORD, Tokenizer

UNKNOWN, EDGE = MARKS = "[UNK]", "[EDGE]"
"""The first two tokens. A text has an edge at both ends."""
CONTINUED = "##"


def word_tokenizer(words: Sequence[str], rules: Tokenizer) -> tokenizers.Tokenizer:
    """A token for each of the words, after the marks. A sign is a word too."""
    vocabulary = {word: place for place, word in enumerate([*MARKS, *words])}
    pattern = r"\S+" if rules.pretokenized else rf"{WORD}|\S"
    return _assembled(models.WordLevel(vocabulary, UNKNOWN), rules, pattern)


def byte_tokenizer(rules: Tokenizer) -> tokenizers.Tokenizer:
    """A token for each byte of a word: one of 256 for its first, and of 256 more for the others."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    tokens = [*MARKS, *alphabet, *(CONTINUED + letter for letter in alphabet)]
    vocabulary = {token: place for place, token in enumerate(tokens)}
    model = models.BPE(vocabulary, [], continuing_subword_prefix=CONTINUED)
    to_bytes = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    return _assembled(model, rules, r"\S+" if rules.pretokenized else WORD, to_bytes)


def _assembled(
    model: models.Model, rules: Tokenizer, word: str, *further: pre_tokenizers.PreTokenizer
) -> tokenizers.Tokenizer:
    tokenizer = tokenizers.Tokenizer(model)
    spelling = [normalizers.NFC(), normalizers.Replace("’", "'")]
    lowering = [] if rules.keep_case else [normalizers.Lowercase()]
    tokenizer.normalizer = normalizers.Sequence([*spelling, *lowering])
    split = pre_tokenizers.Split(Regex(word), "removed", invert=True)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([split, *further])
    edge = EDGE, MARKS.index(EDGE)
    tokenizer.post_processor = processors.BertProcessing(edge, edge)
    return tokenizer
