"""Reads the model-written bots that the encoders are pre-finetuned on.

In a bot's file, `# name` starts an intent, `@ slot: a | b` lists more values of a slot, and any
other line is an example, with spans as `[text](slot)` or `[text](slot:role)`.
"""

import re
from pathlib import Path

from framevec import Dataset, Example, Span

_SPAN = re.compile(r"\[([^\[\]]+)\]\(([\w.-]+)(?::([\w.-]+))?\)")


def bot_files(language: str = "*") -> list[Path]:
    return sorted(Path(__file__).parent.glob(f"bots/{language}/*.txt"))


def read_bot(file: Path) -> Dataset:
    bot, intent = Dataset(), None
    for line in filter(None, map(str.strip, file.read_text("utf-8").splitlines())):
        if line.startswith("# "):
            intent = line[2:]
        elif line.startswith("@ "):
            slot, _, values = line[2:].partition(": ")
            bot.dictionary.lookups[slot] = values.split(" | ")
        else:
            bot.examples.append(_example(line, intent))
    return bot


def _example(line: str, intent: str | None) -> Example:
    text, spans, copied = "", [], 0
    for found in _SPAN.finditer(line):
        surface, name, role = found.groups()
        text += line[copied : found.start()]
        spans.append(Span(name, role=role, start=len(text), end=len(text + surface)))
        text, copied = text + surface, found.end()
    return Example(text + line[copied:], intent, tuple(spans))
