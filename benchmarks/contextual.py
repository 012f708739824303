"""ELMo beside the trigram, word senses, the downstream table and adapting to logs.

    python -m benchmarks.contextual DATA [--parts perplexity senses table adapt]

Times are CPU times. Vectors and finished rows are kept, so that a run can be resumed.
"""

import lzma
import re
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import framevec
from benchmarks.common import (
    RUNS,
    arguments,
    divided,
    few_of_each,
    kept_result,
    percent,
    print_table,
    splits,
)
from framevec.tasks.word_vectors.compare import compare_vectors
from framevec.tasks.word_vectors.downstream import Task
from framevec.tasks.word_vectors.open import open_vectors, train_vectors
from framevec.words import Tokenizer, Use, train_ngrams
from framevec.words.embeddings import unit
from framevec.words.epochs import Stopwatch
from framevec.words.io.text import lines_of, sentences
from framevec.words.io.wordsets import WordSets

METHODS = "lsa", "word2vec", "glove", "fasttext", "elmo"
ENCODERS = "english", "bert"
PAIRS = "EN-SIMLEX-999.txt", "EN-WS-353-ALL.txt"
DRAWS = {"10 an intent": {"per_intent": 10}, "2,000 in all": {"examples": 2000, "effort": "quick"}}
CUES = {
    "sport": "league touchdown inning innings yard yards quarterback baseball football ball umpire",
    "theatre": "theatre theater broadway playwright actor actors actress drama staged shakespeare",
}
NOUN_PLAY = re.compile(r"\b(?:[Aa]|[Tt]he|his|her|\w+'s) (?:(?!to )[\w-]+ )?(play)\b")
PLAYS = {
    "The shortstop made a spectacular play in the ninth inning": "sport",
    "Chico Ruiz made a spectacular play on Alusik's grounder": "sport",
    "Olivia De Havilland signed to do a Broadway play for Garson": "theatre",
    "a Broadway play": "theatre",
}


def corpus_split(data: Path) -> tuple[Path, Path]:
    """Of each hundred articles, the first is held out, and the 51st is left for tuning."""
    train, held_out = RUNS / "wiki-train.txt", RUNS / "wiki-held-out.txt"
    if not held_out.exists():
        RUNS.mkdir(exist_ok=True)
        text = lzma.decompress((data / "corpus" / "enwiki-100mb.txt.xz").read_bytes()).decode()
        articles = [article for article in text.split("\n\n") if article.strip()]
        kept = [article for place, article in enumerate(articles) if place % 50]
        for path, some in (train, kept), (held_out, articles[::100]):
            path.write_text("\n\n".join(some) + "\n", encoding="utf-8")
    return train, held_out


def kept_vectors(data: Path, name: str) -> str:
    if name in ENCODERS:
        return name
    if not (path := RUNS / f"wiki-{name}").exists():
        train, held_out = corpus_split(data)
        test = held_out if name == "elmo" else None
        train_vectors(train, output=path, method=name, held_out=test, threads=1)
    return str(path)


def perplexity(data: Path) -> None:
    train, held_out = corpus_split(data)
    elmo = open_vectors(kept_vectors(data, "elmo"))
    rows = []
    for order in 3, 5:
        model = train_ngrams(train, order=order, min_count=elmo.training["min_count"])
        assert model.words[3:] == elmo.words
        found, time = model.total(lines_of([held_out])), model.training["cpu_seconds"]
        rows.append([f"Kneser-Ney, order {order}", f"{found.perplexity:.1f}", f"{time:.0f} s"])
    for way, value in elmo.training["perplexity"].items():
        rows.append([f"ELMo, {way}", f"{value:.1f}", f"{elmo.training['cpu_seconds']:.0f} s"])
    print_table(["Model", "Perplexity", "CPU time"], rows)
    print(f"{len(elmo):,} words in the vocabulary, {found.tokens:,} held-out tokens")


