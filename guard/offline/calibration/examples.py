"""A labelled claim, with its signals at each count of samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from guard.checks.evidence import Evidence
from guard.core.answer import Answer
from guard.core.verdict import Verdict
from guard.engine.loop import Case, with_samples
from guard.engine.recorded import first
from guard.engine.stopping import margin, rounds
from guard.language.markers import Lookup
from guard.language.markup import without_reasoning
from guard.models.draws import Drawn
from guard.models.usable import usable
from guard.offline.calibration.vocal.mining import Said
from guard.policy.schema import Sampling
from guard.scoring.confidence import Estimate, estimate
from guard.scoring.scorer import Scorer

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
        sampling = case.policy.sampling
        counts = {*_COUNTS, sampling.max_samples, drawn.asked}
        drawn = replace(drawn, parts=tuple(first(own, sampling.panel_samples) for own in drawn.parts))
        panel_alone = not drawn.asked or (sampling.panel and not sampling.max_samples)
        estimates = {}
        # The most samples come first, so that the judge gets its pairs in one batch.
        for count in sorted((count for count in counts if count <= drawn.asked), reverse=True):
            part = first(drawn, count) if count or panel_alone else Drawn()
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

    def by_round(self, scorer: Scorer, sampling: Sampling) -> list[Estimate]:
        """What a live call would have after each round."""
        found = []
        for total in rounds(sampling.max_samples, sampling.early_stop, self.claim.prompt):
            shipped = self.estimates[asked := min(total, max(self.estimates))]
            left = sampling.max_samples - asked if asked < max(self.estimates) else 0
            compared = shipped.count if "agreement" in shipped.signals else 0
            found.append(scorer.apply(shipped, bool(sampling.max_samples), margin(compared, left) if left else 0.0))
        return found


def live_estimate(by_round: Sequence[Estimate], floor: float) -> Estimate:
    """The first that further samples could not take across the floor."""
    settled = (own for own in by_round if own.bounds and (own.bounds[0] < floor) == (own.bounds[1] < floor))
    return next((own for own in settled if "agreement" in own.signals), by_round[-1])
