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
def models_for(trained: bool, trusted: bool = True) -> DocumentModels:
    """The multilingual judge had a shorter training. Where it is not `trusted`, it gets the mean of the two."""
    weights = DocumentWeights.model_validate_json((files(__package__) / "weights.json").read_bytes())
    if not trained or trusted:
        return weights.trained if trained else weights.general
    return DocumentModels(
        unsupported=_halfway(weights.trained.unsupported, weights.general.unsupported),
        conflicting=_halfway(weights.trained.conflicting, weights.general.conflicting),
    )


def _halfway(first: Linear, second: Linear) -> Linear:
    names = first.weights | second.weights
    weights = {name: (first.weights.get(name, 0) + second.weights.get(name, 0)) / 2 for name in names}
    return Linear(intercept=(first.intercept + second.intercept) / 2, weights=weights)
