"""The documents check: whether each claim follows from the passages and tool results in the request."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean, median

from guard.checks.documents.citing import cited, may_be_elsewhere
from guard.checks.documents.features import Features, features_of, judged, judged_so_far
from guard.checks.documents.library import Library, library_of
from guard.checks.documents.queries import Query, follows, queries
from guard.checks.documents.values import is_extracted
from guard.checks.documents.weights import models_for
from guard.checks.protocol import Evidence, Report
from guard.core.claim import Claim, ClaimScore, Standing
from guard.core.errors import ModelError
from guard.core.odds import sigmoid
from guard.core.source import SourcePassage
from guard.judges.metered import MeteredJudge
from guard.judges.protocol import Entailment
from guard.language.figures import Figure
from guard.language.kind import partly_declines
from guard.language.locales.current import ENGLISH, language
from guard.language.markup import without_reasoning
from guard.language.outline import main_claim
from guard.language.prompt import Prompt
from guard.language.sources.records import NOTHING_FOUND
from guard.language.statement import Statement
from guard.language.words import content_words

NOTABLE_CONFLICT = 0.4
"""Under this, the fitted chance of a conflict is the noise that faithful answers show too."""
WELL_SUPPORTED = 0.6
UNSUPPORTED = 0.2
"""Under this, the documents plainly do not say it."""
# Just under the support at which a rule marks or removes a sentence by default.
_UNMENTIONED = 0.45
_MISCITED, _HALF, _PLAUSIBLE = 0.15, 0.5, 0.2
# Set, not fitted: a sum that works out is just short of confirmed, and a misread record is plainly wrong.
_DERIVED, _MISREAD = 0.55, 0.8
_NO_OPINION, _PLAINLY = Entailment(0.5, 0.0), 0.75
_NOT_SEARCHED = "not all the context could be searched across languages"
_NOT_JUST_A_SUM = ("absent_name", "absent_number", "flipped")
# An answer draws on the documents if they confirm this share of it, or have this share of a claim's other words.
_DRAWN_ON, _ON_TOPIC = 0.3, 0.5


@dataclass(frozen=True)
class Finding:
    support: float
    conflict: float
    source: SourcePassage | None
    """The closest passage. None where none shares a word, as with a claim that rests on what the user said."""
    on_topic: bool
    new_figures: tuple[Figure, ...]
    """Its figures, if the documents have none of them."""


@dataclass(frozen=True)
class DocumentsReport(Report):
    """A score's confidence is the claim's `support`."""

    suspects: frozenset[Claim] = frozenset()
    """Claims that the documents plainly lack, in an answer that draws on them."""
    miscited: frozenset[Claim] = frozenset()
    """Claims that cite a document which does not exist, or does not say them."""
    findings: Mapping[Claim, Finding] = field(default_factory=dict)
    error: ModelError | None = None
    """Why some claims were not judged."""


def documents(claims: Sequence[Claim], evidence: Evidence) -> DocumentsReport:
    prompt = evidence.prompt
    checked = checkable(claims) if prompt.sources.documents else []
    if not checked:
        return DocumentsReport()
    library = library_of(prompt, evidence.languages.answer, evidence.judge)
    found, judge = queries(checked, prompt, library, as_if_long=evidence.flowing), evidence.judge
    try:
        judge = (judge.for_other_languages() if library.has_foreign else judge).for_documents()
        weakest = _weakest(found, judged(found, judge), library, prompt, judge)
        citing = [query for query, own in weakest.values() if own.support >= UNSUPPORTED]
        miscited = _miscited(citing, evidence, library, judge)
    except ModelError as error:
        return _unfinished(found, judged_so_far(found, judge), library, evidence, judge, error)
    report = report_of({claim: own for claim, (_, own) in weakest.items()}, miscited, evidence)
    return report if library.is_searched_whole else replace(report, gaps=[*report.gaps, _NOT_SEARCHED])


def _unfinished(
    found: Sequence[Query],
    results: Sequence[Entailment | None],
    library: Library,
    evidence: Evidence,
    judge: MeteredJudge,
    error: ModelError,
) -> DocumentsReport:
    """What was judged, and what the wording alone shows to be wrong."""
    findings = {claim: own for claim, (_, own) in _weakest(found, results, library, evidence.prompt, judge).items()}
    report = report_of(findings, frozenset(), evidence)
    signals = dict(report.signals)
    if signals.get("main_support", 0) >= UNSUPPORTED:  # The main point may be among the unjudged.
        del signals["main_support"]
    return replace(report, signals=signals, error=error)


def _weakest(
    found: Sequence[Query], results: Sequence[Entailment | None], library: Library, prompt: Prompt, judge: MeteredJudge
) -> dict[Claim, tuple[Query, Finding]]:
    weakest: dict[Claim, tuple[Query, Finding]] = {}
    read = features_of(found, [own or _NO_OPINION for own in results], prompt, library)
    for query, features, result in zip(found, read, results, strict=True):
        finding = _finding(query, features, judge.reads_documents)
        if result is None and not _is_at_odds(features):
            continue
        own = query, finding if result else replace(finding, support=_MISCITED, conflict=_MISREAD)
        weakest[query.claim] = min(own, weakest.get(query.claim, own), key=lambda pair: pair[1].support)
    return weakest


def _is_at_odds(features: Features) -> bool:
    """The passage is about the same thing, and has another figure or name in the place, or the opposite sign."""
    other_figure = features["topic"] > _ON_TOPIC and (features["absent_number"] or features["misplaced"] == 1)
    return bool(other_figure or features["replaced"] == 1 or features["flipped"] > _PLAINLY or features["misread"])


def report_of(findings: Mapping[Claim, Finding], miscited: frozenset[Claim], evidence: Evidence) -> DocumentsReport:
    if not findings:
        return DocumentsReport()
    scores = [_score(claim, own, claim in miscited) for claim, own in findings.items()]
    signals = {
        "support": min(score.confidence or 0.0 for score in scores),
        "context_conflict": max(own.conflict for own in findings.values()),
        **_main_support(scores, evidence),
    }
    unread = evidence.prompt.sources.unread_from
    gaps = [f"the context was not read from character {unread:,} on"] if unread else []
    return DocumentsReport(scores, signals, gaps, _suspects(findings), miscited.intersection(findings), findings)


def checkable(claims: Sequence[Claim]) -> list[Claim]:
    return [
        claim for claim in claims if (is_extracted(claim) if claim.pointer is not None else content_words(claim.text))
    ]


def _finding(query: Query, features: Features, is_trained: bool) -> Finding:
    # Across languages the wording tells little, so the judge keeps its full weight.
    models = models_for(is_trained, language() == ENGLISH or query.is_across_languages)
    conflict = sigmoid(models.conflicting.log_odds(features))
    support = 1 - sigmoid(models.unsupported.log_odds(features))
    if features["misread"]:
        conflict = max(conflict, _MISREAD)
    elif query.worked_out and features["lacking"] < _HALF and not any(features[name] for name in _NOT_JUST_A_SUM):
        # The judge cannot do sums, so it may doubt one that works out.
        support, conflict = max(support, _DERIVED), min(conflict, NOTABLE_CONFLICT)
    # Halved, so that a disputed claim is under every preset's threshold and keeps its rank.
    support = min(support, (1 - conflict) / (2 if conflict > NOTABLE_CONFLICT else 1))
    # A trained judge knows that "Canadian" follows from "Toronto". Another overlooks an odd name in a long sentence.
    is_absent = features["absent_number"] or (features["absent_name"] and not is_trained)
    source = next((entry.source for entry in query.entries[:1] if entry.is_foreign or entry.terms & query.terms), None)
    given = [*query.premise.figures, *query.worked_out]
    new = [own for own in query.own.figures if not follows(own, given)]
    # Beside given figures, a new one is more often a result that we failed to work out than an invention.
    operands = [own for own in query.own.figures if own not in new and own.kind != "year"]
    is_alone = features["absent_number"] and (features["finer_date"] or not operands)
    on_topic = features["topic"] > _ON_TOPIC or bool(features["shared_figure"]) or NOTHING_FOUND in query.premise.text
    return Finding(
        if_unmentioned(support, bool(is_absent)),
        conflict,
        source,
        on_topic,
        tuple(new or query.own.figures) if is_alone else (),
    )


def with_repeated_figures(report: DocumentsReport, evidence: Evidence) -> DocumentsReport:
    """A figure that the documents lack, the judge does not doubt and most samples give too was worked out from them."""
    undisputed = {claim: own for claim, own in report.findings.items() if own.conflict <= NOTABLE_CONFLICT}
    likely = {claim: own for claim, own in undisputed.items() if own.new_figures and own.support >= _PLAUSIBLE}
    if report.error or not (likely and evidence.samples and _invites_a_sum(evidence)):
        return report
    theirs = [Statement(without_reasoning(sample.text)).figures for sample in evidence.samples]
    derived = {
        claim: replace(own, support=_DERIVED, new_figures=())
        for claim, own in likely.items()
        if all(fmean(follows(figure, figures) for figures in theirs) >= _HALF for figure in own.new_figures)
    }
    return replace(report_of({**report.findings, **derived}, report.miscited, evidence), gaps=report.gaps)


def _invites_a_sum(evidence: Evidence) -> bool:
    """The user brings an amount, or the answer has several. Otherwise the samples may just share a misreading."""
    asked, said = (
        [own for own in Statement(text).figures if own.kind != "year"]
        for text in (evidence.prompt.question, evidence.answer.text[:2000])
    )
    return bool(asked) or len(said) > 2


def if_unmentioned(support: float, is_absent: bool) -> float:
    """What the documents never mention cannot follow from them."""
    return min(support, _UNMENTIONED) if is_absent else support


def _score(claim: Claim, found: Finding, is_miscited: bool) -> ClaimScore:
    supported: Standing = "confirmed" if found.support >= WELL_SUPPORTED else "unconfirmed"
    standing = "disputed" if found.conflict > NOTABLE_CONFLICT else supported
    source = None if standing == "unconfirmed" else found.source
    if is_miscited:
        return ClaimScore(claim, "disputed", min(found.support, _MISCITED), source)
    return ClaimScore(claim, standing, found.support, source)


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
    main = main_claim([own.claim for own in scores], evidence.answer, evidence.prompt, evidence.form)
    return {"main_support": next(own.confidence or 0.0 for own in scores if own.claim == main)}


def _suspects(found: Mapping[Claim, Finding]) -> frozenset[Claim]:
    """A request may hold documents that an answer has no use for. Their silence then says nothing of it."""
    drawn_on = fmean(own.support >= WELL_SUPPORTED for own in found.values()) >= _DRAWN_ON
    return frozenset(
        claim
        for claim, own in found.items()
        if own.support < (WELL_SUPPORTED if own.new_figures else UNSUPPORTED)
        and (drawn_on or own.on_topic or claim.pointer)
    )
