"""The bodies that the routes take."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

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
Name = Annotated[str, Field(min_length=1, max_length=limits.TEXT_CHARACTERS)]


def within_limit(frames: Iterable[Frame]) -> list[Frame]:
    kept, slots = [], 0
    for frame in frames:
        kept.append(frame)
        if (slots := slots + len(frame.slots)) > limits.SLOTS:
            raise DataError(f"The frames have more than {limits.SLOTS:,} slots. Send fewer.")
    return kept


def _example(**body: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [body]})


class _Question(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    def _with_one_of(self, first: str, second: str) -> Self:
        if (getattr(self, first) is None) == (getattr(self, second) is None):
            raise ValueError(f"give either {first} or {second}")
        return self


class Message(BaseModel):
    """Other fields, such as `message_id`, are ignored."""

    model_config = _example(text="fly from Dallas to Boston")

    text: Text
    token: Any = Field(None, description="The server's token, if it is not given otherwise.")


class ToParse(_Question):
    model_config = _example(text="fly from Dallas to Boston")

    text: Text | None = None
    texts: Texts | None = Field(None, description="Many, instead of `text`.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        return self._with_one_of("text", "texts")


class Query(_Question):
    text: Text | None = None
    frame: Text | None = Field(None, description="A frame sentence, instead of `text`.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        return self._with_one_of("text", "frame")

    def query(self) -> str | Frame:
        return (self.text or "") if self.frame is None else Frame.parse(self.frame)


class ToSearch(Query):
    model_config = _example(text="fly from Dallas to Boston", k=3)

    k: int = Field(10, ge=1, le=limits.BATCH, description="How many hits.")
    plus: Texts = Field([], description="Search as if the query had these slots too.")
    minus: Texts = Field([], description="Search as if the query lacked these slots.")
    among: Literal["examples", "logs"] = Field(
        "examples", alias="in", description="`logs` are the lines of the server's `--index`."
    )


class ToRerank(_Question):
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


class ToEncode(_Question):
    model_config = _example(texts=["fly to Boston"])

    texts: Texts | None = None
    frames: Texts | None = Field(None, description="Frame sentences, instead of `texts`.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        return self._with_one_of("texts", "frames")


class MarkedSlot(_Question):
    name: Name
    start: int
    end: int
    value: Text | None = None
    role: Name | None = None
    group: Name | None = None


class Labels(_Question):
    intent: Name | None
    slots: list[MarkedSlot] = Field(max_length=limits.BATCH, fail_fast=True)


class Verdict(_Question):
    id: Name
    decision: Literal["accept", "dismiss", "undo"]
    labels: Labels | None = None
    """To accept instead of those proposed."""
