"""How far a verifier's probability counts beside the cheaper checks'. `make fit` writes the values."""

from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict

from guard.core.linear import Linear
from guard.core.odds import logit, sigmoid

# Models say 0 and 1 of things that they get wrong.
_SUREST = 0.98


class ByKnowledge(BaseModel):
    model_config = ConfigDict(frozen=True)

    samples: Linear
    """Beside the samples' confidence."""
    alone: Linear

    def chance(self, verifier: float, before: float | None) -> float:
        return blended(self.alone if before is None else self.samples, verifier, before)


class VerifierWeights(BaseModel):
    model_config = ConfigDict(frozen=True)

    documents: Linear
    """Beside the judge's support."""
    same: ByKnowledge
    """A model knows little more of its own claims than its samples show."""
    named: ByKnowledge


@cache
def shipped_weights() -> VerifierWeights:
    return VerifierWeights.model_validate_json((files(__package__) / "weights.json").read_bytes())


def terms(verifier: float, before: float | None) -> dict[str, float]:
    chances = {"verifier": verifier, "before": 0.5 if before is None else before}
    return {name: logit(min(max(chance, 1 - _SUREST), _SUREST)) for name, chance in chances.items()}


def blended(model: Linear, verifier: float, before: float | None) -> float:
    return sigmoid(model.log_odds(terms(verifier, before)))
