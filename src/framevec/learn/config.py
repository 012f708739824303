"""The settings of a training: what a user may choose, and the hyperparameters."""

from dataclasses import dataclass
from typing import Any, Literal

from framevec._util.errors import unknown_name
from framevec.data import DataError

Effort = Literal["quick", "normal", "best"]
RecipeName = Literal["default", "paper"]

EFFORTS = {"quick": 1 / 3, "normal": 1.0, "best": 2.0}
"""By how much each multiplies the work of training. Large data gains nothing from more."""


@dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    """Those of the default recipe. A model records the ones that it was trained with."""

    scale: float = 16.0
    """From cosines to logits."""
    no_intent: float = 0.4
    """The cosine that the right intent must beat, and that random letters must stay under."""
    intent_margin: float = 0.1
    """By how much the right intent's cosine should beat the others."""
    tag_margin: float = 2.0
    """The same for the right tag, in log odds."""
    rare_tag_margin: float = 0.0
    """More, over the fourth root of a tag's count (LDAM, Cao et al. 2019)."""
    tagger_discount: float = 1.0
    """Of the tagger's weight in the score, which is fitted before training makes it surer."""
    scope_slack: float = 1 / 3
    """Of the gap down to strangers, the share that is allowed for users who write less tidily."""
    slot_weight: float = 4.0
    drift_weight: float = 0.15
    few_shot_drift_weight: float = 0.5
    """At 10 examples an intent or fewer, the pretrained vectors deserve more trust."""
    random_texts: int = 512
    """Texts of random words, which stand for all the topics that the data lacks."""
    random_text_weight: float = 1.5
    names_a_batch: int = 2
    """An intent's name, read as words, is one more example of it."""
    name_weight: float = 2.0
    """As how many examples its name counts where an intent's vector starts."""
    trained_layers: int | None = None
    """How many of the encoder's layers, from the top. None for all."""
    encoder_rate_factor: float = 1.0
    head_rate: float = 1.5e-3
    few_shot_slowing: float = 0.5
    token_dropout: float = 0.2
    """The chance that a rare token of a value is hidden."""
    common_count: int = 30
    """A token that occurs this often is hidden half as much as a rare one."""
    few_shot_dropout: float = 0.08

    swap_share: float = 0.5
    """Of the values in a batch, the share that is swapped for others of their slot."""
    random_value_share: float = 0.4
    """Of the values swapped into a wholly open slot, the share that is made of random words."""
    new_name_share: float = 0.02
    """The same for made-up names, in any slot. Without them a large bot knows only its cities."""
    many_values: int = 25
    """A slot with this many values gets half that share, and one with a few hardly any."""
    proper_name_share: float = 0.6
    """More made-up names, for a slot whose values are all capitalised and all different."""
    stray_sign_share: float = 0.1
    lower_case_share: float = 0.3
    typo_share: float = 0.1

    request_weight: float = 1.5
    """Of the loss on the tags that tell chat, negation and where requests begin."""
    request_rate: float = 6e-3
    """A fast head with a small weight learns these tags with little change to the encoder."""
    full_share_examples: int = 1000
    """The shares below hold up to this many examples, and fall with the square root of more."""
    chat_share: float = 0.16
    background_share: float = 0.08
    pair_share: float = 0.1
    negation_share: float = 0.12
    not_negation_share: float = 0.12
    action_share: float = 1.0
    """Of the batches, the share that gains an example with another action, as a near miss."""
    correction_share: float = 0.1
    list_share: float = 0.3
    filler_share: float = 0.03
    bare_share: float = 1.0
    """Of the batches, the share that gains a bare value, if the examples have such."""


PREFINETUNED_SETTINGS: dict[str, Any] = {
    "trained_layers": 6,
    "encoder_rate_factor": 2.0,
    "head_rate": 3e-3,
    "tag_margin": 1.5,
    "rare_tag_margin": 4.0,
    "tagger_discount": 0.8,
    "scope_slack": 0.2,
    "chat_share": 0.05,
    "background_share": 0.03,
    "pair_share": 0.03,
    "negation_share": 0.08,
    "not_negation_share": 0.04,
    "correction_share": 0.03,
}
"""For an encoder that knows untidy messages already, and needs only to be reminded of them."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `framevec.train`, checked."""

    seed: int = 0
    effort: Effort = "normal"
    recipe: RecipeName = "default"
    text_reader: str | None = None
    frame_reader: str | None = None
    epochs: float | None = None
    vectors: str | None = None
    freeze: bool = False
    adapt: tuple[str, ...] = ()
    prefinetuned: bool = True
    """Whether to start from what the encoder has learned on other bots, if it is a default one."""
    all_scripts: bool = False
    """Whether the multilingual encoder keeps the words of scripts that the data lacks."""
    hyperparameters: Hyperparameters = Hyperparameters()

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
