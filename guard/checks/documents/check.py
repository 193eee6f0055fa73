"""The documents check: whether each sentence follows from the passages and tool results in the request."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict

from guard.checks.documents.features import against_context
from guard.checks.protocol import Evidence, Report
from guard.core.claim import Claim, ClaimScore, Standing
from guard.core.linear import Linear
from guard.core.odds import sigmoid

NOTABLE_CONFLICT = 0.4
"""Under this, the fitted chance of a conflict is the noise that faithful answers show too."""
WELL_SUPPORTED = 0.6
# Just under the support at which a rule marks or removes a sentence by default.
_UNMENTIONED = 0.45


class DocumentModels(BaseModel):
    """`make fit` writes their values."""

    model_config = ConfigDict(frozen=True)

    unsupported: Linear
    """That a sentence does not follow from the context."""
    conflicting: Linear
    """That the context says otherwise."""


@cache
def shipped_models() -> DocumentModels:
    return DocumentModels.model_validate_json((files(__package__) / "weights.json").read_bytes())


def documents(claims: Sequence[Claim], evidence: Evidence) -> Report:
    """A score's confidence is the sentence's `support`."""
    prompt, sentences = evidence.prompt, [claim for claim in claims if claim.pointer is None]
    found = against_context(sentences, prompt, evidence.judge) if prompt.context else {}
    if not found:
        return Report()
    conflicts = {claim: sigmoid(shipped_models().conflicting.log_odds(own)) for claim, own in found.items()}
    worked_out = evidence.form == "derivation"  # Its numbers are meant to be new.
    scores = []
    for claim, features in found.items():
        support = _support(features, conflicts[claim])
        scores.append(ClaimScore(claim, _standing(support, 0 if worked_out else conflicts[claim]), support))
    unread = prompt.context_unread_from
    return Report(
        scores,
        {} if worked_out else {"context_conflict": max(conflicts.values())},
        [f"the context was not read from character {unread:,} on"] if unread else [],
    )


def _support(features: Mapping[str, float], conflict: float) -> float:
    support = 1 - max(sigmoid(shipped_models().unsupported.log_odds(features)), conflict)
    return if_unmentioned(support, features)


def if_unmentioned(support: float, features: Mapping[str, float]) -> float:
    """The judge overlooks one odd name in a long sentence, but what the documents never mention cannot follow."""
    return min(support, _UNMENTIONED) if features["absent_name"] or features["absent_number"] else support


def _standing(support: float, conflict: float) -> Standing:
    return "disputed" if conflict > NOTABLE_CONFLICT else "confirmed" if support >= WELL_SUPPORTED else "unconfirmed"
