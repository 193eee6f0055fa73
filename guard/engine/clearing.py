"""Which sentences of an unfinished answer may go out. The checks and the rules are those of a whole answer."""

from collections.abc import Sequence
from typing import NamedTuple

from guard.checks.vagueness.outcome import Underspecification
from guard.core.answer import Answer
from guard.core.claim import Claim
from guard.core.findings import Findings
from guard.core.verdict import Span
from guard.engine.case import Case
from guard.engine.checking import Checked, Checking
from guard.engine.findings import findings_of
from guard.engine.reading import read_claims
from guard.engine.shown import Edit
from guard.engine.verifying import open_claims
from guard.language.claims import has_code
from guard.language.identifiers import identifiers
from guard.language.kind import invites_no_claim
from guard.language.locales.breaks import QUESTION_MARKS
from guard.language.markup import without_markup
from guard.language.sentences import sentences
from guard.language.words import specifics
from guard.models.usable import Usable
from guard.policy.decision import decide
from guard.policy.editing import doubtful_spans
from guard.policy.schema import Rule

# From this many sentences on, the count no longer changes how strictly the documents are read.
LONG_ANSWER = 8
_FEWEST_CONFIRMING = 2


class Cleared(NamedTuple):
    upto: int
    edits: Sequence[Edit] = ()
    is_waiting: bool = False
    """A later sentence is held, for want of evidence."""


class Clearing:
    """One finished part of the answer, whose first `shown` characters have gone out."""

    def __init__(self, case: Case, text: str, shown: int, request: Underspecification) -> None:
        self._case, self._text, self._shown, self._request = case, text, shown, request
        self._read = read_claims(Answer(text=text), case.prompt)
        self._checking = None if isinstance(self._read, Findings) else Checking(case, *self._read, clusters=False)

    def by(self, samples: Usable | None, are_all: bool) -> Cleared:
        """`are_all` says that no further sample, nor more of one, is to come."""
        policy = self._case.policy
        if isinstance(self._read, Findings) or self._checking is None or not self._read[1].claims:
            return Cleared(len(self._text.rstrip()) if self._says_nothing() else self._shown)
        checked = self._checking.run(samples)
        findings = findings_of(self._case, checked, self._request, 0.0)[0]
        rule = decide(policy, findings).rule
        if checked.failed or findings.error or rule.then != "forward":
            return Cleared(self._shown, is_waiting=not checked.failed)
        outline = checked.reports.outline
        doubtful = doubtful_spans(findings, self._text, rule.sentences_below) if rule.sentences else []
        unverified = open_claims(checked.reports, self._checking.evidence, policy.verifier) if policy.verifier else ()
        new = [claim for claim in (*outline.claims, *outline.identifiers) if claim.start >= self._shown]
        held = [claim.start for claim in new if claim in unverified or not (are_all or _is_borne_out(claim, checked))]
        held += [
            span.start
            for span in doubtful
            if span.end > self._shown and not self._has_failed(span, rule, checked, are_all)
        ]
        # What claims nothing, such as a heading, goes out with the next sentence that does.
        ends = [claim.end for claim in outline.claims if claim.end <= min(held, default=len(self._text))]
        upto = max([self._shown, *ends])
        return Cleared(upto, [(span, rule) for span in doubtful if self._shown <= span.start < upto], bool(held))

    def _says_nothing(self) -> bool:
        """It is a poem or small talk; or a heading, greeting or lead-in, which leaves room for no repair once shown."""
        case, read = self._case, self._read
        if isinstance(read, Findings) and decide(case.policy, read).rule.then != "forward":
            return False
        may_repair = case.repairs and any(rule.repair for rule in case.policy.rules)
        text = without_markup(self._text)
        names = frozenset[str]().union(*(specifics(own.text) for own in sentences(text)))
        is_bare = not (may_repair or case.prompt.lacks(names) or has_code(self._text) or identifiers(self._text))
        return is_bare or (isinstance(read, Findings) and invites_no_claim(case.prompt))

    def _has_failed(self, span: Span, rule: Rule, checked: Checked, are_all: bool) -> bool:
        """So plainly that the rest of the answer will not change it."""
        outline = checked.reports.outline
        # A question is a claim only while nothing else is.
        asks = self._text[: span.end].endswith(QUESTION_MARKS)
        if (rule.repair and self._case.repairs) or span.start < self._shown or asks:
            return False
        if span.support is not None and span.support < rule.sentences_below:
            is_plain = span.support < rule.sentences_below / 2 or len(outline.claims) >= LONG_ANSWER
            return is_plain and (are_all or span.standing == "disputed")
        return are_all and outline.judged_by_sentence


def _is_borne_out(claim: Claim, checked: Checked) -> bool:
    reports = checked.reports
    if any(own.claim == claim and own.standing == "confirmed" for own in reports.documents.scores):
        return True
    if len(checked.found.samples) < _FEWEST_CONFIRMING or reports.choice.other:
        return False
    standings = [own.standing for own in (*reports.samples.scores, *reports.identifiers.scores) if own.claim == claim]
    if standings and set(standings) == {"confirmed"}:
        return True
    # With no name or figure to confirm, only a dispute counts, and samples that have got as far have had their chance.
    as_far = sum(len(own.text) >= claim.end for own in checked.found.samples) >= _FEWEST_CONFIRMING
    return as_far and not claim.specific and "disputed" not in standings and reports.outline.judged_by_sentence
