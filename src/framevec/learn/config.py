"""What a user may choose about a training."""

from dataclasses import dataclass

from framevec._util.errors import unknown_name
from framevec.data import DataError

EFFORTS = {"quick": 1 / 3, "normal": 1.0, "best": 1.5}
"""By how much each multiplies the work of training."""


@dataclass(frozen=True)
class Options:
    seed: int = 0
    effort: str = "normal"
    recipe: str = "default"
    text_reader: str | None = None
    frame_reader: str | None = None
    epochs: float | None = None
    vectors: str | None = None
    freeze: bool = False
    adapt: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.effort not in EFFORTS:
            raise unknown_name("effort", self.effort, EFFORTS)
        if self.recipe not in ("default", "paper"):
            raise unknown_name("recipe", self.recipe, ("default", "paper"))
        if self.recipe == "paper" and self.frame_reader == "bound":
            raise DataError("The bound frame reader needs spans, and the paper's recipe has none.")
        if self.epochs is not None and not 0 < self.epochs <= 10_000:
            raise DataError(f"Train for more than 0 and up to 10,000 epochs, not {self.epochs}.")
        if not 0 <= self.seed < 2**63:
            raise DataError(f"A seed is a whole number from 0 up to 2**63, not {self.seed}.")
        if self.vectors and self.text_reader != "lstm":
            raise DataError(f"--vectors is for the lstm text reader, not {self.text_reader}.")
        if self.freeze and not self.vectors:
            raise DataError("--freeze keeps word vectors as they are. Name them with --vectors.")
        if self.adapt and self.text_reader == "lstm":
            raise DataError(
                "--adapt continues a pretrained encoder. For the lstm reader, run `framevec words "
                "train` on the logs, and give the result as --vectors."
            )