def senses(data: Path) -> None:
    """Cue words in its paragraph give each "play" a sense. The models read its sentence."""
    labelled: dict[Use, str] = {}
    for line in lines_of(corpus_split(data)[:1]):
        if "play" in line and (sense := _sense_of(line)):
            found = ((text, NOUN_PLAY.search(text)) for text in sentences(line))
            labelled |= {Use(text, *play.span(1)): sense for text, play in found if play}
    labels = np.array(list(labelled.values()))
    queries = [Use(text, *NOUN_PLAY.search(text).span(1)) for text in PLAYS]
    columns = []
    for name in "elmo", "bert":
        read = unit(open_vectors(kept_vectors(data, name)).in_context([*labelled, *queries]))
        cosines = read @ read[: len(labels)].T
        np.fill_diagonal(cosines, -1)
        nearest = labels[np.argsort(-cosines)[:, :10]]
        shares = [(nearest[: len(labels)][labels == sense] == sense).mean() for sense in CUES]
        rows = zip(nearest[len(labels) :], PLAYS.values(), strict=True)
        columns.append([*map(percent, shares), *(f"{sum(row == s)} of 10" for row, s in rows)])
    names = [f"All {sum(labels == sense)} uses in {sense}" for sense in CUES] + list(PLAYS)
    print_table(
        ["Neighbours in the same sense", "ELMo", "bert-base"], zip(names, *columns, strict=True)
    )


def _sense_of(paragraph: str) -> str | None:
    words = set(Tokenizer()(paragraph))
    found = [sense for sense, cues in CUES.items() if not words.isdisjoint(cues.split())]
    return found[0] if len(found) == 1 else None


def table(data: Path) -> None:
    names, sets = [*METHODS, *ENCODERS], data / "wordsets"
    tests = WordSets.read(sets / "questions-words.txt", [sets / f for f in PAIRS], sets / "wic")

    def scored(name: str) -> dict:
        return next(compare_vectors([kept_vectors(data, name)], tests)).to_json()

    rows = []
    for name in names:
        found = kept_result(f"vectors-{name}", partial(scored, name))
        pairs = [f"{value:.2f}" for value in found["pairs"].values()]
        shares = [percent(found[test], found[f"{test}_coverage"]) for test in ("analogy", "unseen")]
        time = found["cpu_seconds"] and f"{found['cpu_seconds']:,.0f} s"
        rows.append([name, *pairs, *shares, percent(found["wic"]), time or "–"])
    print_table(["Vectors", *PAIRS, "Analogies / covered", "Unseen / covered", "WiC", "Time"], rows)

    snips = framevec.read(data / "snips")
    for draw, size in DRAWS.items():
        task = Task.of(snips, **size)
        runs = {"symbolic": [task.symbolic, None], "scratch": [None, task.from_scratch]}
        for name in names:
            if name == "bert" and "examples" in size:
                continue  # It would take longer than all the other rows together.
            path = kept_vectors(data, name)
            runs[name] = [
                partial(task.frozen, path),
                partial(task.fine_tuned, path, name in ENCODERS),
            ]
        rows = []
        for name, ways in runs.items():
            rows.append([name])
            for way, run in zip(("frozen", "tuned"), ways, strict=True):
                found = kept_result(f"task-{len(task.train)}-{name}-{way}", run)
                rows[-1] += [percent(*found[:2]), f"{found[2]:.0f} s"] if found else ["", ""]
        print_table([draw, "Frozen", "Time", "Fine-tuned", "Time"], rows)


def adapt(data: Path) -> None:
    """Ten labelled examples an intent. The logs are the other training texts, but for a dev set."""
    banking = splits(data, "banking77")
    dev, rest = divided(banking.train, 1500)
    examples = few_of_each(rest, 10)
    with tempfile.TemporaryDirectory() as folder:
        framevec.write([framevec.Example(e.text, None) for e in rest], logs := f"{folder}/l.jsonl")
        rows = []
        for name, options in ("Plain", {}), ("--adapt", {"adapt": logs}):
            stopwatch = Stopwatch()
            model = framevec.train(examples, **options)
            time = f"{stopwatch.read()['cpu_seconds']:.0f} s"
            scores = [
                framevec.evaluate(model, part).intent_accuracy for part in (dev, banking.test)
            ]
            rows.append([name, *map(percent, scores), time])
    print_table([f"{len(rest):,} log lines", "Dev", "Test", "CPU time"], rows)


if __name__ == "__main__":
    parts = {"perplexity": perplexity, "senses": senses, "table": table, "adapt": adapt}
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    given = parser.parse_args()
    for part in given.parts:
        parts[part](given.data)
