"""A fitted logistic model, as plain data."""

from collections.abc import Mapping, Sequence
from math import prod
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
    return [{**own, **means} for own in sentences]
