"""The named steps from the checks' reports to the answer's confidence, in the order of `STEPS`.

A step takes the confidence so far, which is None until something gives evidence, and returns it moved or as it was.
`python -m benchmarks.ablation` measures what each is worth, and tests/scoring/test_steps.py says what each is for.
"""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import TypeAlias

from guard.checks.documents.check import NOTABLE_CONFLICT, WELL_SUPPORTED
from guard.checks.samples.check import SamplesReport
from guard.checks.samples.claims import SUSPECT, UNSETTLED
from guard.checks.samples.weights import shipped_blends
from guard.core.claim import Claim, ClaimScore
from guard.core.odds import logit, sigmoid
from guard.language.outline import BY_SENTENCE
from guard.scoring.reports import Reports

Confidence: TypeAlias = float | None

_UNSUPPORTED, _LIKELIER = 1 / 3, 0.5
# Under `balanced`, the first is left alone and the second gets a caveat.
_UNDISPUTED, _WRONG_SORT = 0.6, 0.45
# Under every preset's threshold.
_OFF_REQUEST = 0.2


def samples(confidence: Confidence, reports: Reports) -> Confidence:
    """The fitted weights over the samples' signals; for a long answer, the mean over its sentences."""
    return reports.samples.confidence


def sample_count(confidence: Confidence, reports: Reports) -> Confidence:
    """A long answer is no surer than a short one that as many samples all agree with."""
    return _by_count(confidence, reports.samples) if reports.outline.form in BY_SENTENCE else confidence


def support(confidence: Confidence, reports: Reports) -> Confidence:
    """Without samples, documents that bear the answer out speak for it. Their silence is no evidence."""
    found = fmean([score.confidence or 0.0 for score in reports.documents.scores] or [0.0])
    return found if not reports.samples.count and found >= WELL_SUPPORTED else confidence


def hedges(confidence: Confidence, reports: Reports) -> Confidence:
    """Beside samples, a hedge takes its fitted weight off the log-odds. Without them, it is taken at its word."""
    if not reports.samples.count:
        return _by_tone(confidence, reports.hedges.stated, reports)
    if confidence is None or reports.outline.form in BY_SENTENCE or not reports.hedges.signals["hedging"]:
        return confidence
    return sigmoid(logit(confidence) - shipped_blends().short.verbal * reports.hedges.signals["hedging"])


def token_probability(confidence: Confidence, reports: Reports) -> Confidence:
    """Only without samples: no recording has both, to fit a weight on."""
    found = reports.hedges.signals.get("token_probability")
    return confidence if reports.samples.count else _by_tone(confidence, found, reports)


def samples_lost(confidence: Confidence, reports: Reports) -> Confidence:
    """An answer whose samples all failed is no surer than one that a single sample agrees with."""
    if confidence is None or reports.samples.count or not reports.samples_wanted:
        return confidence
    return min(confidence, shipped_blends().short.unanimous(1))


def contradicted(confidence: Confidence, reports: Reports) -> Confidence:
    """The fit is mild where labels are noisy, but an answer is no likelier than its samples allow."""
    if confidence is None or not _is_one_statement(reports):
        return confidence
    return min(confidence, reports.samples.signals["consistency"] + 1 / (reports.samples.count + 2))


def unmatched(confidence: Confidence, reports: Reports) -> Confidence:
    """Nor is it likely merely because the judge sees no contradiction, when no sample says anything like it."""
    if confidence is None or not _is_one_statement(reports):
        return confidence
    signals = reports.samples.signals
    return min(confidence, _UNSUPPORTED + max(signals["overlap"], signals["entailment"]))


def unanimous(confidence: Confidence, reports: Reports) -> Confidence:
    """An answer that every sample agrees with is left alone, however it hedges. One of the wrong sort keeps a doubt."""
    if confidence is None or not _is_one_statement(reports) or reports.samples.signals["agreement"] < 1:
        return confidence
    return max(confidence, _WRONG_SORT if reports.samples.signals["misfit"] else _UNDISPUTED)


def same_point(confidence: Confidence, reports: Reports) -> Confidence:
    """A sentence is not in doubt for being said differently, when the samples give the same name or figure."""
    if confidence is None or not reports.samples.same_point:
        return confidence
    return max(confidence, _UNDISPUTED)


def borne_out(confidence: Confidence, reports: Reports) -> Confidence:
    """Nor is an answer in doubt for that, when the documents confirm it and the samples dispute none of it."""
    found = reports.documents
    if confidence is None or found.signals.get("main_support", 0) < _LIKELIER:
        return confidence
    against = any(score.standing == "disputed" for score in reports.samples.scores)
    if against or not reports.samples.count or reports.samples.signals["refusal_rate"] > 0.5:
        return confidence
    covers = reports.outline.form != "structure" or len(found.scores) == len(reports.outline.claims)
    return max(confidence, _UNDISPUTED) if covers else confidence


def verifier(confidence: Confidence, reports: Reports) -> Confidence:
    """With no documents, its P(True) is weighed against the rest. With them, it has already revised each `support`."""
    if reports.verifier.weights and reports.verifier.main is not None:
        return reports.verifier.weights.chance(reports.verifier.main, confidence)
    if reports.outline.form not in BY_SENTENCE or reports.documents.scores or not reports.verifier.scores:
        return confidence
    return reports.samples.verified_mean


def doubtful_claim(confidence: Confidence, reports: Reports) -> Confidence:
    """One claim that is disputed, or looks invented, keeps the whole from being sure. The rest may well be sound."""
    return _despite_doubts(confidence, [*reports.samples.scores, *reports.identifiers.scores], reports)


