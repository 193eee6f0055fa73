"""One assessment, written once. It yields the samples that it wants and is sent what came of them."""

import traceback
from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

from guard._answer import Answer
from guard._errors import GuardError, ModelError
from guard._limits import MAX_ANSWER_CHARS
from guard._meter import Meter
from guard._prompt import Prompt
from guard._reasons import NOT_A_CLAIM
from guard._verdict import Reply, Verdict
from guard._weighing import weigh
from guard.calibration.scorer import Scorer
from guard.meaning.judge import Judge
from guard.policy.decision import Decision, decide, enact
from guard.policy.schema import Policy, Rule
from guard.sampling.pools import Drawn
from guard.sampling.usable import Usable, comparable, usable
from guard.signals.evidence import Evidence
from guard.text.kind import kind_of
from guard.text.markup import without_reasoning
from guard.text.outline import Outline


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
    scorer: Scorer
    structured: bool = False
    skipped: str | None = None
    """Why the request is not assessed, if that is on purpose."""

    def skipping(self, reason: str | None) -> Self:
        return replace(self, skipped=self.skipped or reason)

    def run(self, served: Answer, response_id: str | None = None) -> Loop:
        if self.skipped:
            figures, decision = Verdict(status="unassessed", reason=self.skipped), Decision(Rule(then="forward"))
        else:
            figures = yield from self._examine_safely(served, response_id)
            decision = decide(self.policy, figures, self.scorer.floor)
        figures = figures.model_copy(update={"cost": self.meter.cost()})
        return replace(enact(self.policy, decision, figures, served, self.structured), original=served.text)

    def claim(self, served: Answer) -> Evidence | Verdict:
        """The answer as a claim with no samples yet; or its verdict, where samples could not change that."""
        if len(served.shown) > MAX_ANSWER_CHARS:
            return _failed(f"The answer is longer than the {MAX_ANSWER_CHARS:,} characters that the guard reads.")
        kind = kind_of(served, self.prompt)
        if kind != "claim":
            return Verdict(kind=kind, reason=NOT_A_CLAIM[kind])
        if not (served.tool_calls or without_reasoning(served.text)):
            return Verdict(confidence=0.0, reason="The answer is empty.")
        compared = comparable(served)
        outline = Outline.of(compared, self.prompt)
        if outline.form == "open" and not outline.claims:
            return Verdict(kind="no_claim", reason=NOT_A_CLAIM["no_claim"])
        wanted = bool(self.policy.sampling.max_samples)
        return Evidence(
            self.prompt, compared, outline, self.scorer.lookup, self.judge, self.meter, wanted_samples=wanted
        )

    def _examine(self, served: Answer, response_id: str | None) -> Generator[Draw, Drawn, Verdict]:
        claim = self.claim(served)
        if isinstance(claim, Verdict):
            return claim
        found = usable(served, response_id, (yield Draw(self.policy.sampling.max_samples)))
        evidence = with_samples(claim, found)
        try:
            estimate = self.scorer.estimate(evidence)
            figures = weigh(evidence, estimate, found.why_none)
        except ModelError as error:
            return _failed(str(error)).model_copy(update={"samples_used": found.received})
        return figures.model_copy(
            update={
                "samples_used": found.received,
                "guarantee": self.scorer.promise(estimate),
                "reason": " ".join(filter(None, [figures.reason, self.scorer.mismatch])),
            }
        )

    def _examine_safely(self, served: Answer, response_id: str | None) -> Generator[Draw, Drawn, Verdict]:
        try:
            return (yield from self._examine(served, response_id))
        except GuardError:
            raise
        except Exception as error:
            # A fault of ours must not cost the app its answer. The message is left out, as it may quote the text.
            place = traceback.extract_tb(error.__traceback__)[-1]
            return _failed(
                f"The guard failed on this answer ({type(error).__name__} in {place.name}). Please report it."
            )


def with_samples(claim: Evidence, found: Usable) -> Evidence:
    wanted = claim.wanted_samples or bool(found.samples or found.losses)
    return replace(claim, samples=found.samples, panel=found.panel, wanted_samples=wanted, losses=found.gaps)


def _failed(error: str) -> Verdict:
    return Verdict(status="unassessed", error=error, reason=error)
