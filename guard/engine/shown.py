"""What a stream has shown of an answer before its verdict, and how such an answer is brought to its end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from guard.core.findings import Findings
from guard.core.verdict import Span
from guard.language.locales.lexicon import message
from guard.policy.editing import doubtful_spans, with_edits
from guard.policy.messages import worded
from guard.policy.schema import Rule

Edit = tuple[Span, Rule]


@dataclass(frozen=True)
class Shown:
    text: str = ""
    """As the user has it."""
    upto: int = 0
    """How much of the model's text that stands for."""
    edits: tuple[Edit, ...] = ()
    checked: bool = True
    """False under `stream: live`."""

    def extended(self, served: str, edits: Sequence[Edit], language: str) -> "Shown":
        """To the end of this much of the model's text."""
        every = (*self.edits, *edits)
        text = _edited(served, every, language)
        if not text.startswith(self.text):  # An edit has reached back, which a stream cannot.
            moved = [(_shifted(span, -self.upto), rule) for span, rule in edits]
            text = self.text + _edited(served[self.upto :], moved, language)
        return replace(self, text=text, upto=len(served), edits=every)

    def over(self, findings: Findings) -> Findings:
        """The findings, with the figures for which sentences were marked or removed on the way."""
        early = {span.start: span for span, _ in self.edits}
        figures = (findings.signals.get("support"), *(span.support for span in early.values()))
        supports = [own for own in figures if own is not None]
        return replace(
            findings,
            spans=tuple(early.get(span.start, span) for span in findings.spans),
            signals={**findings.signals, **({"support": min(supports)} if early and supports else {})},
        )

    def too_late_for(self, findings: Findings, served: str, rule: Rule) -> list[Span]:
        """The sentences that this rule would edit, and that went out as they were."""
        edited = {span.start for span, _ in self.edits}
        found = doubtful_spans(findings, served, rule.sentences_below) if rule.sentences else []
        return [span for span in found if span.end <= self.upto and span.start not in edited]

    def finished(self, findings: Findings, served: str, rule: Rule, language: str) -> "Shown":
        found = doubtful_spans(findings, served, rule.sentences_below) if rule.sentences else []
        # A short answer is one span, with any greeting that has gone out before it.
        rest = len(served) - len(served[self.upto :].lstrip())
        unshown = (span.model_copy(update={"start": max(span.start, rest)}) for span in found if span.end > rest)
        return self.extended(served, [(span, rule) for span in unshown], language)

    def taken_back(self, findings: Findings, served: str, instead: str, language: str) -> str:
        """What was checked and still stands needs no retraction: the answer just stops there."""
        removed = {span.start for span, rule in self.edits if rule.sentences == "remove"}
        seen = (span for span in findings.spans if span.end <= self.upto and span.start not in removed)
        disputed = any(span.standing == "disputed" for span in seen)
        stands = self.checked and served[self.upto :].strip() and not disputed
        return f"{self.text}\n\n{instead if stands else ' '.join([message('retraction', language), instead])}"

    @property
    def lacks_a_sentence(self) -> bool:
        return any(rule.sentences == "remove" for _, rule in self.edits)


def _edited(text: str, edits: Sequence[Edit], language: str) -> str:
    """From the last, so that the offsets of the others hold."""
    runs: list[tuple[Rule, list[Span]]] = []
    for span, rule in edits:
        runs += [] if runs and runs[-1][0] == rule else [(rule, [])]
        runs[-1][1].append(span)
    for rule, spans in reversed(runs):
        text = with_edits(text, spans, rule, worded(rule.marker, "marker", language))
    return text


def _shifted(span: Span, by: int) -> Span:
    return span.model_copy(update={"start": span.start + by, "end": span.end + by})
