"""What the user's own checks do to a confidence. Each is a step under its own name."""

from collections.abc import Collection, Iterable, Iterator
from functools import partial

from guard.core.claim import Claim, ClaimScore
from guard.scoring.estimate import Estimate
from guard.scoring.reports import Reports
from guard.scoring.steps import Confidence, at_most


def after_custom_checks(estimate: Estimate, reports: Reports, may_raise: bool) -> Estimate:
    """An answer is no likelier than a claim that one of them doubts, and as likely as one confirms of every claim."""
    claims = set(reports.outline.claims)
    whole = may_raise and reports.outline.unread_from is None and not disputed(reports)
    for name, report in reports.custom.items() if whole else ():
        confirmed = {score.claim: chance_of(score) or 0.0 for score in report.scores if score.standing == "confirmed"}
        if claims and claims <= confirmed.keys():
            estimate = estimate.overruled(name, partial(at_least, limit=min(confirmed.values())))
    for name, report in reports.custom.items():
        if (doubt := lowest_doubt(report.scores)) is not None:
            estimate = estimate.overruled(name, partial(_doubted, limit=doubt))
    return estimate


def claim_confidence(confidence: Confidence, custom: Collection[ClaimScore], is_disputed: bool) -> Confidence:
    """The same for one claim, whose scores these are."""
    for score in () if is_disputed else custom:
        if score.standing == "confirmed":
            confidence = at_least(confidence, chance_of(score) or 0.0)
    return _doubted(confidence, lowest_doubt(custom))


def all_scores(reports: Reports) -> Iterator[ClaimScore]:
    for report in (
        reports.samples,
        reports.panel,
        reports.documents,
        reports.identifiers,
        reports.agent,
        *reports.custom.values(),
    ):
        yield from report.scores


def disputed(reports: Reports) -> set[Claim]:
    return {score.claim for score in all_scores(reports) if score.standing == "disputed"}


def lowest_doubt(scores: Iterable[ClaimScore]) -> Confidence:
    chances = (chance_of(score) for score in scores if score.standing != "confirmed")
    return min((chance for chance in chances if chance is not None), default=None)


def chance_of(score: ClaimScore) -> Confidence:
    """A check that gives no confidence is taken to be certain."""
    return {"confirmed": 1.0, "disputed": 0.0}.get(score.standing) if score.confidence is None else score.confidence


def _doubted(confidence: Confidence, limit: Confidence) -> Confidence:
    """What is not confirmed cannot vouch for an answer that nothing else speaks for."""
    return None if confidence is None and (limit or 0) >= 0.5 else at_most(confidence, limit)


def at_least(confidence: Confidence, limit: float) -> float:
    return max(confidence or 0.0, limit)
