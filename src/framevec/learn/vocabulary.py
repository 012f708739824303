"""Fitting a pretrained encoder's vocabulary to the data."""

import json
import unicodedata
from collections.abc import Sequence
from functools import cache

import tokenizers
import torch
from torch import nn

from framevec.learn.networks.encoder import Encoder

SAMPLED_ROWS = 2000


def unknown_characters(tokenizer: tokenizers.Tokenizer, texts: Sequence[str]) -> list[str]:
    unknown = {tokenizer.token_to_id("[UNK]"), tokenizer.token_to_id("<unk>")}
    characters = sorted({*"".join(texts).encode(errors="replace").decode()})
    return [c for c in characters if not unknown.isdisjoint(tokenizer.encode(c).ids)]


def add_characters(encoder: Encoder, characters: list[str]) -> None:
    """Give each character a token and a vector of its own, so that 👍 is not read as 👎."""
    encoder.tokenizer.add_tokens([tokenizers.AddedToken(c, normalized=False) for c in characters])
    table = encoder.embeddings.weight.data
    spread = table[:: len(table) // SAMPLED_ROWS + 1].std()
    lacking = max(encoder.tokenizer.get_vocab_size() - len(table), 0)
    rows = torch.randn(lacking, table.shape[1]) * spread
    encoder.embeddings = nn.Embedding.from_pretrained(torch.cat([table, rows]))


def drop_other_scripts(encoder: Encoder, texts: Sequence[str]) -> None:
    """Take out of a unigram vocabulary the words of scripts that the texts lack.

    Latin and all single characters stay. So a text in the kept scripts has the tokens that it had,
    and any other is spelled out.
    """
    scripts = {"", "LATIN", *map(_script, {*unicodedata.normalize("NFKC", "".join(texts))})}
    record = json.loads(encoder.tokenizer.to_str())
    vocabulary = record["model"]["vocab"]
    rows = [
        row
        for row, (piece, _) in enumerate(vocabulary)
        if len(piece) == 1 or scripts.issuperset(map(_script, piece))
    ]
    record["model"]["vocab"] = [vocabulary[row] for row in rows]
    for token in record["added_tokens"]:
        token["id"] = rows.index(token["id"])
    encoder.tokenizer = tokenizers.Tokenizer.from_str(json.dumps(record))
    encoder.embeddings = nn.Embedding.from_pretrained(encoder.embeddings.weight.data[rows])


@cache
def _script(character: str) -> str:
    """The first word of a letter's Unicode name, such as "GREEK". Other signs have none."""
    name = unicodedata.name(character, "") if character.isalpha() else ""
    return name.replace("-", " ").partition(" ")[0]
