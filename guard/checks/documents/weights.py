"""The fitted models that weigh the judge against the wording. `make fit` writes their values."""

from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict

from guard.core.linear import Linear


class DocumentModels(BaseModel):
    model_config = ConfigDict(frozen=True)

    unsupported: Linear
    """That a claim does not follow from the context."""
    conflicting: Linear
    """That the context says otherwise."""


class DocumentWeights(BaseModel):
    model_config = ConfigDict(frozen=True)

    trained: DocumentModels
    """For a judge that was made to check claims against documents."""
    general: DocumentModels
    """For a plain NLI model, which finds much that is faithful not entailed."""


@cache
def models_for(trained: bool) -> DocumentModels:
    weights = DocumentWeights.model_validate_json((files(__package__) / "weights.json").read_bytes())
    return weights.trained if trained else weights.general
