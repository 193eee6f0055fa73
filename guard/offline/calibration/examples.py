"""A labelled claim, with its signals at each count of samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from guard.core.answer import Answer
from guard.core.claim import Claim
from guard.core.errors import ModelError
from guard.core.findings import Findings
from guard.engine.case import Case
from guard.engine.checking import Checked, Checking
from guard.engine.languages import in_its_languages, with_its_purpose
from guard.engine.reading import read_claims
from guard.engine.recorded import first
from guard.engine.rounds import margin, rounds
from guard.engine.verifying import open_claims, reviewed
from guard.language.locales.current import reading_in
from guard.language.markers import Lookup
from guard.language.markup import without_reasoning
from guard.language.prompt import Prompt
from guard.models.draws import Drawn
from guard.models.usable import usable
from guard.offline.calibration.vocal.mining import Said
from guard.policy.schema import Sampling
from guard.scoring.estimate import Estimate, shipped_estimate
from guard.scoring.scorer import Scorer

# Past ten, one sample more changes little.
_COUNTS = (*range(11), 15, 20, 30, 50, 100)


@dataclass(frozen=True)
class Example:
    prompt: Prompt
    said: Said
    estimates: Mapping[int, Estimate]
    """By the shipped weights, for each count of samples drawn."""

    @classmethod
    def of(cls, case: Case, served: Answer, drawn: Drawn, correct: bool) -> Self | None:
        """None for an answer that is not a claim, or is empty."""
        case = in_its_languages(case, served)
        with reading_in(case.languages.read):
            return cls._of(with_its_purpose(case), served, drawn, correct)

    @classmethod
    def _of(cls, case: Case, served: Answer, drawn: Drawn, correct: bool) -> Self | None:
        read = read_claims(served, case.prompt)
        if isinstance(read, Findings):
            return None
        answer, outline = read
        checking = Checking(case, answer, outline, clusters=False)
        # With no samples, the weights are fitted for a policy that asks for none.
        checking.evidence = replace(checking.evidence, samples_wanted=False)
        sampling = case.policy.sampling
        counts = {*_COUNTS, sampling.max_samples, drawn.asked}
        drawn = replace(drawn, parts=tuple(first(own, sampling.panel_samples) for own in drawn.parts))
        panel_alone = not drawn.asked or (sampling.panel and not sampling.max_samples)
        found = {}
        # The most samples come first, so that the judge gets its pairs in one batch.
        for count in sorted((count for count in counts if count <= drawn.asked), reverse=True):
            part = first(drawn, count) if count or panel_alone else Drawn()
            found[count] = checking.run(usable(served, None, part))
            if error := found[count].error:
                raise ModelError(error)
        estimates = {count: shipped_estimate(own.reports) for count, own in _verified(found, case, checking).items()}
        prose = "" if outline.form == "structure" else without_reasoning(answer.text)
        return cls(case.prompt, Said(case.prompt.question, prose, correct, case.languages.answer), estimates)

    @property
    def correct(self) -> bool:
        return self.said.correct

    def read_with(self, lookup: Lookup) -> Self:
        return self.saying(lookup.value(marker.phrase for marker in self.said.markers(lookup)))

    def saying(self, verbal_confidence: float) -> Self:
        changed = {"verbal_confidence": verbal_confidence}
        return replace(self, estimates={n: replace(e, signals=e.signals | changed) for n, e in self.estimates.items()})

    def by_round(self, scorer: Scorer, sampling: Sampling) -> list[Estimate]:
        """What a live call would have after each round."""
        found = []
        for total in rounds(sampling, sampling.early_stop, self.prompt):
            shipped = self.estimates[asked := min(total, max(self.estimates))]
            left = sampling.max_samples - asked if asked < max(self.estimates) else 0
            compared = shipped.count if "agreement" in shipped.signals else 0
            found.append(scorer.apply(shipped, bool(sampling.max_samples), margin(compared, left) if left else 0.0))
        return found


def _verified(found: Mapping[int, Checked], case: Case, checking: Checking) -> dict[int, Checked]:
    """With the record's review, from the round at which a live call would have asked for it."""
    verifier, review, evidence = case.policy.verifier, case.review, checking.evidence
    if not (verifier and review and review.model == verifier.model):
        return dict(found)
    asked: Sequence[Claim] = ()
    verified = {}
    for count, checked in sorted(found.items()):
        claims = asked or open_claims(checked.reports, evidence, verifier)
        asked = claims if count in case.rounds else asked
        verified[count] = (
            replace(checked, reports=reviewed(checked.reports, review, claims, evidence)) if claims else checked
        )
    return verified


def live_estimate(by_round: Sequence[Estimate], floor: float) -> Estimate:
    """The first that further samples could not take across the floor."""
    settled = (own for own in by_round if own.bounds and (own.bounds[0] < floor) == (own.bounds[1] < floor))
    return next((own for own in settled if "agreement" in own.signals), by_round[-1])
