"""One assessment, written once. It yields the samples that it wants and is sent what came of them."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

from guard._answer import Answer
from guard._errors import ModelError
from guard._limits import MAX_ANSWER_CHARS
from guard._meter import Meter
from guard._prompt import Prompt
from guard._reasons import NOT_A_CLAIM, reason_for
from guard._verdict import Meaning, Reply, Verdict
from guard.calibration.blend import shipped_blend
from guard.meaning.judge import Judge
from guard.policy.decision import Decision, decide, enact
from guard.policy.schema import Policy, Rule
from guard.sampling.pools import Drawn
from guard.sampling.usable import Usable, usable
from guard.signals import measure
from guard.signals.evidence import Evidence
from guard.text.kind import kind_of
from guard.text.markup import without_reasoning


@dataclass(frozen=True)
class Draw:
    """A wish for this many samples in all."""

    total: int


Loop: TypeAlias = Generator[Draw, Drawn, Reply]


def advance(loop: Loop, drawn: Drawn | None) -> Draw | Reply:
    """Run the loop to its next wish, or to its end."""
    try:
        return next(loop) if drawn is None else loop.send(drawn)
    except StopIteration as end:
        reply: Reply = end.value
        return reply


@dataclass(frozen=True)
class Case:
    """One request under one policy."""

    prompt: Prompt
    policy: Policy
    judge: Judge
    meter: Meter
    structured: bool = False
    skipped: str | None = None
    """Why the request is not assessed, if that is on purpose."""

    def skipping(self, reason: str | None) -> Self:
        return replace(self, skipped=self.skipped or reason)

    def run(self, served: Answer, response_id: str | None = None) -> Loop:
        if self.skipped:
            figures, decision = Verdict(status="unassessed", reason=self.skipped), Decision(Rule(then="forward"))
        else:
            figures = yield from self._examine(served, response_id)
            decision = decide(self.policy, figures)
        figures = figures.model_copy(update={"cost": self.meter.cost()})
        return enact(self.policy, decision, figures, served, self.structured)

    def _examine(self, served: Answer, response_id: str | None) -> Generator[Draw, Drawn, Verdict]:
        if len(served.shown) > MAX_ANSWER_CHARS:
            return _failed(f"The answer is longer than the {MAX_ANSWER_CHARS:,} characters that the guard reads.")
        kind = kind_of(served, self.prompt)
        if kind != "claim":
            return Verdict(kind=kind, reason=NOT_A_CLAIM[kind])
        if not (served.tool_calls or without_reasoning(served.text)):
            return Verdict(confidence=0.0, reason="The answer is empty.")
        drawn = yield Draw(self.policy.sampling.max_samples)
        found = usable(served, response_id, drawn)
        try:
            figures = self._weigh(found, expects_samples=bool(drawn.asked or self.policy.sampling.max_samples))
        except ModelError as error:
            figures = _failed(str(error))
        return figures.model_copy(update={"samples_used": found.received})

    def _weigh(self, found: Usable, expects_samples: bool) -> Verdict:
        evidence = Evidence.gather(self.prompt, found.served, found.samples, self.judge, self.meter)
        signals, compared = measure(evidence), len(evidence.comparison.matches)
        confidence = shipped_blend().confidence(signals, compared, bool(evidence.markers), expects_samples)
        lacking = expects_samples and not compared
        cause = "each took another step" if found.samples else found.losses or "none was given"
        error = f"No sample could be used: {cause}." if lacking else None
        figures = Verdict(
            confidence=confidence,
            status="unassessed" if confidence is None else "degraded" if found.losses or lacking else "ok",
            error=error,
            semantic_entropy=signals.pop("semantic_entropy", None),
            meanings=_meanings(evidence),
            verbal_confidence=signals.pop("verbal_confidence"),
            markers=evidence.markers,
            signals=dict(signals),
            fields=dict(evidence.comparison.fields),
        )
        return figures.model_copy(update={"reason": reason_for(figures, compared, found.losses)})


def _failed(error: str) -> Verdict:
    return Verdict(status="unassessed", error=error, reason=error)


def _meanings(evidence: Evidence) -> tuple[Meaning, ...]:
    groups = evidence.comparison.groups if evidence.comparison.matches else ()
    total = sum(len(group.answers) for group in groups)
    return tuple(Meaning(text=text, count=len(answers), probability=len(answers) / total) for text, answers in groups)
