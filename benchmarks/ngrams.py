"""The trigram model: its speed beside NLTK's, its sums, and its scores beside KenLM's.

python -m benchmarks.ngrams DATA [--parts speed kenlm]
"""

import tempfile
from itertools import islice
from pathlib import Path

from benchmarks.common import arguments, framevec_process, print_table, seconds
from benchmarks.contextual import corpus_split
from framevec.words import Tokenizer, train_ngrams
from framevec.words.io.text import lines_of

NLTK_LINES = 13_000
CONTEXTS = 200


def speed(data: Path) -> None:
    from nltk.lm import KneserNeyInterpolated
    from nltk.lm.preprocessing import padded_everygram_pipeline

    files = sorted((data / "corpus").iterdir())
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "text.txt")
        with plain.open("w", encoding="utf-8") as file:
            file.writelines(lines_of(files))
        runs = {
            f"framevec, to {name}": framevec_process("words", "lm", plain, "-o", Path(folder, name))
            for name in ("folder", "file.arpa")
        }
        words = sum(len(line.split()) for line in lines_of([plain]))
    lines = list(islice(lines_of(files), NLTK_LINES))
    some, tokenized = sum(len(line.split()) for line in lines), [*map(Tokenizer(), lines)]
    theirs = seconds(lambda: KneserNeyInterpolated(3).fit(*padded_everygram_pipeline(3, tokenized)))
    rows = [
        [
            name,
            f"{words:,}",
            f"{time:.1f} s",
            f"{theirs / some * words / time:.1f}x",
            f"{peak:,.0f} MB",
        ]
        for name, (time, peak) in runs.items()
    ]
    rows.append(["NLTK", f"{some:,}", f"{theirs:.1f} s", "", ""])
    print_table(["Tool", "Words", "Time", "Words a second / NLTK's", "Peak memory"], rows)


def kenlm(data: Path) -> None:
    from kenlm import Model

    train, held_out = corpus_split(data)
    ours = train_ngrams(train)
    with tempfile.TemporaryDirectory() as folder:
        ours.save(Path(folder, "model.arpa"))
        theirs = Model(f"{folder}/model.arpa")
    lines = [" ".join(ours.tokenizer(line)) for line in lines_of([held_out])]
    # KenLM's own total is a 32-bit sum, which loses digits over a long paragraph.
    gaps = [
        abs(found.log10 - sum(log10 for log10, _, _ in theirs.full_scores(line)))
        for line, found in zip(lines, ours.score_many(lines), strict=True)
    ]
    print(f"Largest difference from KenLM over {len(gaps):,} lines: {max(gaps):.1e}")
    starts = [" ".join(line.split()[: at % 7]) for at, line in enumerate(lines[:CONTEXTS])]
    error = max(abs(sum(ours.next_words(start).values()) - 1) for start in starts)
    print(f"Largest error of a sum of probabilities over {len(starts)} contexts: {error:.1e}")


if __name__ == "__main__":
    parts = {"speed": speed, "kenlm": kenlm}
    parser = arguments(__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    given = parser.parse_args()
    for part in given.parts:
        parts[part](given.data)
