"""A labelled claim, with its signals at each count of samples."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from guard._answer import Answer
from guard._loop import Case, with_samples
from guard._recorded import first
from guard._verdict import Verdict
from guard.calibration.confidence import Estimate, estimate
from guard.calibration.vocal.mining import Said
from guard.sampling.pools import Drawn
from guard.sampling.usable import usable
from guard.signals.evidence import Evidence
from guard.text.markers import Lookup
from guard.text.markup import without_reasoning

# Past ten, one sample more changes little.
_COUNTS = (*range(11), 15, 20, 30, 50, 100)


@dataclass(frozen=True)
class Example:
    claim: Evidence
    correct: bool
    estimates: Mapping[int, Estimate]
    """By the shipped weights, for each count of samples drawn."""

    @classmethod
    def of(cls, case: Case, served: Answer, drawn: Drawn, correct: bool) -> Self | None:
        """None for an answer that is not a claim, or is empty."""
        claim = case.claim(served)
        if isinstance(claim, Verdict):
            return None
        counts = {*_COUNTS, case.policy.sampling.max_samples, drawn.asked}
        estimates = {}
        # The most samples come first, so that the judge gets its pairs in one batch.
        for count in sorted((count for count in counts if count <= drawn.asked), reverse=True):
            part = first(drawn, count) if count or not drawn.asked else Drawn((), 0)
            evidence = with_samples(replace(claim, wanted_samples=False), usable(served, None, part))
            estimates[count] = estimate(evidence, case.scorer.requested)
        return cls(replace(claim, judged={}), correct, estimates)

    @property
    def said(self) -> Said:
        prose = "" if self.claim.outline.form == "structure" else without_reasoning(self.claim.served.text)
        return Said(self.claim.prompt.question, prose, self.correct)

    def read_with(self, lookup: Lookup) -> Self:
        return self.saying(lookup.value(replace(self.claim, lookup=lookup).markers))

    def saying(self, verbal_confidence: float) -> Self:
        changed = {"verbal_confidence": verbal_confidence}
        return replace(self, estimates={n: replace(e, signals=e.signals | changed) for n, e in self.estimates.items()})

    def up_to(self, count: int) -> Estimate:
        return self.estimates[max(drawn for drawn in self.estimates if drawn <= count)]
