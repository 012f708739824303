"""Store tiny artefacts with an earlier release, and record the answers that it gave.

    git archive COMMIT src | tar -x -C OLD
    PYTHONPATH=OLD/src python make.py format-N

Run it in this folder, once for each new format. Never rebuild the folder of a released one.
"""

import json
import sys
import tempfile
from pathlib import Path
from random import Random

import framevec
from framevec import words

SOURCE = Path("bot.yml")
TEXTS = [
    "fly from Oslo to Lima",
    "i need a flight to NYC",
    "book a flight from Quito to Rome",
    "is it raining in Rome",
    "what is the weather in Accra",
    "hello there",
    "play some jazz music",
]
ADDED = [
    framevec.Example("play some jazz music", "play_music"),
    framevec.Example("forecast for Oslo", "weather", [framevec.Span("city", start=13, end=17)]),
]


def shrink_lstm():
    """A narrow network is stored like a wide one, in a tenth of the space."""
    try:
        from framevec.learn import lstm
    except ImportError:
        from framevec.learn.networks import lstm
    lstm.EMBEDDING, lstm.HIDDEN, lstm.Lstm.width = 24, 24, 48


def model_answers(path, **options):
    model = framevec.train(framevec.read(SOURCE), text_reader="lstm", **options)
    model.add(ADDED if model.finds_spans else ADDED[:1])
    model.save(path)
    model = framevec.load(path)
    queries = ["is it raining in Rome", "fly from Oslo to Lima", "play some jazz music"]
    return {
        "intents": model.intents,
        "slots": [*map(str, model.slots)],
        "threshold": model.threshold,
        "examples": [example.to_json() for example in model.examples],
        "parses": [model.parse(text).to_json() for text in TEXTS],
        "hits": {q: [[hit.text, hit.score] for hit in model.search(q, k=3)] for q in queries},
    }


def vector_answers(path, vectors):
    vectors.training.pop("corpus", None)  # A path of the machine that ran this.
    vectors.save(path)
    vectors = words.WordVectors.load(path)
    answers = {
        "words": vectors.words,
        "method": vectors.method,
        "vectors": {word: vectors[word].tolist() for word in ("rome", "weather", "flihgt")},
        "similar": vectors.similar("rome", k=3),
    }
    if getattr(vectors, "context", None):
        answers["in_context"] = vectors.in_context([words.Use("fly to rome", 7, 11)]).tolist()
    return answers


def ngram_answers(path, corpus):
    words.train_ngrams(corpus, order=3).save(path)
    model = words.NgramModel.load(path)
    return {"words": model.words, "scores": {text: model.score(text) for text in TEXTS}}


def main(folder):
    shrink_lstm()
    answers = {
        "model": model_answers(folder / "model", epochs=150),
        "paper-model": model_answers(folder / "paper-model", recipe="paper", epochs=150),
    }
    lines = [example.text for example in framevec.read(SOURCE)]
    with tempfile.TemporaryDirectory() as temporary:
        corpus = Path(temporary, "corpus.txt")
        corpus.write_text("\n".join(Random(0).choices(lines, k=2500)))
        static = words.train(corpus, method="fasttext", dim=8, sample=0, threads=1)
        answers["fasttext"] = vector_answers(folder / "fasttext", static)
        if hasattr(words, "train_ngrams"):  # Format 1 had neither n-gram models nor ELMo.
            answers["ngrams"] = ngram_answers(folder / "ngrams", corpus)
            elmo = framevec.train_vectors(corpus, method="elmo", dim=8, epochs=2, threads=1)
            answers["elmo"] = vector_answers(folder / "elmo", elmo)
    records = [f"{json.dumps(name)}: {json.dumps(each)}" for name, each in answers.items()]
    (folder / "answers.json").write_text("{\n" + ",\n".join(records) + "\n}\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
