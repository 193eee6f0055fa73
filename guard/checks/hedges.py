"""The hedges check: how sure the model itself sounds, by its markers (VOCAL) and its token probabilities."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from guard.checks.protocol import Evidence, Report
from guard.core.claim import Claim, ClaimScore
from guard.core.odds import logit
from guard.language.markers import Lookup, Marker, shipped_lookup
from guard.language.markup import answer_start

# Providers report -9999 for a token outside their top few, whose exponential overflows.
_LOWEST_MEAN = -50.0


@dataclass(frozen=True)
class HedgesReport(Report):
    markers: tuple[str, ...] = ()
    stated: float | None = None
    """The confidence that a person takes from the answer's markers, if it has any."""


@dataclass(frozen=True)
class HedgesCheck:
    """A model's tone confirms nothing, so each claim is `unconfirmed`, with the confidence that its markers state."""

    lookup: Lookup
    """A profile's, or the shipped one. It gives `verbal_confidence`; the rest is always as people read it."""

    def __call__(self, claims: Sequence[Claim], evidence: Evidence) -> HedgesReport:
        people = shipped_lookup()
        read = _markers(evidence, people)
        markers = tuple(m.phrase for m in (read if self.lookup is people else _markers(evidence, self.lookup)))
        stated = _stated(read)
        scores = [
            ClaimScore(claim, "unconfirmed", _stated([m for m in read if claim.start <= m.start < claim.end]))
            for claim in claims
        ]
        signals = {"verbal_confidence": self.lookup.value(markers), "hedging": 0 if stated is None else hedging(stated)}
        return HedgesReport(scores, signals | _token_probabilities(evidence.answer.logprobs), (), markers, stated)


def hedging(stated: float) -> float:
    """How far, in log-odds, the answer sounds less sure than one with no marker. A confident tone adds nothing."""
    return max(0.0, logit(shipped_lookup().no_marker) - logit(stated))


def _markers(evidence: Evidence, lookup: Lookup) -> list[Marker]:
    if evidence.form == "structure":
        return []
    text, start = evidence.answer.text, answer_start(evidence.answer.text)
    found = lookup.find(text[start:], evidence.prompt.question)
    return [Marker(marker.phrase, marker.start + start, marker.end + start) for marker in found]


def _stated(markers: Sequence[Marker]) -> float | None:
    return shipped_lookup().value(marker.phrase for marker in markers) if markers else None


def _token_probabilities(logprobs: Sequence[float] | None) -> dict[str, float]:
    """perplexity = exp(-mean token log-probability); token_probability is its inverse."""
    if not logprobs:
        return {}
    mean = min(0.0, max(_LOWEST_MEAN, fmean(logprobs)))
    return {"perplexity": math.exp(-mean), "token_probability": math.exp(mean)}
