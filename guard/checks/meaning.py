"""What a request in any language asks for, and how vague it is, by models that were fitted on English embeddings."""

from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict

from guard.core.linear import Linear
from guard.core.odds import sigmoid
from guard.judges.metered import MeteredJudge
from guard.language.purpose import Guess, PurposeModel, ends_of


class RequestModels(BaseModel):
    """`make fit` writes their weights."""

    model_config = ConfigDict(frozen=True)

    encoder: str
    """The one whose embeddings they read."""
    purpose: PurposeModel
    vague: Linear


@cache
def shipped_models() -> RequestModels:
    return RequestModels.model_validate_json((files(__package__) / "meaning.json").read_bytes())


def purpose_by_meaning(request: str, judge: MeteredJudge) -> Guess:
    features = _features(request, judge)
    return shipped_models().purpose.likeliest_by(features) if features else ("unclear", 0.0)


def vagueness_by_meaning(request: str, judge: MeteredJudge) -> float:
    features = _features(request, judge)
    return sigmoid(shipped_models().vague.sparse_log_odds(features)) if features else 0.0


def _features(request: str, judge: MeteredJudge) -> dict[str, float]:
    """Empty without that very encoder."""
    found = judge.embeddings([ends_of(request)], shipped_models().encoder)
    return {} if found is None else {str(number): value for number, value in enumerate(found[0].tolist())}
