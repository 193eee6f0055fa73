"""Each claim's own result, from all that the checks said of it: the verdict's `spans` and `fields`."""

from collections import Counter, defaultdict

from guard.checks.samples.claims import UNSETTLED
from guard.core.claim import Claim, ClaimScore, Standing
from guard.core.verdict import Span
from guard.language.fields import with_parents
from guard.scoring.custom import all_scores, at_least, claim_confidence, disputed
from guard.scoring.reports import Reports
from guard.scoring.steps import Confidence, at_most


def spans_of(reports: Reports, whole: Confidence, has_context: bool) -> tuple[Span, ...]:
    """`whole` is the answer's confidence, which its sentences share unless each was judged by itself."""
    outline, custom, standings = reports.outline, _custom_scores(reports), _standings(reports)
    by_claim = outline.judged_by_sentence or reports.identifiers.scores or reports.samples.unconfirmed_detail
    if outline.form == "structure" or not (by_claim or has_context or custom):
        return ()
    if outline.judged_by_sentence:
        confidences = {score.claim: score.confidence for score in reports.samples.scores}
    else:
        shared = at_most(whole, UNSETTLED) if reports.samples.unconfirmed_detail else whole
        confidences = dict.fromkeys(outline.claims, shared if reports.count else None)
    supports = {score.claim: score.confidence for score in reports.documents.scores}
    for score in reports.documents.scores:
        if score.standing == "confirmed" and standings[score.claim] == "confirmed" and confidences.get(score.claim):
            # What the documents say needs no sample to repeat it.
            confidences[score.claim] = at_least(confidences[score.claim], score.confidence or 0.0)
    spans = {
        (claim.start, claim.end): Span(
            start=claim.start,
            end=claim.end,
            confidence=claim_confidence(confidences.get(claim), custom[claim], standings.get(claim) == "disputed"),
            support=supports.get(claim),
            standing=standings.get(claim),
        )
        for claim in (*outline.claims, *(label for label in outline.labels if label in custom))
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


def _identifiers(reports: Reports) -> list[tuple[Claim, Confidence]]:
    """Those that some check has scored, with the confidence that other answers give them."""
    found = {score.claim: score.confidence for score in reports.identifiers.scores}
    scored = {score.claim for score in all_scores(reports)}
    return [(claim, found.get(claim)) for claim in reports.outline.identifiers if claim in scored]


def _standings(reports: Reports) -> dict[Claim, Standing]:
    """A dispute outranks a confirmation, which outranks silence."""
    ranks = ("unconfirmed", "confirmed", "disputed")
    ranked = sorted(all_scores(reports), key=lambda score: ranks.index(score.standing))
    return {score.claim: score.standing for score in ranked}


def _custom_scores(reports: Reports) -> dict[Claim, list[ClaimScore]]:
    found = defaultdict(list)
    for report in reports.custom.values():
        for score in report.scores:
            found[score.claim].append(score)
    return found
