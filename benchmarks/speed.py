"""Parsing beside sentence-transformers' encoding, with the same encoder, on SNIPS sentences."""

import statistics
from collections.abc import Iterator
from pathlib import Path

import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModel, AutoTokenizer

import framevec
from benchmarks.common import (
    RUNS,
    arguments,
    divided,
    framevec_process,
    kept_model,
    median_ms,
    print_table,
    seconds,
    splits,
)
from framevec.learn.encoder_names import SHORT_NAMES

ROUNDS = 3


def beside_peer(data: Path, reader: str) -> Iterator[list[str]]:
    train, dev, test = splits(data, "snips")
    # A short training errs on the slow side, since an unsure tagger takes longer to decode.
    examples = divided(train, 2100)[0]
    model = kept_model(f"speed-{reader}", examples, text_reader=reader, epochs=0.5)
    peer = SentenceTransformer(model.training["text_reader"], device="cpu")
    texts = [example.text for example in test + dev]

    def one_round() -> tuple[float, ...]:
        single = [median_ms(work, texts[:150]) for work in (model.parse, peer.encode)]
        bulk = [lambda: list(model.parse_many(texts)), lambda: peer.encode(texts)]
        return *single, *(len(texts) / seconds(work) for work in bulk)

    rounds = [one_round() for _ in range(ROUNDS)]
    ours, theirs, our_rate, their_rate = map(statistics.median, zip(*rounds, strict=True))
    yield [reader, "one sentence", f"{ours:.2f} ms", f"{theirs:.2f} ms", f"{theirs / ours:.1f}x"]
    rates = f"{our_rate:,.0f}/s", f"{their_rate:,.0f}/s", f"{our_rate / their_rate:.1f}x"
    yield [reader, "in bulk", *rates]


def beside_bert(data: Path) -> list[str]:
    model, name = framevec.load(RUNS / "speed-english"), SHORT_NAMES["bert"]
    tokenizer, bert = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    texts = [example.text for example in splits(data, "snips").test[:100]]

    @torch.inference_mode()
    def peer(text: str) -> object:
        return bert(**tokenizer(text, return_tensors="pt"))

    rounds = [[median_ms(work, texts) for work in (model.encode, peer)] for _ in range(ROUNDS)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    return [f"{ours:.2f} ms", f"{theirs:.1f} ms", f"{theirs / ours:.0f}x"]


def commands(data: Path) -> Iterator[list[str]]:
    model, lines = RUNS / "speed-english", data / "snips" / "train" / "seq.in"
    tenfold = RUNS / "tenfold.txt"
    tenfold.write_bytes(lines.read_bytes() * 10)
    count = len(lines.read_bytes().splitlines())
    for label, runs, command in [
        ("`parse`, one text", 5, ["parse", model, "play some jazz"]),
        ("`parse`, one text, multilingual", 3, ["parse", RUNS / "speed-multilingual", "jazz"]),
        ("`search`, one text", 5, ["search", model, "play some jazz"]),
        (f"`parse --json`, {count:,} lines", 1, ["parse", model, "--json", "--input", lines]),
        (
            f"`parse --json`, {10 * count:,} lines",
            1,
            ["parse", model, "--json", "--input", tenfold],
        ),
    ]:
        elapsed, megabytes = statistics.median_low(framevec_process(*command) for _ in range(runs))
        yield [label, f"{elapsed:.2f} s", f"{megabytes:.0f} MB"]


def main() -> None:
    data = arguments(__doc__).parse_args().data
    rows = [row for reader in ("english", "multilingual") for row in beside_peer(data, reader)]
    print_table(["Encoder", "Input", "framevec", "sentence-transformers", "Ratio"], rows)
    print_table(["`encode`, one sentence", "bert-base in torch", "Ratio"], [beside_bert(data)])
    print_table(["From a cold process", "Time", "Peak memory"], commands(data))


if __name__ == "__main__":
    main()
