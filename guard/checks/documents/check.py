"""The documents check: whether each claim follows from the passages and tool results in the request."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import NamedTuple

from guard.checks.documents.citing import cited, may_be_elsewhere
from guard.checks.documents.features import Features, features_of, judged
from guard.checks.documents.library import Library
from guard.checks.documents.queries import Query, queries
from guard.checks.documents.values import is_extracted
from guard.checks.documents.weights import models_for
from guard.checks.protocol import Evidence, Report
from guard.core.claim import Claim, ClaimScore, Standing
from guard.core.odds import sigmoid
from guard.core.source import SourcePassage
from guard.judges.metered import MeteredJudge
from guard.language.kind import partly_declines
from guard.language.result import result
from guard.language.words import content_words, word_overlap

NOTABLE_CONFLICT = 0.4
"""Under this, the fitted chance of a conflict is the noise that faithful answers show too."""
WELL_SUPPORTED = 0.6
UNSUPPORTED = 0.2
"""Under this, the documents plainly do not say it."""
# Just under the support at which a rule marks or removes a sentence by default.
_UNMENTIONED = 0.45
_MISCITED, _HALF = 0.15, 0.5
# An answer draws on the documents if they confirm this share of it, or have this share of a claim's other words.
_DRAWN_ON, _ON_TOPIC = 0.3, 0.5


@dataclass(frozen=True)
class DocumentsReport(Report):
    """A score's confidence is the claim's `support`."""

    suspects: frozenset[Claim] = frozenset()
    """Claims that the documents plainly lack, in an answer that draws on them."""
    miscited: frozenset[Claim] = frozenset()
    """Claims that cite a document which does not exist, or does not say them."""


class _Finding(NamedTuple):
    support: float
    conflict: float
    query: Query
    features: Features


def documents(claims: Sequence[Claim], evidence: Evidence) -> DocumentsReport:
    prompt = evidence.prompt
    checked = checkable(claims) if prompt.sources.documents else []
    if not checked:
        return DocumentsReport()
    library, judge = Library(prompt.sources), evidence.judge.for_documents()
    found = queries(checked, prompt, library)
    weakest: dict[Claim, _Finding] = {}
    for query, features in zip(found, features_of(found, judged(found, judge), prompt, library), strict=True):
        own = _finding(query, features, judge.reads_documents)
        weakest[query.claim] = min(own, weakest.get(query.claim, own), key=lambda finding: finding.support)

    miscited = _miscited(
        [own.query for own in weakest.values() if own.support >= UNSUPPORTED], evidence, library, judge
    )
    scores = [
        replace(_score(own), standing="disputed", confidence=min(own.support, _MISCITED))
        if claim in miscited
        else _score(own)
        for claim, own in weakest.items()
    ]
    signals = {
        "support": min(score.confidence or 0.0 for score in scores),
        "context_conflict": max(own.conflict for own in weakest.values()),
        **_main_support(scores, evidence),
    }
    unread = prompt.sources.unread_from
    gaps = [f"the context was not read from character {unread:,} on"] if unread else []
    return DocumentsReport(scores, signals, gaps, _suspects(weakest, evidence), miscited)


def checkable(claims: Sequence[Claim]) -> list[Claim]:
    return [
        claim for claim in claims if (is_extracted(claim) if claim.pointer is not None else content_words(claim.text))
    ]


def _finding(query: Query, features: Features, is_trained: bool) -> _Finding:
    models = models_for(is_trained)
    conflict = sigmoid(models.conflicting.log_odds(features))
    support = 1 - max(sigmoid(models.unsupported.log_odds(features)), conflict)
    # A trained judge knows that "Canadian" follows from "Toronto". Another overlooks an odd name in a long sentence.
    is_absent = features["absent_number"] or (features["absent_name"] and not is_trained)
    # The judge cannot do sums, so it may doubt one that works out.
    if (
        query.worked_out
        and conflict <= NOTABLE_CONFLICT
        and features["lacking"] < _HALF
        and not features["absent_name"]
    ):
        support = max(support, _UNMENTIONED)
    return _Finding(if_unmentioned(support, bool(is_absent)), conflict, query, features)


def if_unmentioned(support: float, is_absent: bool) -> float:
    """What the documents never mention cannot follow from them."""
    return min(support, _UNMENTIONED) if is_absent else support


def _score(found: _Finding) -> ClaimScore:
    supported: Standing = "confirmed" if found.support >= WELL_SUPPORTED else "unconfirmed"
    standing = "disputed" if found.conflict > NOTABLE_CONFLICT else supported
    return ClaimScore(
        found.query.claim, standing, found.support, None if standing == "unconfirmed" else _source(found.query)
    )


def _source(query: Query) -> SourcePassage | None:
    """None where no passage shares a word with the claim, as with one that rests on what the user said."""
    for entry in query.entries[:1]:
        if (document := entry.document) and entry.terms & query.terms:
            place = {"start": entry.passage.start, "end": entry.passage.end}
            return SourcePassage(document=document.index, message=document.message, name=document.name, **place)
    return None


def _miscited(found: Sequence[Query], evidence: Evidence, library: Library, judge: MeteredJudge) -> frozenset[Claim]:
    """Where the wording points elsewhere, the judge reads the claim again, against the cited documents alone."""
    prompt, text, missing, again = evidence.prompt, evidence.answer.text, [], []
    for query in found:
        # A citation may follow the full stop.
        after = re.match(r" ?(?:\([^()\n]{1,80}\)|\[[^\[\]\n]{1,80}\])?", text[query.claim.end : query.claim.end + 90])
        named = cited(text[query.claim.start : query.claim.end + (after.end() if after else 0)], prompt)
        if named == []:
            missing.append(query.claim)
        elif named and may_be_elsewhere(query, named, library):
            again += queries([query.claim], prompt, library, named)[:1]
    unsaid = (query.claim for query, own in zip(again, judged(again, judge), strict=True) if own.entails < UNSUPPORTED)
    return frozenset([*missing, *unsaid])


def _main_support(scores: Sequence[ClaimScore], evidence: Evidence) -> dict[str, float]:
    """Of the sentence that answers the question; of JSON, its lowest; of anything longer, its median."""
    supports = [score.confidence or 0.0 for score in scores]
    if evidence.form == "structure":
        return {"main_support": min(supports)}
    if partly_declines(evidence.answer.text):  # Its point is that it cannot say.
        return {}
    if evidence.form not in {"result", "derivation"}:
        return {"main_support": median(supports)}
    point = content_words(result(evidence.answer.text, evidence.prompt.question, evidence.form == "derivation"))
    return {
        "main_support": max(scores, key=lambda own: word_overlap(point, content_words(own.claim.text))).confidence
        or 0.0
    }


def _suspects(found: Mapping[Claim, _Finding], evidence: Evidence) -> frozenset[Claim]:
    """A request may hold documents that an answer has no use for. Their silence then says nothing of it."""
    drawn_on = fmean(own.support >= WELL_SUPPORTED for own in found.values()) >= _DRAWN_ON
    return frozenset(
        claim
        for claim, own in found.items()
        if own.support < (WELL_SUPPORTED if own.features["absent_number"] else UNSUPPORTED)
        and (drawn_on or own.features["topic"] >= _ON_TOPIC or claim.pointer)
    )