def panel(confidence: Confidence, reports: Reports) -> Confidence:
    """Fitted weights for a short answer. For a long one, other models are read as samples are, and count for half."""
    theirs = reports.panel
    if not theirs.count:
        return confidence
    if reports.outline.form not in BY_SENTENCE:
        alone = 0.5 if confidence is None else confidence
        chance = shipped_blends().panel.confidence(alone, reports.signals, theirs.count)
        return max(chance, alone) if theirs.signals["panel_agreement"] == 1 else chance
    known = [
        own
        for own in (confidence, _despite_doubts(_by_count(theirs.confidence, theirs), theirs.scores, reports))
        if own is not None
    ]
    return fmean(known) if known else None


def documents(confidence: Confidence, reports: Reports) -> Confidence:
    """Documents that say otherwise overrule samples that share the misreading."""
    return at_most(confidence, ceiling(reports.documents.signals))


def unsupported(confidence: Confidence, reports: Reports) -> Confidence:
    """A claim that the documents plainly lack is marked. Nothing can be marked in JSON, so there it sinks the whole."""
    if not unsupported_claims(reports):
        return confidence
    return at_most(confidence, SUSPECT if reports.outline.form == "structure" else UNSETTLED)


def choice(confidence: Confidence, reports: Reports) -> Confidence:
    """Samples that take another step count against a call, and against an answer given in place of one."""
    if not reports.choice.other:
        return confidence
    if reports.choice.is_a_call:
        return at_most(confidence, reports.choice.chance)
    # A model may look up what it knows well enough, or check once more what a result already shows.
    shown = reports.documents.signals.get("main_support", 1.0 if reports.documents.scores else 0.0) >= WELL_SUPPORTED
    guessed = not shown and reports.choice.chance < SUSPECT and any(claim.specific for claim in reports.outline.claims)
    return at_most(confidence, UNSETTLED) if guessed else confidence


def conversation(confidence: Confidence, reports: Reports) -> Confidence:
    """A value that nobody gave, a call that its tool cannot take, or a false report of an action sinks the step."""
    doubt = min((score.confidence for score in reports.agent.scores if score.confidence is not None), default=None)
    return confidence if confidence is None and (doubt or 0) >= 0.5 else at_most(confidence, doubt)


def off_request(confidence: Confidence, reports: Reports) -> Confidence:
    """An answer that the verifier finds to be about something else is of no use, however true it is."""
    return at_most(confidence, _OFF_REQUEST) if reports.verifier.misses_request else confidence


STEPS: dict[str, Callable[[Confidence, Reports], Confidence]] = {
    step.__name__: step
    for step in (
        samples,
        sample_count,
        support,
        hedges,
        token_probability,
        samples_lost,
        contradicted,
        unmatched,
        unanimous,
        same_point,
        borne_out,
        verifier,
        doubtful_claim,
        panel,
        documents,
        unsupported,
        choice,
        conversation,
        off_request,
    )
}


OVERRULING = (documents, unsupported, choice, conversation, off_request)
"""The steps whose evidence against an answer holds whatever the samples' wording, a profile or the judge's fate."""


def overruling(reports: Reports) -> Confidence:
    return min((own for step in OVERRULING if (own := step(None, reports)) is not None), default=None)


def ceiling(signals: Mapping[str, float]) -> Confidence:
    """A conflict that is beside the answer's main point is marked where it stands."""
    if (conflict := signals.get("context_conflict", 0.0)) <= NOTABLE_CONFLICT:
        return None
    return UNSETTLED if signals.get("main_support", 0.0) >= WELL_SUPPORTED else min(1 - conflict, UNSETTLED)


def unsupported_claims(reports: Reports) -> set[Claim]:
    """Those that cite the wrong document, and those that the documents plainly lack.

    Samples that repeat a claim make it general knowledge, unless it brings a name or figure into an answer that
    otherwise follows the documents. With no samples, only such a claim counts.
    """
    found, standings = reports.documents, {score.claim: score.standing for score in reports.samples.scores}
    done = {score.claim for score in reports.agent.scores if score.standing == "confirmed"}
    return set(found.miscited) | {
        claim
        for claim in found.suspects - done
        if claim.specific or claim.pointer or (reports.samples.count and standings.get(claim) != "confirmed")
    }


def at_most(confidence: Confidence, limit: Confidence) -> Confidence:
    """Evidence against an answer gives it a confidence, even where nothing spoke for it."""
    return min((own for own in (confidence, limit) if own is not None), default=None)


def _is_one_statement(reports: Reports) -> bool:
    return bool(reports.samples.count) and reports.outline.form not in BY_SENTENCE


def _by_count(confidence: Confidence, report: SamplesReport) -> Confidence:
    return confidence and min(confidence, shipped_blends().short.unanimous(report.count))


def _despite_doubts(confidence: Confidence, scores: Sequence[ClaimScore], reports: Reports) -> Confidence:
    # What the documents say needs no sample to repeat it.
    supported = {score.claim for score in reports.documents.scores if score.standing == "confirmed"}
    open_ = (score for score in scores if score.standing == "disputed" or score.claim not in supported)
    own = (score for score in open_ if score.claim.identifier or reports.outline.judged_by_sentence)
    return at_most(confidence, UNSETTLED) if any((score.confidence or 0) <= SUSPECT for score in own) else confidence


def _by_tone(confidence: Confidence, reading: Confidence, reports: Reports) -> Confidence:
    # Advice, or a report of documents, may hedge and choose its words freely without being in doubt.
    if reports.outline.form == "open" or (reports.documents.scores and len(reports.outline.claims) > 1):
        return confidence
    # The answer's own tone can cast doubt on it, and cannot make up for samples that failed.
    if confidence is None and reports.samples_wanted and (reading or 0) >= WELL_SUPPORTED:
        return None
    return at_most(confidence, reading)
