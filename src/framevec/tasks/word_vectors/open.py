"""Word vectors of every kind: the static ones from `words`, and the neural ones from `learn`."""

from os import fspath
from pathlib import Path
from typing import Unpack

from framevec import words
from framevec._util.errors import require_extra
from framevec._util.outputs import check_not_input
from framevec._util.progress import Progress, silent
from framevec.data import DataError
from framevec.learn.encoder_names import names_an_encoder
from framevec.words.io import store
from framevec.words.settings import AnyPath, Method, Options, Settings
from framevec.words.tokens import Tokenizer
from framevec.words.vectors import WordVectors


def open_vectors(name: AnyPath) -> WordVectors:
    """Open saved vectors, another tool's file, or a pretrained encoder by its name.

    >>> open_vectors("bert").in_context([Use("a Broadway play", 11, 15)]).shape
    (1, 768)
    """
    if not names_an_encoder(fspath(name)):
        return WordVectors.load(name)
    require_extra("train", "torch", "onnx", "transformers")
    from framevec.learn.lm.contexts import LiveContext, encoder_vectors
    from framevec.learn.networks.pretrained import Checkpoint

    encoder = Checkpoint(fspath(name)).encoder()
    return encoder_vectors(encoder, LiveContext(encoder), {"method": "encoder"})


def train_vectors(
    *corpus: AnyPath,
    output: AnyPath | None = None,
    method: Method = "word2vec",
    cbow: bool = False,
    base: AnyPath | None = None,
    next_sentence: bool = False,
    held_out: AnyPath | None = None,
    tokenizer: Tokenizer | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> WordVectors:
    """Train word vectors on text files by any method, and save them in `output` if it is given.

    The keywords are the options of `framevec words train`. With an `output`, ELMo and BERT keep a
    checkpoint beside it, and resume from one that is there.

    >>> elmo = train_vectors("wiki.txt", output="elmo", method="elmo", held_out="more.txt")
    """
    paths, tokenizer = [Path(path) for path in corpus], tokenizer or Tokenizer()
    base = fspath(base) if base else None
    settings = Settings.for_method(method, cbow, base, next_sentence, **options)
    if held_out and method != "elmo":
        raise DataError(f"--held-out does not apply to {method}.")
    if method == "bert" and tokenizer != Tokenizer():
        raise DataError("BERT has its own tokenizer. Leave out --keep-case and --pretokenized.")
    if output:
        store.folder(Path(output)).check_writable()
        check_not_input(Path(output), [base])
    if method != "elmo" and method != "bert":
        vectors = words.train(
            *paths, method=method, cbow=cbow, tokenizer=tokenizer, progress=progress, **options
        )
        if output:
            vectors.save(output)
        return vectors

    require_extra("train", "torch", "onnx", "transformers")
    from framevec.learn.lm.checkpoints import Run
    from framevec.learn.loop import seeded, using_threads

    run = Run(Path(f"{Path(output).resolve()}.checkpoint") if output else None)
    with seeded(settings.seed), using_threads(settings.threads):
        if method == "elmo":
            require_extra("words", "numba")
            from framevec.learn.lm.elmo_training import train_elmo

            test = Path(held_out) if held_out else None
            vectors = train_elmo(paths, settings, tokenizer, test, run, progress)
        else:
            from framevec.learn.lm.bert_training import train_bert

            vectors = train_bert(paths, settings, run, progress)
    vectors.training.update(run.stopwatch.read(), corpus=[str(path.resolve()) for path in paths])
    if output:
        vectors.save(output)
    run.discard()
    return vectors
