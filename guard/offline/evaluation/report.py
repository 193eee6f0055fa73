"""The evaluation as one HTML file that needs nothing else."""

from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from guard.engine.assessor import Assessor
from guard.language.controls import printable
from guard.offline.evaluation import decision, wording
from guard.offline.evaluation.metrics import reliability
from guard.offline.evaluation.summary import Outcome, Summary
from guard.offline.evaluation.tally import Example, excerpt
from guard.offline.evaluation.thresholds import threshold_of
from guard.scoring.scorer import Scorer, live_setup

_MISTAKES = 15
# Over fewer answers than this, the error of those forwarded is noise.
_FEWEST_FORWARDED = 10


def report(name: str, assessor: Assessor, summary: Summary, outcomes: Sequence[Outcome], notes: Sequence[str]) -> str:
    """`notes` are what a reader must know before trusting the figures."""
    scored = [(o.verdict.confidence, o) for o in outcomes if o.verdict.confidence is not None]
    confidences, correct = [value for value, _ in scored], [outcome.correct for _, outcome in scored]
    profile, threshold = assessor.profile, threshold_of(assessor.policy)
    marked = summary.recommendation.threshold if summary.recommendation else threshold
    curve = [
        row for row in summary.thresholds if row.forwarded >= (1 if row.threshold == marked else _FEWEST_FORWARDED)
    ]
    deployed = Scorer.of(assessor.policy, profile, None, live_setup(assessor.policy))
    holds = not deployed.mismatch and any(outcome.verdict.guarantee for outcome in outcomes)
    promised = profile.guarantee if profile and holds else None
    mistakes = sorted((pair for pair in scored if not pair[1].correct), key=lambda pair: -pair[0])[:_MISTAKES]
    # Every value is escaped, and the page's own content security policy forbids scripts and requests besides.
    pages = Environment(
        autoescape=True, undefined=StrictUndefined, finalize=_in_print, trim_blocks=True, lstrip_blocks=True
    )
    return pages.from_string((files(__package__) / "report.html").read_text(encoding="utf-8")).render(
        name=name,
        summary=summary,
        notes=notes,
        percent=wording.percent,
        profile=profile,
        guarantee=promised,
        promise=promised and wording.promise(promised),
        chosen=next((row for row in curve if row.threshold == marked), None),
        bins=reliability(confidences, correct) if scored else [],
        curve=curve,
        lead=decision.lead(summary),
        advice=decision.advice(summary),
        outcomes=decision.OUTCOMES,
        tally_table=decision.tally_table(summary),
        threshold_table=decision.threshold_table(summary, threshold),
        difference_table=decision.difference_table(summary),
        policy_table=wording.policy_table(summary),
        signal_table=wording.signal_table(summary),
        marker_table=wording.observed_table(outcomes, profile.markers if profile and profile.lookup.helps else None),
        paraphrases=summary.wording and wording.paraphrases_read(summary.wording),
        split_tables=wording.split_tables(summary.wording) if summary.wording else [],
        mistakes=[_mistake(confidence, outcome) for confidence, outcome in mistakes],
    )


def _in_print(value: object) -> object:
    """A macro's own markup is no plain `str`."""
    return printable(value) if type(value) is str else value


def _mistake(confidence: float, outcome: Outcome) -> list[str]:
    example, gold = Example.of(outcome.record, ""), "; ".join((outcome.record.gold or ())[:3])
    return [f"{confidence:.2f}, {outcome.action}", example.id, example.question, example.answer, excerpt(gold)]
