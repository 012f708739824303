"""Response bodies, for the OpenAPI description. Routes send plain records.

Those of results are derived from the result classes, so a new field needs no change here.
"""

from typing import Any, Literal

from pydantic import BaseModel, create_model

from framevec.runtime import results
from framevec.runtime.routing import route
from framevec.server.schemas.derive import TypedValue, schema_of

Parse = schema_of(results.Parse)
Parses = create_model("Parses", parses=(schema_of(list[results.Parse]), ...))
Route = schema_of(route.Route)
Routes = create_model("Routes", routes=(schema_of(list[route.Route]), ...))
Hits = create_model("Hits", hits=(schema_of(list[results.Hit | results.LogHit]), ...))
Ranking = create_model("Ranking", text=(str, ...), ranking=(schema_of(list[results.Ranked]), ...))


class Failure(BaseModel):
    status: Literal["failure"]
    code: int
    reason: str
    message: str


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
    """The last three fields are those of an entity in Duckling's shape."""

    entity: str
    start: int
    end: int
    value: Any
    extractor: str
    confidence_entity: float | None = None
    role: str | None = None
    group: str | None = None
    resolved: TypedValue | None = None
    text: str | None = None
    confidence: float | None = None
    additional_info: dict[str, Any] | None = None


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
