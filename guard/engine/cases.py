"""Setting a request up for the loop, replaying a recorded one, and reporting the verdict."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from guard.core.answer import Answer
from guard.core.log import log_verdict, logger, warn_once
from guard.core.meter import SCORING_DEADLINE_S, Meter
from guard.core.verdict import Reply, Verdict
from guard.engine.loop import Case, advance
from guard.engine.recorded import Recording, first
from guard.judges.protocol import Judge
from guard.language.prompt import Prompt
from guard.models.blank import blank_count
from guard.models.draws import Draw, Drawn
from guard.models.params import continues_stored, tool_names, wants_structure
from guard.models.providers import provider_of
from guard.models.source import Source
from guard.policy.schema import Policy
from guard.scoring.profile import Profile, Setup
from guard.scoring.scorer import Scorer, live_setup


@dataclass
class Cases:
    policy: Policy
    profile: Profile | None
    judge: Judge
    on_verdict: Callable[[Verdict], object] | None

    def live(self, prompt: Prompt, source: Source[Any]) -> Case:
        sampling, scorer = self.policy.sampling, self._scorer(source.model, live_setup(self.policy))
        return Case(
            prompt,
            self.policy,
            self.judge,
            Meter(sampling.deadline_s),
            scorer,
            sampling.early_stop,
            capable=self._can_probe(source.model or ""),
            live=True,
            tools=tool_names(source.params),
            hidden_history=continues_stored(source.params),
            structured=wants_structure(source.params),
        )

    def recorded(self, recording: Recording, as_live: bool) -> tuple[Case, Drawn]:
        drawn, setup = recording.drawn(self.policy.sampling if as_live else None)
        if not recording.blank:  # Those that the policy would have drawn are missing.
            drawn = replace(drawn, blank=Drawn(asked=blank_count(self.policy.wanted_signals, recording.prompt)))
        scorer, meter = self._scorer(recording.model, setup), Meter(SCORING_DEADLINE_S)
        capable = recording.model is not None and self._can_probe(recording.model)
        return Case(recording.prompt, self.policy, self.judge, meter, scorer, bool(setup.early_stop), capable), drawn

    def _can_probe(self, model: str) -> bool:
        """An embedded model is too small to list readings, unless the policy names it for that."""
        return self.policy.probe.enabled and bool(self.policy.probe.model or provider_of(model) != "local")

    def replay(self, recording: Recording, as_live: bool) -> Verdict:
        case, drawn = self.recorded(recording, as_live)
        case.meter.start()
        loop = case.run(recording.served)
        step = advance(loop, None)
        while not isinstance(step, Reply):
            step = advance(loop, first(drawn, step.total) if as_live and isinstance(step, Draw) else drawn)
        self.report(case, recording.served, step.verdict)
        return step.verdict

    def _scorer(self, model: str | None, setup: Setup) -> Scorer:
        scorer = Scorer.of(self.policy, self.profile, model, setup)
        if scorer.mismatch:
            warn_once("profile_mismatch", scorer.mismatch)
        return scorer

    def report(self, case: Case, served: Answer, verdict: Verdict) -> None:
        text = {"question": case.prompt.request, "answer": served.shown} if self.policy.log_text else {}
        log_verdict(verdict, **text)
        if self.on_verdict:
            try:
                self.on_verdict(verdict)
            except Exception as error:
                # A broken metrics hook must not cost the user a good answer.
                logger().error("on_verdict_failed", error=repr(error))
