"""The `framevec words` commands that learn from a corpus."""

from pathlib import Path
from typing import Annotated, Any

import typer

import framevec
from framevec import words
from framevec.cli.options import AsJson, Force
from framevec.cli.output import print_json, progress_bars, tell
from framevec.cli.words.evaluate import show_likelihoods
from framevec.words.settings import (
    CBOW_RATE,
    DEFAULTS,
    SCRATCH,
    Method,
    Options,
    Settings,
    Smoothing,
)

Corpus = Annotated[list[Path], typer.Argument(help="UTF-8 text: plain, .gz, .xz or .bz2.")]
KeepCase = Annotated[bool, typer.Option("--keep-case", help="Do not lower-case.")]
Pretokenized = Annotated[
    bool, typer.Option("--pretokenized", help="Divide words at white space only.")
]
HeldOut = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Text to report a language model's perplexity on."),
]


def _by_method(name: str, help: str) -> Any:
    """An option whose default depends on the method."""
    defaults = [
        f"{method} {known[name] or 'to suit the run'}"
        for method, known in DEFAULTS.items()
        if name in known
    ]
    return typer.Option(help=help, show_default=", ".join(defaults))


def train(
    context: typer.Context,
    corpus: Corpus,
    output: Annotated[Path, typer.Option("-o", "--output", help="The folder to save in.")],
    method: Method = "word2vec",
    cbow: Annotated[bool, typer.Option("--cbow", help="CBOW instead of skip-gram.")] = False,
    dim: Annotated[
        int | None,
        typer.Option(
            help="Numbers in a vector.",
            show_default=f"{Settings.dim}; elmo and a new bert {DEFAULTS['elmo']['dim']}",
        ),
    ] = None,
    window: Annotated[int | None, _by_method("window", "Words of context on each side.")] = None,
    negative: Annotated[int | None, _by_method("negative", "Negative samples.")] = None,
    epochs: Annotated[int | None, _by_method("epochs", "Passes over the data.")] = None,
    min_count: Annotated[
        int | None,
        typer.Option(help="Leave out rarer words.", show_default=str(Settings.min_count)),
    ] = None,
    sample: Annotated[
        float | None, _by_method("sample", "Thin out words above this frequency; 0 keeps all.")
    ] = None,
    rate: Annotated[
        float | None, _by_method("rate", f"The learning rate; {CBOW_RATE} for CBOW.")
    ] = None,
    x_max: Annotated[float | None, _by_method("x_max", "The count of full weight.")] = None,
    threads: Annotated[int | None, typer.Option(show_default="all cores")] = None,
    seed: Annotated[int, typer.Option(help="Exact with one thread.")] = Settings.seed,
    keep_case: KeepCase = False,
    pretokenized: Pretokenized = False,
    base: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=f"The encoder that bert continues, or {SCRATCH} for a small new one.",
            show_default="follows the text's language",
        ),
    ] = None,
    next_sentence: Annotated[
        bool, typer.Option("--next-sentence", help="bert also learns which sentence follows.")
    ] = False,
    held_out: HeldOut = None,
) -> None:
    """Train word vectors on raw text. A stopped run of elmo or bert resumes when repeated."""
    options = {name: context.params[name] for name in Options.__annotations__}
    with progress_bars() as progress:
        vectors = framevec.train_vectors(
            *corpus,
            output=output,
            base=base,
            next_sentence=next_sentence,
            held_out=held_out,
            method=method,
            cbow=cbow,
            tokenizer=words.Tokenizer(keep_case, pretokenized),
            progress=progress,
            **options,
        )
    tell(f"Saved {len(vectors):,} vectors of {vectors.dim} dimensions in {output}.")


def lm(
    corpus: Corpus,
    output: Annotated[Path, typer.Option("-o", "--output", help="A folder, or FILE.arpa.")],
    order: Annotated[int, typer.Option(help="Words in an n-gram, up to 6.")] = 3,
    smoothing: Smoothing = "kneser-ney",
    min_count: Annotated[int, typer.Option(help="Count rarer words as <unk>.")] = 1,
    keep_case: KeepCase = False,
    pretokenized: Pretokenized = False,
    held_out: HeldOut = None,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Build an n-gram language model. A line is a sentence."""
    from framevec.words.io.store import check_ngram_path
    from framevec.words.io.text import lines_of

    check_ngram_path(output, [*corpus, held_out], force)
    with progress_bars() as progress:
        model = words.train_ngrams(
            *corpus,
            order=order,
            smoothing=smoothing,
            min_count=min_count,
            tokenizer=words.Tokenizer(keep_case, pretokenized),
            progress=progress,
        )
    likelihood = model.total(lines_of([held_out])) if held_out else None
    model.save(output, force=force)
    ngrams = sum(len(level.keys) for level in model.levels)
    tell(f"Saved {ngrams:,} n-grams in {output}.")
    if likelihood and as_json:
        print_json(likelihood.to_json())
    elif likelihood:
        show_likelihoods([(str(held_out), likelihood)])
