"""What is learned: a recipe joins networks and gives the losses of a batch."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from framevec.data import Example
from framevec.learn.augment.messages import MessageWriter
from framevec.learn.config import Hyperparameters
from framevec.learn.loop import mixed_precision
from framevec.learn.networks.encoder import NEW_RATE, Encoder
from framevec.learn.networks.frames import FrameWriter, LstmFrameReader, SentenceFrameReader
from framevec.learn.networks.joint import TextReader
from framevec.learn.training_set import TrainingSet
from framevec.runtime.intents import Calibration

PAPER_DIMENSIONS = 100


class Batch(NamedTuple):
    examples: list[Example]
    is_adversarial: bool


class Recipe(nn.Module):
    """Maps a `Batch` to named losses. Without a frame reader and writer, the space is bound."""

    frame_reader: LstmFrameReader | SentenceFrameReader | None
    writer: FrameWriter | None
    usual_calibration: Calibration
    message_writer: MessageWriter | None = None
    settings = Hyperparameters()

    def __init__(
        self, training_set: TrainingSet, text_reader: TextReader, frame_reader: str
    ) -> None:
        super().__init__()
        self.training_set = training_set
        self.text_reader = text_reader
        self.frame_reader = self.writer = None
        if frame_reader != "bound":
            frames = [example.frame for example in training_set.examples]
            names = frames, training_set.intents, training_set.labels, text_reader.width
            self.writer = FrameWriter(*names)
            if frame_reader == "lstm":
                self.frame_reader = LstmFrameReader(*names)
            else:
                self.frame_reader = SentenceFrameReader(frame_reader, frames, text_reader.width)

    def rates(self) -> dict[nn.Parameter, float]:
        rates = dict.fromkeys(self.parameters(), NEW_RATE)
        for module in self.modules():
            if isinstance(module, Encoder):
                rates |= module.rates()
        return rates


class PaperRecipe(Recipe):
    """Section II of Jung (2020): pull a text and its frame together, and write the frame back."""

    # Sigmoid vectors all point much the same way, so their cosines lie close together.
    usual_calibration = Calibration(scale=100.0, threshold=0.9, width=0.01, neighbour_weight=1.0)

    def __init__(self, training_set: TrainingSet, encoder: Encoder, frame_reader: str) -> None:
        super().__init__(
            training_set, TextReader(encoder, dimensions=PAPER_DIMENSIONS), frame_reader
        )

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        assert self.frame_reader is not None and self.writer is not None
        frames = [example.frame for example in batch.examples]
        with mixed_precision(self):
            of_texts = self.text_reader.read([example.text for example in batch.examples]).vectors
            of_frames = self.frame_reader.read(frames)
        intent, slots = self.writer.losses(torch.cat([of_texts, of_frames]), frames * 2)
        distance = 1 - (of_texts * of_frames).sum(dim=1).mean()
        return {"distance": distance, "intent": intent, "slots": slots}
