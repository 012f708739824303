"""Routing on the tool-calls set: the share answered, its precision, and the time that it takes.

`accuracy` trains on 2,000 and on 200 logged calls. With --peer, the Python of an environment that
has semantic-router, it adds that library's choice of tool from the same pretrained encoder.
`speed` times a training, and `route` beside `parse` and beside a small LLM that writes the call.
"""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

import framevec
from benchmarks.common import (
    RUNS,
    arguments,
    framevec_process,
    kept_model,
    median_ms,
    percent,
    print_table,
    seconds,
)
from framevec import Dataset

SIZES = (2000, 200)
ROUNDS = 5
LLM = "HuggingFaceTB/SmolLM2-360M-Instruct"


def logs(folder: Path, name: str, size: int | None = None) -> Dataset:
    data = framevec.read(folder / "tools.json", folder / f"{name}.jsonl")
    return replace(data, examples=data.examples[:size])


def accuracy(folder: Path, split: str, peer: Path | None) -> Iterator[list[str]]:
    test = logs(folder, split)
    for size in SIZES:
        train = logs(folder, "train", size)
        model = kept_model(f"routing-{size}", train)
        scores = framevec.evaluate_routes(model, test)
        theirs = peer and peer_accuracy(peer, model.training["text_reader"], train, test)
        yield [f"{size:,}", *map(percent, scores.summary.values()), percent(theirs)]


def peer_accuracy(python: Path, encoder: str, train: Dataset, test: Dataset) -> float:
    """Its routes have the same logged texts, and the tools' descriptions."""
    routes = {name: [tool.description] for name, tool in train.tools.items()}
    for turn in train:
        routes.get(turn.intent, []).append(turn.text)
    called = [turn for turn in test if turn.calls]
    queries = [turn.text for turn in called]
    texts = [*dict.fromkeys([*queries, *(text for each in routes.values() for text in each)])]
    with tempfile.TemporaryDirectory() as temporary:
        task = Path(temporary, "task.json")
        task.write_text(json.dumps({"routes": routes, "queries": queries, "texts": texts}))
        np.save(task.with_suffix(".npy"), embedded(encoder, texts))
        script = Path(__file__).with_name("semantic_router_choices.py")
        subprocess.run([python, "-I", script, task], check=True)
        choices = json.loads(task.read_text())
    return statistics.mean(name == turn.intent for name, turn in zip(choices, called, strict=True))


@torch.no_grad()
def embedded(encoder: str, texts: list[str]) -> np.ndarray:
    """Mean pooling, as sentence-transformers does it for this encoder."""
    tokenizer, network = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)
    sums = []
    for first in range(0, len(texts), 32):
        batch = tokenizer(texts[first : first + 32], padding=True, return_tensors="pt")
        sums.append((network(**batch)[0] * batch["attention_mask"][..., None]).sum(dim=1))
    return torch.nn.functional.normalize(torch.cat(sums)).numpy()


def speed(folder: Path, llm: str, llm_calls: int, retrain: bool) -> Iterator[list[str]]:
    path = RUNS / "routing-2000"
    if retrain or not path.exists():
        took, _ = framevec_process(
            "train", folder / "tools.json", folder / "train.jsonl", "-o", path
        )
        yield ["Training on 2,000 calls", f"{took:.0f} s", ""]
    model, dev = framevec.load(path), logs(folder, "dev")
    texts, now = [turn.text for turn in dev], dev[0].now
    works = (lambda text: model.parse(text, now=now), lambda text: model.route(text, now=now))
    rounds = [[median_ms(work, texts) for work in works] for _ in range(ROUNDS)]
    parse_ms, route_ms = map(statistics.median, zip(*rounds, strict=True))
    yield ["route", f"{route_ms:.2f} ms", ""]
    yield ["parse", f"{parse_ms:.2f} ms", f"route takes {route_ms / parse_ms:.2f}x"]
    for label, took in llm_seconds(llm, dev, llm_calls).items():
        yield [
            f"{llm}, {label}",
            f"{took:.2f} s",
            f"route is {1000 * took / route_ms:,.0f}x faster",
        ]


@torch.no_grad()
def llm_seconds(name: str, dev: Dataset, count: int) -> dict[str, float]:
    """The median time to write as many tokens as the logged call has, whatever they are.

    The prompt has the right tool's schema alone, which favours the LLM.
    """
    tokenizer = AutoTokenizer.from_pretrained(name)
    llm = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)

    def took(prompt: list[dict[str, str]], tokens: int) -> float:
        given = tokenizer.apply_chat_template(
            prompt, add_generation_prompt=True, return_dict=True, return_tensors="pt"
        )
        lengths = {"min_new_tokens": tokens, "max_new_tokens": tokens}
        return seconds(lambda: llm.generate(**given, **lengths, do_sample=False))

    times = []
    for turn in [turn for turn in dev if turn.calls][:count]:
        tool = json.dumps(dev.tools[turn.intent].to_json())
        system = {"role": "system", "content": f"Answer with a JSON call of this tool: {tool}"}
        user = {"role": "user", "content": turn.text}
        tokens = len(tokenizer.encode(json.dumps(turn.calls[0].to_json())))
        times.append((took([system, user], tokens), took([user], tokens)))
    labels = "with the schema in its prompt", "with the text alone"
    return dict(zip(labels, map(statistics.median, zip(*times, strict=True)), strict=True))


if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("what", choices=["accuracy", "speed"])
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--peer", type=Path, help="a Python that has semantic-router 1.1")
    parser.add_argument("--llm", default=LLM)
    parser.add_argument("--llm-calls", type=int, default=15)
    parser.add_argument("--no-training", action="store_true", help="time the kept model")
    options = parser.parse_args()
    folder = options.data / "tool-calls"
    if options.what == "accuracy":
        measures = ["answered", "precision", "always: whole call", "always: tool", "tool in top 3"]
        headings = ["logged calls", *measures, "no tool, refused", "semantic-router: tool"]
        print_table(headings, accuracy(folder, options.split, options.peer))
    else:
        rows = speed(folder, options.llm, options.llm_calls, not options.no_training)
        print_table(["", "time", ""], rows)
