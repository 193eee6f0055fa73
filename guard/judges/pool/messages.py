"""What an app and a pool say to each other. No message can name a model."""

import json
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, model_validator

from guard.core.meter import SCORING_DEADLINE_S

PATH = "/v1/judge"
MAX_MESSAGE_BYTES = 16 * 1024 * 1024
# A multiple of the pairs that an LLM judge reads in one call, so that it is asked as in one process.
MAX_ITEMS = 240

Operation: TypeAlias = Literal["status", "load", "entailment", "likeness", "inner_states", "embeddings"]
_TEXTS_AN_ITEM: dict[Operation, int] = {"entailment": 3, "likeness": 2, "inner_states": 1, "embeddings": 1}


class Query(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    operation: Operation
    multilingual: bool = False
    documents: bool = False
    seconds: Annotated[float, Field(ge=0, le=SCORING_DEADLINE_S)] = 0
    """How long the caller will wait."""
    items: Annotated[list[list[str]], Field(max_length=MAX_ITEMS)] = []
    """Each is the texts for one result."""

    @model_validator(mode="after")
    def _items_suit_the_operation(self) -> Self:
        if any(len(item) != _TEXTS_AN_ITEM.get(self.operation) for item in self.items):
            raise ValueError("an item has the wrong number of texts")
        return self


class Status(BaseModel):
    """Comes with every result."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    name: str
    encoder: str
    models: str
    """A digest of the pool's judge settings. When it changes, what an app remembers of the pool is void."""
    backlog: Annotated[float, Field(ge=0)] = 0
    revisions: dict[str, str] = {}
    """Of the models that the answering process has loaded."""


class Traits(BaseModel):
    """Of one of the pool's judges, once it is loaded."""

    name: str
    reads_documents: bool


class Result(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    status: Status
    loading: bool = False
    """The model is not ready, and the query should be sent again."""
    error: str | None = None
    traits: Traits | None = None
    rows: list[list[float] | None] = []


def encoded(value: Any) -> bytes:
    """As ASCII, which also carries half of a surrogate pair."""
    return json.dumps(value.model_dump() if isinstance(value, BaseModel) else value).encode()
