"""The fitted models for single sentences. `make fit` writes their values."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from math import expm1, log1p, prod
from statistics import fmean

from pydantic import BaseModel, ConfigDict


class Linear(BaseModel):
    """log-odds = intercept + Σ weight * feature. A name such as "a*b" stands for the product of two features."""

    model_config = ConfigDict(frozen=True)

    intercept: float
    weights: dict[str, float]

    def log_odds(self, features: Mapping[str, float]) -> float:
        return self.intercept + sum(weight * term(name, features) for name, weight in self.weights.items())

    def sparse_log_odds(self, features: Mapping[str, float]) -> float:
        """For features that are left out where they are 0."""
        return self.intercept + sum(self.weights.get(name, 0) * value for name, value in features.items())


def term(name: str, features: Mapping[str, float]) -> float:
    return prod(features[factor] for factor in name.split("*"))


def with_passage_means(sentences: Sequence[Mapping[str, float]]) -> list[dict[str, float]]:
    """A model that invents one sentence tends to invent its neighbours, so each is read beside the whole."""
    means = {f"passage_{name}": fmean(own[name] for own in sentences) for first in sentences[:1] for name in first}
    if "passage_lacking_count" in means:
        means["passage_lacking_total"] = log1p(sum(expm1(own["lacking_count"]) for own in sentences))
    return [{**own, **means} for own in sentences]


class SentenceModels(BaseModel):
    model_config = ConfigDict(frozen=True)

    true: Linear
    """That a sentence is true, from the samples."""
    unsupported: Linear
    """That it does not follow from the context."""
    conflicting: Linear
    """That the context says otherwise."""


@cache
def sentence_models() -> SentenceModels:
    return SentenceModels.model_validate_json((files(__package__) / "sentences.json").read_bytes())
