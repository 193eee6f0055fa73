"""What a reader must know before trusting an evaluation, and the bounds that it breaks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from guard.engine.assessor import Assessor
from guard.offline.evaluation.summary import Outcome, Summary
from guard.offline.evaluation.trial import Replayed, Trial
from guard.scoring.scorer import Scorer, live_setup

_FEW_LABELS = 100


class Bounds(NamedTuple):
    max_error: float | None = None
    max_lost: float | None = None
    max_withheld: float | None = None

    def broken_by(self, summary: Summary) -> Iterator[str]:
        """A figure that could not be measured breaks its bound, or a job with no labels would always pass."""
        policy, own = summary.policy, summary.tallies[0]
        figures = {
            "--max-error": (policy.error_forwarded if policy else None, "of the forwarded answers are wrong"),
            "--max-lost": (policy.right_withheld if policy else None, "of the right answers are withheld"),
            "--max-withheld": (own.withheld / own.records, "of the replies are withheld or asked back"),
        }
        for bound, (flag, (figure, what)) in zip(self, figures.items(), strict=True):
            if bound is not None and figure is None:
                yield f"{flag} {bound:g} cannot be checked: no labelled answer bears on it."
            elif bound is not None and figure is not None and figure > bound:
                yield f"Under {summary.policy_name}, {figure:.1%} {what}, which is over {flag} {bound:g}."


def cautions(trial: Trial, found: Sequence[Replayed]) -> Iterator[str]:
    outcomes = [own.outcome for own in found if own.outcome]
    if len({outcome.correct for outcome in outcomes}) == 1:
        yield "All labels are the same, so no AUROC can be given. Add answers of the other sort."
    elif 0 < len(outcomes) < _FEW_LABELS:
        yield f"With {len(outcomes)} labels the intervals are wide, and the best threshold is partly luck."
    claims = [own.record for own in found if own.by_policy[trial.name].kind == "claim"]
    sampling = [name for name, each in trial.assessors.items() if each.policy.sampling.max_samples]
    if sampling and (bare := sum(not record.samples for record in claims)):
        yield (
            f"{bare:,} records have no samples, which {' and '.join(sampling)} would draw. "
            "Add them with `guard record`, or use --policy single-call."
        )
    most = trial.assessor.policy.sampling.max_samples
    if few := sum(0 < len(record.answers) < most for record in claims):
        yield f"{few:,} records have fewer than {most} samples, so a live call could go on where their replay stops."
    for name, each in trial.assessors.items():
        policy = each.policy
        if any(rule.repair for rule in policy.rules) or (policy.verifier and not policy.verifier.apart):
            yield f"{name} would ask the model again, to verify or to repair, and a replay cannot."
    if trial.assessor.profile and outcomes:
        yield from _of_the_profile(trial.assessor, outcomes)


def _of_the_profile(assessor: Assessor, outcomes: Sequence[Outcome]) -> Iterator[str]:
    profile = assessor.profile
    assert profile
    passed = [outcome.correct for outcome in outcomes if outcome.verdict.guarantee and outcome.action == "forward"]
    if profile.guarantee and passed.count(False) > profile.guarantee.max_error * len(passed):
        yield (
            f"Here {passed.count(False):,} of {len(passed):,} certified answers are wrong, which is over the "
            f"{100 * profile.guarantee.max_error:g}% promised. Unless that is chance, calibrate again."
        )
    cases = [assessor.recorded(outcome.record.recording, as_live=True)[0] for outcome in outcomes]
    scorers = [Scorer.of(assessor.policy, profile, None, live_setup(assessor.policy)), *(case.scorer for case in cases)]
    yield from sorted({scorer.mismatch for scorer in scorers if scorer.mismatch})
    fitted = set(profile.questions)
    if seen := sum(case.prompt.fingerprint in fitted for case in cases):
        yield f"{seen:,} of these questions were used to fit the profile, so the figures may flatter it."
