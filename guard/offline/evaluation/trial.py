"""Replaying records under a policy, its other thresholds and its rivals, each as a live call would go."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from guard.core.verdict import Verdict
from guard.engine.assessor import Assessor
from guard.engine.checking import Checked
from guard.offline.evaluation import thresholds
from guard.offline.evaluation.paraphrased import ParaphrasedRecord
from guard.offline.evaluation.splits import split_of
from guard.offline.evaluation.summary import Difference, Outcome, Summary, policy_score, summarise
from guard.offline.evaluation.tally import Example, tally
from guard.policy.schema import Estimator

_DIFFERENCES = 10


class Replayed(NamedTuple):
    record: ParaphrasedRecord
    by_policy: Mapping[str, Verdict]
    outcome: Outcome | None = None
    """None without a label."""
    by_threshold: Mapping[float, Verdict] = {}


@dataclass(frozen=True)
class Trial:
    assessors: Mapping[str, Assessor]
    """By name. The first is the one that is evaluated, and the others stand beside it."""
    signals: tuple[Estimator, ...]

    @property
    def name(self) -> str:
        return next(iter(self.assessors))

    @property
    def assessor(self) -> Assessor:
        return self.assessors[self.name]

    def replayed(self, record: ParaphrasedRecord) -> Replayed:
        own, recording = self.assessor, record.recording
        by_policy = {name: each.replay(recording, as_live=True) for name, each in self.assessors.items()}
        if (label := record.label(own.judge)) is None:
            return Replayed(record, by_policy)
        thorough = replace(own, policy=own.policy.model_copy(update={"signals": self.signals}))
        whole = thorough.replay(recording, as_live=False)
        outcome = Outcome(record, by_policy[self.name], whole, label, split_of(record, own.judge))
        checked, by_threshold = dict[int, Checked](), {}
        for threshold, policy in thresholds.variants(own.policy).items():
            case, drawn = (variant := replace(own, policy=policy)).recorded(recording, as_live=True)
            by_threshold[threshold] = variant.replayed(replace(case, checked=checked), drawn, recording, as_live=True)
        return Replayed(record, by_policy, outcome, by_threshold)

    def summary(
        self, found: Sequence[Replayed], tallied: int, records: int, base: Mapping[str, Any], max_error: float | None
    ) -> Summary:
        """The first `tallied` stand for all the records. `base` names the policy that a recommended one extends."""
        labelled = [(own, own.outcome) for own in found if own.outcome]
        scores = [
            thresholds.score(threshold, [(own.by_threshold[threshold], outcome.correct) for own, outcome in labelled])
            for threshold in (thresholds.variants(self.assessor.policy) if labelled else ())
        ]
        differing = [own for own in found if len({verdict.outcome for verdict in own.by_policy.values()}) > 1]
        further = {
            "policy_name": self.name,
            "observes": self.assessor.policy.mode == "observe",
            "tallies": [
                tally(name, each.policy, [(own.record, own.by_policy[name]) for own in found[:tallied]])
                for name, each in self.assessors.items()
            ],
            "compared": {
                name: policy_score([replace(outcome, verdict=own.by_policy[name]) for own, outcome in labelled])
                for name in (list(self.assessors)[1:] if labelled else ())
            },
            "differing": len(differing),
            "differences": list(map(_difference, differing[:_DIFFERENCES])),
            "thresholds": scores,
            "recommendation": thresholds.recommend(scores, self.assessor.policy, base, max_error),
        }
        return summarise([outcome for _, outcome in labelled], records - len(labelled)).model_copy(update=further)


def _difference(own: Replayed) -> Difference:
    outcomes = {name: str(verdict.outcome) for name, verdict in own.by_policy.items()}
    return Difference(
        example=Example.of(own.record, ""), outcomes=outcomes, correct=own.outcome.correct if own.outcome else None
    )
