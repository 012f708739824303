"""Train a default encoder on the bots here, and save the difference in the package."""

import argparse
from copy import deepcopy
from random import Random
from typing import NamedTuple

from framevec.cli.output import progress_bars
from framevec.learn.loop import Loop, seeded
from framevec.learn.networks.pretrained import Checkpoint
from framevec.learn.prefinetuned.delta import FOLDER, Delta
from prefinetuning.bots import bot_files
from prefinetuning.recipe import ManyBots


class Plan(NamedTuple):
    steps: int
    density: float
    """The two files together must stay under 4 MB."""


PLANS = {"english": Plan(5000, 0.22), "multilingual": Plan(2800, 0.145)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("encoder", choices=PLANS)
    name = parser.parse_args().encoder
    (steps, density), english = PLANS[name], bot_files("en")
    others = english if name == "english" else sorted({*bot_files()} - {*english})
    with seeded(0), progress_bars() as progress:
        encoder = Checkpoint(name).encoder()
        before = deepcopy(encoder.state_dict())
        bots = ManyBots(encoder, [english, others], Random(0))
        Loop(bots, bots.parameter_groups(), steps, progress).run(range(steps), steps)
    Delta.between(before, encoder, bots.requests, density).save(FOLDER / f"{name}.npz")


if __name__ == "__main__":
    main()
