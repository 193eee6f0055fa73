"""An answer's confidence, with the trace of the steps that made it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, Self, TypeAlias

from guard.core.odds import logit, sigmoid
from guard.core.verdict import Step
from guard.scoring.reports import Reports
from guard.scoring.steps import STEPS, Confidence, at_most, overruling

Sort: TypeAlias = Literal["facts", "open", "structure"]

# In log-odds for a margin of one. Chosen on the fitting half of the recordings, together with the rounds of samples.
_FALL, _RISE = 2.35, 1.25


@dataclass(frozen=True)
class Estimate:
    signals: dict[str, float]
    count: int
    """The samples that it rests on. A panel alone counts as one."""
    form: Sort
    trace: tuple[Step, ...] = ()
    calibrated: bool = False
    limit: Confidence = None
    """The most that the documents and the conversation allow, whatever samples or a profile say."""
    bounds: tuple[float, float] | None = None
    """Where the samples that are left could plausibly take the confidence."""

    @property
    def confidence(self) -> Confidence:
        return self.trace[-1].confidence if self.trace else None

    def moved(self, step: str, confidence: Confidence) -> Self:
        """The one way in which a confidence changes, so that the trace misses nothing."""
        if confidence is None or confidence == self.confidence:
            return self
        return replace(self, trace=(*self.trace, Step(step=step, confidence=confidence)))

    def overruled(self, step: str, change: Callable[[Confidence], Confidence]) -> Self:
        """By evidence that neither further samples nor a profile know of."""
        low, high = map(change, self.bounds or (None, None))
        moved = self.moved(step, change(self.confidence))
        bounds = None if low is None or high is None else (low, high)
        return replace(moved, bounds=bounds, calibrated=self.calibrated and moved is self)

    def within(self, margin: float) -> Self:
        """With the bounds for the samples that are left."""
        if self.confidence is None:
            return self
        low, high = around(self.confidence, margin)
        return replace(self, bounds=(low, self.under_ceiling(high)))

    def under_ceiling(self, chance: float) -> float:
        return at_most(chance, self.limit) or 0.0


def shipped_estimate(reports: Reports) -> Estimate:
    """Before any profile."""
    form = reports.outline.form
    estimate = Estimate(reports.signals, reports.count, form if form == "open" or form == "structure" else "facts")
    estimate = replace(estimate, limit=overruling(reports))
    for name, step in STEPS.items():
        estimate = estimate.moved(name, step(estimate.confidence, reports))
    return estimate


def around(chance: float, margin: float) -> tuple[float, float]:
    """Where the samples that are left could plausibly take a confidence."""
    return sigmoid(logit(chance) - _FALL * margin), sigmoid(logit(chance) + _RISE * margin)
