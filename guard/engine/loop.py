"""One assessment, written once. It yields the answers that it wants and is sent what came of them."""

import traceback
from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

from guard.checks.evidence import Evidence
from guard.checks.vagueness.probe import Finding, probe
from guard.checks.vagueness.score import Vagueness, vagueness
from guard.checks.vagueness.verdicts import by_probe, by_score, is_suspect, lowest_limit, scatter_is_suspect
from guard.core.answer import Answer
from guard.core.errors import GuardError, ModelError
from guard.core.lazy import lazy
from guard.core.limits import MAX_ANSWER_CHARS
from guard.core.meter import Meter
from guard.core.verdict import Reply, Verdict
from guard.engine.outlook import is_settled
from guard.engine.reasons import FACT_CUT_OFF, NOT_A_CLAIM
from guard.engine.stopping import margin, rounds
from guard.engine.weighing import weigh
from guard.judges.protocol import Judge
from guard.language.kind import kind_of
from guard.language.markup import without_reasoning
from guard.language.outline import Outline
from guard.language.prompt import Prompt
from guard.models.draws import Ask, Draw, Drawn
from guard.models.usable import Usable, comparable, cut_before_its_fact, usable
from guard.policy.decision import Decision, decide, enact
from guard.policy.schema import Policy, Rule
from guard.scoring.scorer import Scorer

Loop: TypeAlias = Generator[Draw | Ask, Drawn, Reply]
_Examining: TypeAlias = Generator[Draw | Ask, Drawn, Verdict]


def advance(loop: Loop, drawn: Drawn | None) -> Draw | Ask | Reply:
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
    stops_early: bool
    capable: bool = False
    """The probe's model could list readings, so the prompt's own score does not decide."""
    live: bool = False
    """Models can be asked; the samples are not recorded ones."""
    tools: tuple[str, ...] = ()
    hidden_history: bool = False
    """The provider holds earlier turns or a prompt, which may supply whatever the request lacks."""
    structured: bool = False
    skipped: str | None = None
    """Why the request is not assessed, if that is on purpose."""

    @property
    def rounds(self) -> tuple[int, ...]:
        return rounds(self.policy.sampling.max_samples, self.stops_early, self.prompt)

    def skipping(self, reason: str | None) -> Self:
        return replace(self, skipped=self.skipped or reason)

    def run(self, served: Answer, response_id: str | None = None) -> Loop:
        if self.skipped:
            figures, decision = Verdict(status="unassessed", reason=self.skipped), Decision(Rule(then="forward"))
        else:
            figures = yield from _safely(self._examine(served, response_id))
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
        if cut_before_its_fact(served, self.prompt):
            return _failed(FACT_CUT_OFF)
        lookup, wanted = self.scorer.lookup, bool(self.policy.sampling.max_samples)
        return Evidence(self.prompt, compared, outline, lookup, self.judge, self.meter, wanted_samples=wanted)

    @lazy
    def _vague(self) -> Vagueness:
        ours = {rule.message for rule in self.policy.rules if rule.then == "clarify"}
        return Vagueness(0.0) if self.hidden_history or self.prompt.last_reply in ours else vagueness(self.prompt)

    def _examine(self, served: Answer, response_id: str | None) -> _Examining:
        claim = self.claim(served)
        if isinstance(claim, Verdict):
            return by_score(claim, self._vague)
        suspect = is_suspect(self._vague, self.policy)
        # A model that turns to a tool may be fetching the very thing that the request leaves out.
        score_decides = not (suspect and (self.capable or served.tool_calls))
        probing = self.live and self.capable and lowest_limit(self.policy) is not None and not served.tool_calls
        # The first samples are under way meanwhile, and what the probe finds may make further ones needless.
        finding = (yield from probe(claim, self.tools)) if probing and suspect else None
        figures = yield from self._sample(claim, served, response_id, score_decides, finding)
        if probing and not suspect and scatter_is_suspect(self._vague, figures):
            return by_probe(figures, (yield from probe(claim, self.tools)), claim)
        return figures

    def _sample(
        self, claim: Evidence, served: Answer, response_id: str | None, score_decides: bool, finding: Finding | None
    ) -> _Examining:
        for total in self.rounds:
            drawn = yield Draw(total)
            found = usable(served, response_id, drawn)
            evidence = with_samples(claim, found)
            left = self.policy.sampling.max_samples - drawn.asked if self.stops_early and not drawn.final else 0
            try:
                reach = margin(evidence.compared, left) if left > 0 else 0.0
                estimate = self.scorer.estimate(evidence, reach)
                figures, bounds = weigh(evidence, estimate, found.why_none), estimate.bounds
                reason = " ".join(filter(None, [figures.reason, self.scorer.mismatch]))
                promised = {"guarantee": self.scorer.promise(estimate, figures), "reason": reason}
            except ModelError as error:
                figures, bounds, promised, reach = _failed(str(error)), None, {}, 0.0
            figures = figures.model_copy(update={**promised, "samples_used": found.received})
            figures = by_score(figures, self._vague, score_decides)
            figures = by_probe(figures, finding, claim) if finding else figures
            if not reach or is_settled(self.policy, figures, bounds, reach, self.scorer.floor):
                break
        return figures


def with_samples(claim: Evidence, found: Usable) -> Evidence:
    wanted = claim.wanted_samples or bool(found.samples or found.losses)
    return replace(
        claim, samples=found.samples, panel=found.panel, blank=found.blank, wanted_samples=wanted, losses=found.gaps
    )


def _safely(examining: _Examining) -> _Examining:
    try:
        return (yield from examining)
    except GuardError:
        raise
    except Exception as error:
        # A fault of ours must not cost the app its answer. The message is left out, as it may quote the text.
        place = traceback.extract_tb(error.__traceback__)[-1]
        return _failed(f"The guard failed on this answer ({type(error).__name__} in {place.name}). Please report it.")


def _failed(error: str) -> Verdict:
    return Verdict(status="unassessed", error=error, reason=error)
