"""Each claim's own result, from all that the checks said of it: the verdict's `spans` and `fields`."""

from collections import Counter, defaultdict

from guard.checks.samples.claims import SUSPECT, UNSETTLED
from guard.core.claim import Claim, ClaimScore, Standing
from guard.core.verdict import Span
from guard.language.fields import with_parents
from guard.scoring.custom import all_scores, at_least, claim_confidence, disputed
from guard.scoring.reports import Reports
from guard.scoring.steps import Confidence, at_most, unsupported_claims


def spans_of(reports: Reports, whole: Confidence, has_context: bool) -> tuple[Span, ...]:
    """`whole` is the answer's confidence, which its sentences share unless each was judged by itself."""
    outline, custom, standings = reports.outline, _custom_scores(reports), _standings(reports)
    by_claim = outline.judged_by_sentence or reports.identifiers.scores or reports.samples.unconfirmed_detail
    said = [claim for claim in outline.claims if claim.pointer is None]
    if (outline.form == "structure" and not said) or not (by_claim or has_context or custom or reports.agent.scores):
        return ()
    if outline.judged_by_sentence:
        confidences = {score.claim: score.confidence for score in reports.samples.scores}
    else:
        shared = at_most(whole, UNSETTLED) if reports.unconfirmed_detail else whole
        confidences = dict.fromkeys(
            said,
            shared if (reports.count or reports.verifier.main is not None) and outline.form != "structure" else None,
        )
    supports = {score.claim: score.confidence for score in reports.documents.scores}
    sources = {
        score.claim: score.source
        for score in all_scores(reports)
        if score.standing == standings[score.claim] and score.source
    }
    for score in reports.documents.scores:
        if score.standing == "confirmed" and standings[score.claim] == "confirmed" and confidences.get(score.claim):
            # What the documents say needs no sample to repeat it.
            confidences[score.claim] = at_least(confidences[score.claim], score.confidence or 0.0)
    for claim, limit in _limits(reports).items():
        confidences[claim] = at_most(confidences.get(claim), limit)
    spans = {
        (claim.start, claim.end): Span(
            start=claim.start,
            end=claim.end,
            confidence=claim_confidence(confidences.get(claim), custom[claim], standings.get(claim) == "disputed"),
            support=supports.get(claim),
            standing=standings.get(claim),
            source=sources.get(claim),
        )
        for claim in (*said, *(label for label in outline.labels if label in custom))
    }
    for claim, confidence in _identifiers(reports):
        own = claim_confidence(confidence, custom[claim], standings.get(claim) == "disputed")
        at = next((at for at in outline.sentences if at[0] <= claim.start < at[1]), (claim.start, claim.end))
        if standings.get(claim) == "confirmed" and at in outline.sentences:
            continue  # That a link exists does not confirm what is said of it.
        span = spans.get(at) or Span(start=at[0], end=at[1])
        standing = "disputed" if span.standing == "disputed" else standings.get(claim)
        spans[at] = span.model_copy(update={"confidence": at_most(span.confidence, own), "standing": standing})
    return tuple(spans.get(at) or Span(start=at[0], end=at[1]) for at in sorted({*outline.sentences, *spans}))


def fields_of(reports: Reports) -> dict[str, float]:
    """A value that the panel speaks to is the mean of both readings. A container has the lowest of its values."""
    own, theirs = reports.samples.fields, reports.panel.fields
    fields = {**theirs} | {pointer: (value + theirs.get(pointer, value)) / 2 for pointer, value in own.items()}
    for claim, limit in _limits(reports).items():
        fields |= {own: at_most(fields.get(own), limit) or 0.0 for own in with_parents(claim.pointer or "")}
    against, pointers = disputed(reports), Counter(claim.pointer for claim in reports.outline.claims)
    for claim, scores in _custom_scores(reports).items():
        # Several calls can share a pointer, so a confirmation of one says nothing of the pointer as a whole.
        found = claim_confidence(
            fields.get(claim.pointer or ""), scores, pointers[claim.pointer] > 1 or claim in against
        )
        if claim.pointer and found is not None:
            fields[claim.pointer] = found
            fields |= {parent: at_most(fields.get(parent), found) or 0.0 for parent in with_parents(claim.pointer)}
    return fields


def _limits(reports: Reports) -> dict[Claim, float]:
    """The most that a claim may get, where the documents or the conversation speak against it."""
    lacking = unsupported_claims(reports)
    failed = (score for score in reports.documents.scores if score.standing == "disputed" or score.claim in lacking)
    found = {score.claim: min(score.confidence or 0.0, SUSPECT) for score in failed}
    for score in reports.agent.scores:
        if score.confidence is not None and score.confidence < 0.5:
            found[score.claim] = min(score.confidence, found.get(score.claim, 1.0))
    return found


def _identifiers(reports: Reports) -> list[tuple[Claim, Confidence]]:
    """Those that some check has scored, with the confidence that other answers give them."""
    found = {score.claim: score.confidence for score in reports.identifiers.scores}
    scored = {score.claim for score in all_scores(reports)}
    return [(claim, found.get(claim)) for claim in reports.outline.identifiers if claim in scored]


def _standings(reports: Reports) -> dict[Claim, Standing]:
    """A dispute outranks a confirmation, which outranks silence."""
    ranks = ("unconfirmed", "confirmed", "disputed")
    ranked = sorted(all_scores(reports), key=lambda score: ranks.index(score.standing))
    found = {score.claim: score.standing for score in ranked}
    # Samples that share an invention do not confirm it, though the user's own check may.
    vouched = {
        score.claim for report in reports.custom.values() for score in report.scores if score.standing == "confirmed"
    }
    lacking = (claim for claim in unsupported_claims(reports) - vouched if found[claim] == "confirmed")
    return found | dict.fromkeys(lacking, "unconfirmed")


def _custom_scores(reports: Reports) -> dict[Claim, list[ClaimScore]]:
    found = defaultdict(list)
    for report in reports.custom.values():
        for score in report.scores:
            found[score.claim].append(score)
    return found
