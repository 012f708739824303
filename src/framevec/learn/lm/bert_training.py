"""BERT as a method of `words train`: from text files to vectors that are also an encoder."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from framevec._util.progress import Progress
from framevec.data import Example
from framevec.learn.encoders import SAMPLE, default_reader
from framevec.learn.lm.checkpoints import Run
from framevec.learn.lm.contexts import encoder_vectors, saved_encoder
from framevec.learn.lm.pretraining import pretrained_on
from framevec.learn.lm.sentences import Sentences
from framevec.learn.networks.pretrained import FILES, Checkpoint
from framevec.words.io.text import lines_of
from framevec.words.settings import Settings
from framevec.words.vectors import WordVectors


def train_bert(
    paths: Sequence[Path], settings: Settings, run: Run, progress: Progress
) -> WordVectors:
    """Train `settings.base`, or else the default encoder of the text's language."""
    text = Sentences(lines_of(paths))
    base = settings.base or default_reader([Example(each, None) for each in text.sample(SAMPLE)])
    with pretrained_on(text, replace(settings, base=base), run, progress) as (folder, training):
        files = {name: (folder / name).read_bytes() for name in FILES}
        encoder = Checkpoint(str(folder)).encoder()
        return encoder_vectors(encoder, saved_encoder(encoder, files), training)
