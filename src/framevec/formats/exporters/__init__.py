"""A module for each format that can be written. `spell` gives one example, `lines` the file."""

from typing import Literal

Format = Literal["jsonl", "rasa", "csv", "conll"]
