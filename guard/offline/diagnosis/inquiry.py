"""Running the experiments on one question."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from guard.checks.vagueness.readings import listing, readings_in
from guard.core.answer import Answer
from guard.core.errors import InputError
from guard.core.images import images_in
from guard.core.meter import Meter
from guard.engine.pools import ThreadPool
from guard.engine.sampler import ThreadSampler
from guard.judges.cascade import Cascade
from guard.judges.metered import MeteredJudge
from guard.judges.protocol import Judge
from guard.language.prompt import Prompt
from guard.language.tools import Toolbox
from guard.language.words import normalise
from guard.models.chat import ChatModel, source_of
from guard.models.draws import Ask, Conversation
from guard.models.params import offered_tools, with_room
from guard.models.providers import provider_of
from guard.models.usable import usable
from guard.offline.diagnosis import steps
from guard.offline.diagnosis.explanation import Explanation
from guard.offline.diagnosis.fidelity import changes
from guard.offline.diagnosis.paraphrases import paraphrases_in, paraphrasing
from guard.offline.diagnosis.plan import FEWEST_A_TRIAL, MOST_PARAPHRASES, Planned, Scope, shares, trials
from guard.offline.diagnosis.results import Results, Spent, explained, untested
from guard.offline.diagnosis.suitability import why_not_one_fact
from guard.offline.diagnosis.variations import Question
from guard.policy.schema import Policy

_ROUNDS = 10
_EMBEDDED_S = 1800
_JUDGING_S = 300


class Inquiry:
    """Used once. Making one checks the request, and spends nothing."""

    def __init__(
        self, prompt: Prompt, chat: ChatModel, params: Mapping[str, Any], policy: Policy, judge: Judge, scope: Scope
    ) -> None:
        self.question, self.source = Question.of(prompt), source_of(chat, params, chat.complete)
        if self.source.runs_provider_tools and not policy.sampling.repeat_provider_tools:
            raise InputError("The provider would run its tools for each answer. Set sampling.repeat_provider_tools.")
        self.chat, self.policy, self.scope = chat, policy, scope
        self._embedded = provider_of(self.source.model or "") == "local"
        # The policy's deadline is for one round of a provider's. An embedded model takes as long as the machine needs.
        seconds = _JUDGING_S + (_EMBEDDED_S if self._embedded else _ROUNDS * policy.sampling.deadline_s)
        self.meter = Meter(seconds, _JUDGING_S)
        self.judge = MeteredJudge(judge, self.meter)
        self.on_progress: Callable[[int], object] = lambda answers: None
        self._used = 0
        self._losses: list[str] = []
        self._dropped: dict[str, str] = {}

    def explain(self) -> Explanation:
        """The first call is the caller's own, and its errors come back as they are."""
        self.meter.sent()
        self.meter.answered(served := self.chat.complete(self.source.params))
        self._spend(1)
        self.meter.start()
        try:
            return self._examine(served.answers[0] if served.answers else Answer(text=""), served.id)
        finally:
            self.meter.cancel()

    def _examine(self, served: Answer, served_id: str | None) -> Explanation:
        prompt = self.question.prompt
        if why := why_not_one_fact(served, prompt):
            return untested(served, prompt, why, self._spent)
        self.judge.load()  # If it cannot be, nothing more is spent.
        paraphrases, readings = self.scope.paraphrases or self._paraphrases(), self.scope.readings or self._readings()
        reframe = not self.scope.paraphrases and len(paraphrases) < 2
        planned, drawn = trials(self.question, paraphrases, readings or (), reframe, self._embedded), []
        for trial, count in zip(planned, shares(planned, self.scope.max_answers - self._used), strict=True):
            drawn.append(self._draw(trial, count, served, served_id))
            if len(drawn[0]) < FEWEST_A_TRIAL:
                return untested(served, prompt, f"Too few answers could be used ({self._losses[-1]}).", self._spent)
        results = Results(prompt, planned, drawn, listed=None if readings is None else max(1, len(readings)))
        meanings = results.meanings(Cascade(prompt.question, self.judge))
        return explained(served, results, meanings, self._dropped, self._spent)

    def _paraphrases(self) -> Sequence[str]:
        text = self.question.text
        # Two more are asked for than are used, since some will be dropped.
        offered = paraphrases_in(self._consult(paraphrasing(text, MOST_PARAPHRASES + 2)) or "")
        offered = [own for own in offered if normalise(own) != normalise(text)]
        changed = dict(zip(offered, changes(text, offered, Cascade("", self.judge)), strict=True))
        self._dropped = {own: change for own, change in changed.items() if change}
        return [own for own in offered if own not in self._dropped][:MOST_PARAPHRASES]

    def _readings(self) -> Sequence[str] | None:
        prompt = self.question.prompt
        # The images go to no model but the caller's own.
        images = [] if self.policy.probe.apart else images_in(prompt.messages)
        found = readings_in(
            self._consult(listing(prompt, Toolbox.of(offered_tools(self.source.params)).names, images)) or ""
        )
        return found.readings if found else None

    def _consult(self, conversation: Conversation) -> str | None:
        """A reply of the probe's model. An embedded one is too small for this, unless the policy names it."""
        if not self.policy.probe.model and self._embedded:
            return None
        draws = ThreadSampler(self.source, self.question.prompt, self.policy, self.meter)
        asked = Ask((conversation,), 1, self.policy.probe.apart, self.policy.probe.max_tokens)
        found = usable(Answer(text=""), None, draws.collect(asked).parts[0])
        self._spend(1, found.losses)
        return found.samples[0].text if found.samples else None

    def _draw(self, trial: Planned, count: int, served: Answer, served_id: str | None) -> Sequence[Answer]:
        """One trial at a time, so that a provider's rate limit meets a dozen requests and not sixty."""
        worked = trial.variation == "steps"
        params = with_room(self.source.params, steps.TOKENS) if worked else self.source.params
        params = {**params, "messages": list(trial.messages)}
        drawn = ThreadPool(replace(self.source, params=params), self.policy.sampling, self.meter).collect(count)
        found = usable(Answer(text="") if worked else served, served_id, drawn)
        self._spend(count, found.losses)
        return found.samples[:count]

    def _spend(self, answers: int, losses: str = "") -> None:
        self._used += answers
        self._losses += [losses] if losses else []
        self.on_progress(answers)

    @property
    def _spent(self) -> Spent:
        return Spent(self._used, self.meter.cost(), self._losses)
