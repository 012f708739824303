"""What a text reader may start from besides a plain encoder: word vectors, or the user's logs."""

import logging
from collections.abc import Sequence
from random import Random

from framevec._util.progress import Progress
from framevec.formats import read
from framevec.learn.encoder_names import names_an_encoder
from framevec.learn.encoders import open_encoder
from framevec.learn.lm.bert_training import pretrained_on
from framevec.learn.lm.checkpoints import Run
from framevec.learn.lm.contexts import elmo_of
from framevec.learn.networks.encoder import Encoder
from framevec.learn.networks.on_vectors import OnElmo, OnEncoder, on_static
from framevec.words.settings import Method, Settings
from framevec.words.vectors import WordVectors

log = logging.getLogger(__name__)

MAX_LOG_LINES = 50_000


def on_vectors(name: str, texts: Sequence[str], freeze: bool) -> Encoder:
    if not names_an_encoder(name):
        vectors = WordVectors.load(name)
        if vectors.context is None:
            return on_static(vectors, texts, freeze)
        if network := elmo_of(vectors):
            return OnElmo(network, freeze)
    return OnEncoder(open_encoder(name, texts), freeze)


def adapted(
    name: str, texts: Sequence[str], logs: Sequence[str], seed: int, progress: Progress
) -> Encoder:
    """The encoder after masked-language training on the logs."""
    lines = list(dict.fromkeys(example.text for example in read(logs).for_training()))
    if len(lines) > MAX_LOG_LINES:
        log.info(
            f"Adapting to {MAX_LOG_LINES:,} of the {len(lines):,} distinct lines. "
            "`framevec words train --method bert` takes any number."
        )
        lines = Random(seed).sample(lines, MAX_LOG_LINES)

    def adapting(stage: str, done: int, total: int) -> None:
        progress("Adapting", done, total)

    settings = Settings.for_method(Method.BERT, base=name, seed=seed)
    with pretrained_on(lines, settings, Run(), adapting) as (folder, training):
        encoder = open_encoder(str(folder), texts)
    encoder.revision = training["revision"]
    return encoder
