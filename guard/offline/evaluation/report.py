"""The evaluation as one HTML file that needs nothing else."""

from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from guard.engine.assessor import Assessor
from guard.language.controls import printable
from guard.language.prompt import Prompt
from guard.offline.evaluation import wording
from guard.offline.evaluation.metrics import error_by_coverage, reliability
from guard.offline.evaluation.summary import Outcome, Summary
from guard.scoring.scorer import Scorer, live_setup

_MISTAKES = 15
_MOST_POINTS = 300
# Over fewer answers than this, the error of those forwarded is noise.
_FEWEST_FORWARDED = 10
_EXCERPT_CHARS = 200


def report(name: str, assessor: Assessor, summary: Summary, outcomes: Sequence[Outcome], notes: Sequence[str]) -> str:
    """`notes` are what a reader must know before trusting the figures."""
    scored = [(o.verdict.confidence, o) for o in outcomes if o.verdict.confidence is not None]
    confidences, correct = [value for value, _ in scored], [outcome.correct for _, outcome in scored]
    whole = error_by_coverage(confidences, correct) if scored else []
    curve = [point for point in whole if point.coverage * len(scored) >= min(_FEWEST_FORWARDED, len(scored))]
    profile, threshold = assessor.profile, _threshold(assessor)
    deployed = Scorer.of(assessor.policy, profile, None, live_setup(assessor.policy))
    holds = not deployed.mismatch and any(outcome.verdict.guarantee for outcome in outcomes)
    promised = profile.guarantee if profile and holds else None
    mistakes = sorted((pair for pair in scored if not pair[1].correct), key=lambda pair: -pair[0])[:_MISTAKES]
    # Every value is escaped, and the page's own content security policy forbids scripts and requests besides.
    pages = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return pages.from_string((files(__package__) / "report.html").read_text(encoding="utf-8")).render(
        name=name,
        summary=summary,
        notes=notes,
        percent=wording.percent,
        profile=profile,
        guarantee=promised,
        promise=promised and wording.promise(promised),
        threshold=threshold,
        chosen=next((p for p in reversed(whole) if threshold is not None and p.threshold >= threshold), None),
        bins=reliability(confidences, correct) if scored else [],
        curve=[*curve[: -1 : 1 + len(curve) // _MOST_POINTS], *curve[-1:]],
        policy_table=wording.policy_table(summary),
        signal_table=wording.signal_table(summary),
        meanings=wording.SIGNAL_MEANINGS,
        marker_table=wording.observed_table(outcomes, profile.markers if profile and profile.lookup.helps else None),
        paraphrases=summary.wording and wording.paraphrases_read(summary.wording),
        split_tables=wording.split_tables(summary.wording) if summary.wording else [],
        mistakes=[_mistake(confidence, outcome) for confidence, outcome in mistakes],
    )


def _threshold(assessor: Assessor) -> float | None:
    """The confidence below which every claim is withheld."""
    limits = [
        rule.when.confidence_below
        for rule in assessor.policy.rules
        if rule.then != "forward" and rule.when.model_dump(exclude_none=True).keys() == {"confidence_below"}
    ]
    limits += [assessor.profile.guarantee.threshold] if assessor.profile and assessor.profile.guarantee else []
    return max((limit for limit in limits if limit is not None), default=None)


def _mistake(confidence: float, outcome: Outcome) -> list[str]:
    record = outcome.record
    texts = (str(record.id), Prompt.of(record.prompt).request, record.answer.shown, "; ".join((record.gold or ())[:3]))
    excerpts = (text if len(text) <= _EXCERPT_CHARS else f"{text[:_EXCERPT_CHARS]}…" for text in texts)
    return [f"{confidence:.2f}, {outcome.action}", *map(printable, excerpts)]
