"""What `guard eval` finds: how each signal does, and how the policy does."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from pydantic import BaseModel

from guard.checks.signals import DOUBTS
from guard.core.verdict import Verdict
from guard.offline.evaluation.labels import LabelledRecord
from guard.offline.evaluation.metrics import auroc, ece, mean
from guard.offline.evaluation.splits import RecordSplit, WordingSummary, summarise_wordings
from guard.offline.evaluation.tally import Example, Tally
from guard.offline.evaluation.thresholds import Recommendation, ThresholdScore


@dataclass(frozen=True)
class Outcome:
    record: LabelledRecord
    verdict: Verdict
    """As a live call would give it."""
    thorough: Verdict
    """From all the recorded samples, and with the further signals."""
    correct: bool
    wording: RecordSplit | None = None

    @property
    def action(self) -> str:
        """Under `observe`, what the rules would have done."""
        return self.verdict.would or self.verdict.action


class SignalScore(BaseModel):
    answers: int
    auroc: float | None
    auroc_interval: tuple[float, float] | None
    ece: float


class PolicyScore(BaseModel):
    claims: int
    """The answers that state something. The shares below are of these; the model's own refusals are not."""
    error_unguarded: float | None
    forwarded: float | None
    error_forwarded: float | None
    abstained: float | None
    clarified: float | None
    wrong_withheld: float | None
    right_withheld: float | None
    unassessed: int
    mean_samples: float


class Difference(BaseModel):
    example: Example
    outcomes: dict[str, str]
    """By policy."""
    correct: bool | None


class Summary(BaseModel):
    records: int
    unlabelled: int
    calibrated: bool
    signals: dict[str, SignalScore]
    policy: PolicyScore | None
    """Null without labels."""
    wording: WordingSummary | None
    """Null unless records carry paraphrases."""
    policy_name: str = ""
    observes: bool = False
    tallies: list[Tally] = []
    """The policy's, and then those of the policies beside it."""
    compared: dict[str, PolicyScore] = {}
    differing: int = 0
    differences: list[Difference] = []
    """The first few of the records on which the policies differ."""
    thresholds: list[ThresholdScore] = []
    recommendation: Recommendation | None = None


def summarise(outcomes: Sequence[Outcome], unlabelled: int) -> Summary:
    by_signal = defaultdict(list)
    for outcome in outcomes:
        verdict = outcome.thorough
        figures = {name: getattr(verdict, name) for name in ("confidence", "semantic_entropy", "verbal_confidence")}
        for name, value in (figures | verdict.signals).items():
            if value is not None:
                by_signal[name].append((value, outcome.correct))
    # A figure that is the same for every answer ranks nothing.
    varied = {name: pairs for name, pairs in by_signal.items() if name == "confidence" or len(dict(pairs)) > 1}
    scores = {name: _signal_score(name, *zip(*pairs, strict=True)) for name, pairs in varied.items()}
    ranked = sorted(scores.items(), key=lambda item: (item[0] != "confidence", -(item[1].auroc or 0), item[0]))
    splits = [(outcome.wording, outcome.correct) for outcome in outcomes if outcome.wording]
    return Summary(
        records=len(outcomes) + unlabelled,
        unlabelled=unlabelled,
        calibrated=any(outcome.verdict.calibrated for outcome in outcomes),
        signals=dict(ranked),
        policy=policy_score(outcomes) if outcomes else None,
        wording=summarise_wordings(splits) if splits else None,
    )


def as_confidence(name: str, values: Sequence[float]) -> list[float]:
    """Turned so that higher means surer. One that is not a share is first stretched over 0 to 1, as the paper does."""
    low, high = min(values), max(values)
    if low < 0 or high > 1 or name.endswith("entropy"):
        values = [(value - low) / (high - low) if high > low else 0.0 for value in values]
    return [1 - value for value in values] if name in DOUBTS else list(values)


def _signal_score(name: str, values: Sequence[float], correct: Sequence[bool]) -> SignalScore:
    confidences = as_confidence(name, values)
    area = auroc(confidences, correct)
    return SignalScore(
        answers=len(values),
        auroc=area.value if area else None,
        auroc_interval=(area.low, area.high) if area else None,
        ece=ece(confidences, correct),
    )


def policy_score(outcomes: Sequence[Outcome]) -> PolicyScore:
    claims = [outcome for outcome in outcomes if outcome.verdict.kind == "claim"]
    return PolicyScore(
        claims=len(claims),
        error_unguarded=mean([not claim.correct for claim in claims]),
        forwarded=mean([claim.action == "forward" for claim in claims]),
        error_forwarded=mean([not claim.correct for claim in claims if claim.action == "forward"]),
        abstained=mean([claim.action == "abstain" for claim in claims]),
        clarified=mean([claim.action == "clarify" for claim in claims]),
        wrong_withheld=mean([claim.action != "forward" for claim in claims if not claim.correct]),
        right_withheld=mean([claim.action != "forward" for claim in claims if claim.correct]),
        unassessed=sum(claim.verdict.status == "unassessed" for claim in claims),
        mean_samples=fmean(outcome.verdict.samples_used for outcome in outcomes),
    )
