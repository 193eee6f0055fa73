"""What stays the same from request to request. It sets each one up for the loop, and reports the verdict."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from guard.checks.protocol import Check
from guard.core.answer import Answer
from guard.core.log import log_verdict, logger, warn_once
from guard.core.meter import SCORING_DEADLINE_S, Meter
from guard.core.tracing import assessment_span, note_verdict
from guard.core.verdict import Reply, Verdict
from guard.engine.case import Case
from guard.engine.loop import advance, assess
from guard.engine.reasking import refuse_to_repeat
from guard.engine.recorded import Recording, first
from guard.engine.sampler import answered_apart
from guard.engine.script import current_script
from guard.judges.metered import MeteredJudge
from guard.judges.protocol import Judge
from guard.language.prompt import Prompt
from guard.language.tools import Toolbox
from guard.models.blank import blank_count
from guard.models.draws import Ask, Draw, Drawn
from guard.models.hosted import may_hide_tools
from guard.models.params import continues_stored, forces_a_tool, offered_tools, wants_structure
from guard.models.providers import provider_of
from guard.models.source import Source
from guard.policy.schema import Policy
from guard.scoring.profile import Profile, Setup
from guard.scoring.scorer import Scorer, live_setup


@dataclass(frozen=True)
class Assessor:
    policy: Policy
    profile: Profile | None
    judge: Judge
    checks: Mapping[str, Check] = field(default_factory=dict)
    on_verdict: Callable[[Verdict], object] | None = None

    def live(self, prompt: Prompt, source: Source[Any], repairs: bool = True) -> Case:
        tools = Toolbox.of(offered_tools(source.params), forces_a_tool(source.params))
        prompt = replace(prompt, tools=tools, continues_stored=continues_stored(source.params))
        refuse_to_repeat(source.key, prompt)
        case = self._case(prompt, source.model, live_setup(self.policy), self.policy.sampling.deadline_s)
        return replace(
            case,
            can_probe=self._can_probe(source.model or ""),
            live=True,
            repairs=repairs,
            is_portable=not prompt.continues_stored
            and ("messages" in source.params or not wants_structure(source.params)),
            structured=wants_structure(source.params),
            may_hide_tools=may_hide_tools(source.params) and not self.policy.may_repeat_provider_tools,
            has_one_choice=source.params.get("n") in (None, 1),
            skipped=source.skipped or (None if case.script else self._reason_to_skip(source)),
        )

    def recorded(self, recording: Recording, as_live: bool, seconds: float = SCORING_DEADLINE_S) -> tuple[Case, Drawn]:
        drawn, setup = recording.drawn(self.policy.sampling if as_live else None)
        if not recording.blank:  # Those that the policy would have drawn are missing.
            drawn = replace(drawn, blank=Drawn(asked=blank_count(self.policy.wanted_signals, recording.prompt)))
        case = self._case(recording.prompt, recording.model, setup, seconds)
        can_probe = recording.model is not None and self._can_probe(recording.model)
        return replace(case, can_probe=can_probe, review=recording.review, probed=recording.probed), drawn

    def replay(self, recording: Recording, as_live: bool) -> Verdict:
        return self.replayed(*self.recorded(recording, as_live), recording, as_live)

    def replayed(self, case: Case, drawn: Drawn, recording: Recording, as_live: bool) -> Verdict:
        """The loop's third driver: it answers each request for samples from a recording."""
        case.meter.start()
        with assessment_span() as case.meter.span:
            loop = assess(case, recording.served)
            step = advance(loop, None)
            while not isinstance(step, Reply):
                if isinstance(step, Ask):  # The verifier's, if the policy names one and the record has no review.
                    memo, key = recording.prompt.memo, repr(step)  # Each replay of one record would pay again.
                    memo[key] = memo.get(key) or answered_apart(step, self.policy.sampling, case.meter)
                    step = advance(loop, memo[key])
                else:
                    step = advance(loop, first(drawn, step.total) if as_live and isinstance(step, Draw) else drawn)
            self.report(case, recording.served, step.verdict)
        return step.verdict

    def report(self, case: Case, served: Answer, verdict: Verdict, response_id: str | None = None) -> None:
        text = {"question": case.prompt.request, "answer": served.shown} if self.policy.log_text else {}
        log_verdict(verdict, **text)
        note_verdict(case.meter.span, verdict, response_id, self.policy.log_text)
        if self.on_verdict:
            try:
                self.on_verdict(verdict)
            except Exception as error:
                # A broken metrics hook must not cost the user a good answer.
                logger().error("on_verdict_failed", error=repr(error))

    def _case(self, prompt: Prompt, model: str | None, setup: Setup, seconds: float) -> Case:
        scorer, meter = Scorer.of(self.policy, self.profile, model, setup, self.judge), Meter(seconds)
        if scorer.mismatch:
            warn_once("profile_mismatch", scorer.mismatch)
        judge, early = MeteredJudge(self.judge, meter), bool(setup.early_stop)
        return Case(prompt, self.policy, judge, meter, scorer, early, self.checks, script=current_script())

    def _can_probe(self, model: str) -> bool:
        """An embedded model is too small to list readings, unless the policy names it for that."""
        return self.policy.probe.enabled and bool(self.policy.probe.model or provider_of(model) != "local")

    def _reason_to_skip(self, source: Source[Any]) -> str | None:
        policy = self.policy
        # The system's generator, since an app that seeds `random` would always skip the same requests.
        if random.SystemRandom().random() >= policy.assess_fraction:
            return "The request fell outside the policy's assess_fraction."
        if source.runs_provider_tools and not policy.may_repeat_provider_tools:
            return "The provider runs tools for this request, so it was not repeated."
        return None
