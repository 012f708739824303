"""Request bodies."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from framevec.data import DataError, Frame
from framevec.server import limits


def _short(text: str) -> str:
    if len(text) > limits.TEXT_CHARACTERS:
        raise ValueError(f"has {len(text):,} characters; the limit is {limits.TEXT_CHARACTERS:,}")
    return text


# Pydantic's own length check refuses half an emoji, which chat clients do send.
Text = Annotated[
    str, AfterValidator(_short), Field(json_schema_extra={"maxLength": limits.TEXT_CHARACTERS})
]
Texts = Annotated[list[Text], Field(max_length=limits.BATCH, fail_fast=True)]


def within_limit(frames: Iterable[Frame]) -> list[Frame]:
    """Collect frames, and raise `DataError` as soon as they have too many slots in all."""
    kept, slots = [], 0
    for frame in frames:
        kept.append(frame)
        if (slots := slots + len(frame.slots)) > limits.SLOTS:
            raise DataError(f"The frames have more than {limits.SLOTS:,} slots. Send fewer.")
    return kept


def _example(**body: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [body]})


class StrictRequest(BaseModel):
    """A body that refuses unknown fields, and values of another type."""

    model_config = ConfigDict(extra="forbid", strict=True)
    one_of: ClassVar[tuple[str, ...]] = ()
    """Fields of which exactly one must be given."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.one_of and sum(getattr(self, name) is not None for name in self.one_of) != 1:
            raise ValueError(f"give either {' or '.join(self.one_of)}")
        return self


class RasaMessage(BaseModel):
    """Other fields, such as `message_id`, are ignored."""

    model_config = _example(text="fly from Dallas to Boston")

    text: Text
    token: Any = Field(None, description="The server's token, if it is not given otherwise.")


class ParseRequest(StrictRequest):
    model_config = _example(text="fly from Dallas to Boston")

    text: Text | None = None
    texts: Texts | None = Field(None, description="Many, instead of `text`.")
    now: Text | None = Field(None, description="What `tomorrow` counts from, in ISO 8601.")
    expect: Text | Texts | None = Field(None, description="The slots that the bot just asked for.")
    lookups: dict[str, list[str] | dict[str, str]] | None = Field(
        None, description="This user's own names, by slot: a list, or names to their values."
    )
    intents: Text | Texts | None = Field(None, description="The only intents that are possible.")
    one_of = "text", "texts"


class RouteRequest(StrictRequest):
    model_config = _example(text="weather in KL tomorrow")

    text: Text | None = None
    texts: Texts | None = Field(None, description="Many, instead of `text`.")
    now: Text | None = Field(None, description="What `tomorrow` counts from, in ISO 8601.")
    threshold: float | None = Field(None, ge=0, le=1, description="In place of the trained one.")
    one_of = "text", "texts"


class Query(StrictRequest):
    text: Text | None = None
    frame: Text | None = Field(None, description="A frame sentence, instead of `text`.")
    one_of = "text", "frame"

    def query(self) -> str | Frame:
        """The text, or the parsed frame."""
        return (self.text or "") if self.frame is None else Frame.parse(self.frame)


class SearchRequest(Query):
    model_config = _example(text="fly from Dallas to Boston", k=3)

    k: int = Field(10, ge=1, le=limits.BATCH, description="How many hits.")
    plus: Texts = Field([], description="Search as if the query had these slots too.")
    minus: Texts = Field([], description="Search as if the query lacked these slots.")
    among: Literal["examples", "logs"] = Field(
        "examples", alias="in", description="`logs` are the lines of the server's `--index`."
    )


class RerankRequest(StrictRequest):
    model_config = _example(
        text="fly to Boston",
        candidates=["book_flight(city:from=Boston)", "book_flight(city:to=Boston)"],
    )

    text: Text
    candidates: list[Text | dict[str, Any]] = Field(
        max_length=limits.BATCH,
        fail_fast=True,
        description="Frame sentences, Rasa parse results or tool calls.",
    )
    priors: list[float] | None = Field(
        None, max_length=limits.BATCH, fail_fast=True, description="A weight for each candidate."
    )


class EncodeRequest(StrictRequest):
    model_config = _example(texts=["fly to Boston"])

    texts: Texts | None = None
    frames: Texts | None = Field(None, description="Frame sentences, instead of `texts`.")
    one_of = "texts", "frames"
