"""Which claims a verifier is asked about, asking it once, and what its review does to the reports."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace

from guard.checks.documents.check import checkable
from guard.checks.protocol import Evidence
from guard.checks.samples.claims import SUSPECT
from guard.checks.verifier.asking import request_for
from guard.checks.verifier.check import VerifierReport, against_documents, by_sentence
from guard.checks.verifier.review import Review, review_in
from guard.checks.verifier.weights import shipped_weights
from guard.core.answer import Answer
from guard.core.claim import Claim, ClaimScore
from guard.core.findings import Findings
from guard.engine.case import Case
from guard.engine.checking import Checked
from guard.engine.reading import read_claims
from guard.language.outline import BY_SENTENCE, Outline, main_claim
from guard.language.prompt import Prompt
from guard.models.draws import Ask, Drawn
from guard.models.usable import usable_among
from guard.policy.schema import Verifier
from guard.scoring.estimate import shipped_estimate
from guard.scoring.reports import Reports

# Under these a claim is in doubt. Chosen on the fitting parts, as what keeps most of the gain for the fewest calls.
SURE_SUPPORT, SURE_CONFIDENCE = 0.85, 0.6
# The documents are most of a call's price, so one that is made anyway takes every claim under this along.
_SETTLED = 0.95
_UNREACHABLE = "'same' names no model for a recorded answer"


class Verifying:
    """One answer's verifier. It is asked after the first round that leaves a claim open, and not again."""

    def __init__(self, case: Case, evidence: Evidence) -> None:
        self._case, self._evidence = case, evidence
        self._asked: Sequence[Claim] = ()
        self._outcome: Review | str = ""

    def after(self, checked: Checked) -> Generator[Ask, Drawn, Checked]:
        verifier = self._case.policy.verifier
        if verifier is None or checked.error or checked.out_of_time:
            return checked
        if not self._asked and (claims := open_claims(checked.reports, self._evidence, verifier)):
            self._asked = claims
            self._outcome = yield from self._review(verifier, (*checked.found.samples, *checked.found.panel))
        if not self._asked:
            return checked
        if isinstance(self._outcome, str):
            failed = VerifierReport(gaps=[f"the verifier gave no usable reply ({self._outcome})"])
            return replace(checked, reports=replace(checked.reports, verifier=failed))
        return replace(checked, reports=reviewed(checked.reports, self._outcome, self._asked, self._evidence))

    def _review(self, verifier: Verifier, others: Sequence[Answer]) -> Generator[Ask, Drawn, Review | str]:
        """Or why there is none."""
        case, answer = self._case, self._evidence.answer
        recorded = case.review if case.review and case.review.model == verifier.model else None
        if recorded and all(recorded.opinion_of(claim, answer) for claim in self._asked):
            return recorded
        if not (case.live or verifier.apart):
            return _UNREACHABLE
        drawn = yield request_for(verifier, self._asked, answer, case.prompt, others)
        return outcome_of(drawn, verifier, self._asked, answer)


def whole_review(
    verifier: Verifier, served: Answer, prompt: Prompt, others: Sequence[Answer], send: Callable[[Ask], Drawn]
) -> Review | str | None:
    """For a record: of every claim, so that it serves whichever a later policy leaves open. None if there is none."""
    read = read_claims(served, prompt)
    if isinstance(read, Findings) or not (claims := verifiable(read[1], read[0], prompt)):
        return None
    drawn = send(request_for(verifier, claims, read[0], prompt, usable_among(others, served)))
    return outcome_of(drawn, verifier, claims, read[0])


def outcome_of(asked: Drawn, verifier: Verifier, claims: Sequence[Claim], answer: Answer) -> Review | str:
    """The review in what came of a request, or why there is none."""
    (drawn,) = asked.parts
    if not drawn.completions:
        return "; ".join(drawn.failures)
    reply = drawn.completions[0]
    flaw = "it was cut off at verifier.max_tokens" if any(own.cut_off for own in reply.answers) else "it was malformed"
    return review_in(reply, verifier.model, claims, answer) or flaw


def verifiable(outline: Outline, answer: Answer, prompt: Prompt) -> Sequence[Claim]:
    """With documents, all that they are searched for. Without, no values of JSON, and nothing about unseen media."""
    if prompt.sources.documents:
        return checkable(outline.claims)
    if outline.form == "structure" or prompt.is_partial or not outline.claims:
        return ()
    return outline.claims if outline.judged_by_sentence else [main_claim(outline.claims, answer, prompt, outline.form)]


def open_claims(reports: Reports, evidence: Evidence, verifier: Verifier) -> Sequence[Claim]:
    claims = verifiable(reports.outline, evidence.answer, evidence.prompt)
    if verifier.when == "always" or not claims:
        return claims
    if evidence.prompt.sources.documents:
        supports = {claim: reports.documents.findings[claim].support for claim in claims}
        return (
            [claim for claim in claims if supports[claim] < _SETTLED] if min(supports.values()) < SURE_SUPPORT else ()
        )
    chances = {score.claim: score.confidence for score in reports.samples.scores}
    if reports.outline.form not in BY_SENTENCE:
        whole = shipped_estimate(reports).confidence if reports.count else None
        chances[_main(reports, evidence)] = 0.0 if reports.samples.unconfirmed_detail else whole
    if reports.outline.form == "open" and reports.count:  # Advice that no sample repeats is not in doubt for that.
        return [claim for claim in claims if (chances.get(claim) or 1.0) <= SUSPECT]
    return [claim for claim in claims if (chances.get(claim) or 0.0) < SURE_CONFIDENCE]


def reviewed(reports: Reports, review: Review, claims: Sequence[Claim], evidence: Evidence) -> Reports:
    opinions = {claim: own for claim in claims if (own := review.opinion_of(claim, evidence.answer))}
    main, weights = None, shipped_weights().same if review.model.lower() == "same" else shipped_weights().named
    if evidence.prompt.sources.documents:
        documents, scores = against_documents(opinions, reports.documents, evidence)
        reports = replace(reports, documents=documents)
    else:
        scores = [
            ClaimScore(claim, own.standing, own.chance)
            for claim, own in opinions.items()
            if own.standing == "confirmed" or own.standing == "disputed"
        ]
        if reports.outline.judged_by_sentence and scores:
            reports = replace(reports, samples=by_sentence(scores, reports.samples, reports.outline.claims, weights))
        if reports.outline.form not in BY_SENTENCE:
            main = next((own.confidence for own in scores if own.claim == _main(reports, evidence)), None)
    signals = {"verifier": min(own.confidence or 0.0 for own in scores)} if scores else {}
    report = VerifierReport(scores, signals, main=main, misses_request=not review.answers_request, weights=weights)
    return replace(reports, verifier=report)


def _main(reports: Reports, evidence: Evidence) -> Claim:
    return main_claim(reports.outline.claims, evidence.answer, evidence.prompt, reports.outline.form)
