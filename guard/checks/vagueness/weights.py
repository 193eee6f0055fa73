"""The fitted models of the vagueness score. `make fit` writes their values."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict

from guard.checks.vagueness.trees import Forest
from guard.core.linear import Linear


class Inner(BaseModel):
    """A logistic model over the judge's inner states."""

    model_config = ConfigDict(frozen=True)

    intercept: float
    weights: tuple[float, ...]

    def of(self, states: Sequence[float]) -> float:
        return self.intercept + sum(weight * state for weight, state in zip(self.weights, states, strict=True))


class Models(BaseModel):
    model_config = ConfigDict(frozen=True)

    plain: Forest
    """That a sensible person would have to ask back."""
    inner: Inner
    """The same, and better, once `plain` times `plain_weight` is added."""
    plain_weight: float
    read_above: float
    """The log-odds of `plain` from which the judge is worth running."""
    latent: Linear
    """That a question which looks complete has several readings."""
    subject: Linear
    """That a system prompt gives a subject, and not just a persona and a tone."""
    inner_subject: Inner


@cache
def shipped_models() -> Models:
    return Models.model_validate_json((files(__package__) / "weights.json").read_bytes())
