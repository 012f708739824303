"""The shapes of the answers, for the OpenAPI description. Routes send plain records."""

from typing import Any, Literal

from pydantic import BaseModel


class Failure(BaseModel):
    status: Literal["failure"]
    code: int
    reason: str
    message: str


class Slot(BaseModel):
    """Offsets count code points, and `end` is exclusive."""

    name: str
    value: str
    start: int
    end: int
    role: str | None = None
    group: str | None = None
    confidence: float | None = None


class Guess(BaseModel):
    intent: str | None
    confidence: float


class Parse(Guess):
    """`intent` is the best guess even where `in_scope` is false."""

    text: str
    in_scope: bool
    slots: list[Slot]
    ranking: list[Guess]
    familiarity: float


class Parses(BaseModel):
    parses: list[Parse]


class Source(BaseModel):
    file: str
    line: int


class Hit(BaseModel):
    """A log line has the fields from `confidence` on, and an example does not."""

    text: str
    intent: str | None
    slots: list[Slot]
    score: float
    source: Source | None
    confidence: float | None = None
    in_scope: bool | None = None
    count: int | None = None
    labelled_by: Literal["model"] | None = None


class Hits(BaseModel):
    hits: list[Hit]


class Ranked(BaseModel):
    index: int
    frame: str
    score: float
    reasons: list[str]


class Ranking(BaseModel):
    text: str
    ranking: list[Ranked]


class Vectors(BaseModel):
    """Only vectors with the same `model_id` can be compared."""

    model_id: str
    vectors: list[list[float]]


class Name(BaseModel):
    name: str
    spelled: str
    role: str | None = None
    group: str | None = None


class Description(BaseModel):
    """`spelled` is a name as it stands in a frame sentence."""

    name: str
    model_id: str
    examples: int
    threshold: float
    finds_spans: bool
    has_index: bool
    intents: list[Name]
    slots: list[Name]


class Health(BaseModel):
    """`stale` means that the folder holds a newer model that could not be loaded."""

    status: Literal["ok"]
    stale: bool


class RasaIntent(BaseModel):
    name: str | None
    confidence: float


class RasaEntity(BaseModel):
    entity: str
    start: int
    end: int
    value: Any
    extractor: str
    confidence_entity: float | None = None
    role: str | None = None
    group: str | None = None


class RasaParse(BaseModel):
    text: str
    intent: RasaIntent
    entities: list[RasaEntity]
    intent_ranking: list[RasaIntent]
    response_selector: dict[str, Any] | None = None


class RasaStatus(BaseModel):
    model_file: str
    model_id: str
    num_active_training_jobs: int


class RasaVersion(BaseModel):
    version: str
    minimum_compatible_version: str
    framevec: str
