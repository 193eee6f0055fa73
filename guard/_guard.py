"""The guard itself."""

import asyncio
import inspect
from collections.abc import Callable, Sequence
from typing import Any

from guard._answer import Answer, Completion
from guard._assessment import Assessment, AsyncAssessment, OnRecord
from guard._errors import InputError
from guard._log import log_verdict, logger, warn_once
from guard._loop import Case, advance
from guard._meter import Meter
from guard._prompt import Context, Messages, Prompt
from guard._recorded import AnswerLike, Panel, Recording, as_answer, first
from guard._verdict import Reply, Verdict
from guard.calibration.profile import Profile, ProfileLike, Setup, load_profile
from guard.calibration.scorer import Scorer, live_setup
from guard.meaning.judges import judge_for
from guard.policy.loading import PolicyLike, load_policy
from guard.policy.schema import Policy
from guard.sampling.models import ChatModel, chat_model, source_of
from guard.sampling.params import tool_names, wants_structure
from guard.sampling.providers import provider_of
from guard.sampling.source import AsyncSource, Source, SyncSource
from guard.sampling.wishes import Draw, Drawn

# Recorded samples wait for no provider, so only a judge that hangs needs stopping.
_SCORING_DEADLINE_S = 3600


class Guard:
    """Decides whether an answer is forwarded. It keeps nothing between requests; threads and tasks may share one."""

    def __init__(
        self,
        policy: PolicyLike | None = None,
        *,
        profile: ProfileLike | None = None,
        on_verdict: Callable[[Verdict], object] | None = None,
    ) -> None:
        """`policy` is a preset's name, a file, a mapping or a Policy; by default GUARD_POLICY, or `balanced`.

        `profile` is a file that `guard calibrate` wrote, and takes the place of the policy's own.
        """
        if inspect.iscoroutinefunction(on_verdict):
            raise InputError("on_verdict is called, not awaited. Give a plain function, which may start a task.")
        self.policy: Policy = load_policy(policy)
        if "rules" not in self.policy.model_fields_set:
            logger().warning("policy_has_no_rules", advice="Nothing will be withheld. Add 'extends: balanced'.")
        profile = profile or self.policy.profile
        self.profile: Profile | None = load_profile(profile) if profile else None
        self._judge = judge_for(self.policy.judge)
        self._on_verdict = on_verdict

    def ask(self, messages: Messages, model: str | None = None, *, context: Context = None, **params: Any) -> Reply:
        """Get an answer and judge it. Other keywords go to the model, and its errors come back as they are.

        `context` is the text that the answer should rest on; by default, the documents in the messages.
        """
        chat, params = _prepare(messages, model, params)
        chat.load()
        with self.begin(messages, source_of(chat, params, chat.complete), context=context) as assessment:
            served = chat.complete(params)
            return assessment.finish(_first_answer(served), served.id)

    async def aask(
        self, messages: Messages, model: str | None = None, *, context: Context = None, **params: Any
    ) -> Reply:
        chat, params = _prepare(messages, model, params)
        await asyncio.to_thread(chat.load)
        async with self.abegin(messages, source_of(chat, params, chat.acomplete), context=context) as assessment:
            served = await chat.acomplete(params)
            return await assessment.finish(_first_answer(served), served.id)

    def assess(
        self,
        messages: Messages,
        answer: AnswerLike,
        model: str | None = None,
        *,
        context: Context = None,
        **params: Any,
    ) -> Verdict:
        """Judge an answer that you already have, by drawing samples from the model that gave it."""
        served = as_answer(answer)
        chat, params = _prepare(messages, model, params)
        chat.load()
        with self.begin(messages, source_of(chat, params, chat.complete), context=context) as assessment:
            return assessment.finish(served).verdict

    async def aassess(
        self,
        messages: Messages,
        answer: AnswerLike,
        model: str | None = None,
        *,
        context: Context = None,
        **params: Any,
    ) -> Verdict:
        served = as_answer(answer)
        chat, params = _prepare(messages, model, params)
        await asyncio.to_thread(chat.load)
        async with self.abegin(messages, source_of(chat, params, chat.acomplete), context=context) as assessment:
            return (await assessment.finish(served)).verdict

    def score(
        self,
        question: Messages,
        answer: AnswerLike,
        samples: Sequence[AnswerLike] = (),
        *,
        context: Context = None,
        panel: Panel | None = None,
        model: str | None = None,
        early_stop: bool = False,
    ) -> Verdict:
        """Judge an answer by all the samples that you already have. No chat model is called, unless it is the judge.

        `panel` has other models' answers, by their names. `model` is checked against the profile's. With `early_stop`,
        the samples are read as a live call would draw them.
        """
        recording = Recording(Prompt.of(question, context), as_answer(answer), samples, panel or {}, model)
        return self._replay(recording, early_stop)

    def begin(
        self, messages: Messages, source: SyncSource, *, context: Context = None, on_record: OnRecord | None = None
    ) -> Assessment:
        """For adapters: a context to make the caller's own call in. See docs/architecture.md."""
        return Assessment(self._case(Prompt.of(messages, context), source), source, self._report, on_record)

    def abegin(
        self, messages: Messages, source: AsyncSource, *, context: Context = None, on_record: OnRecord | None = None
    ) -> AsyncAssessment:
        return AsyncAssessment(self._case(Prompt.of(messages, context), source), source, self._report, on_record)

    def warm_up(self) -> None:
        """Load the judge and the panel now, not on the first request. Raises ModelError if one cannot be loaded."""
        self._judge.load()
        for panelist in self.policy.sampling.panel:
            chat_model(panelist.model).load()

    def _case(self, prompt: Prompt, source: Source[Any]) -> Case:
        sampling, scorer = self.policy.sampling, self._scorer(source.model, live_setup(self.policy))
        return Case(
            prompt,
            self.policy,
            self._judge,
            Meter(sampling.deadline_s),
            scorer,
            sampling.early_stop,
            capable=self._can_probe(source.model or ""),
            live=True,
            tools=tool_names(source.params),
            hidden_history=any(map(source.params.get, ("previous_response_id", "prompt", "use_previous_response_id"))),
            structured=wants_structure(source.params),
        )

    def _recorded_case(self, recording: Recording, live: bool) -> tuple[Case, Drawn]:
        drawn, setup = recording.drawn(self.policy.sampling if live else None)
        scorer, meter = self._scorer(recording.model, setup), Meter(_SCORING_DEADLINE_S)
        capable = recording.model is not None and self._can_probe(recording.model)
        return Case(recording.prompt, self.policy, self._judge, meter, scorer, bool(setup.early_stop), capable), drawn

    def _can_probe(self, model: str) -> bool:
        """An embedded model is too small to list readings, unless the policy names it for that."""
        return self.policy.probe.enabled and bool(self.policy.probe.model or provider_of(model) != "local")

    def _replay(self, recording: Recording, live: bool) -> Verdict:
        case, drawn = self._recorded_case(recording, live)
        case.meter.start()
        loop = case.run(recording.served)
        step = advance(loop, None)
        while not isinstance(step, Reply):
            step = advance(loop, first(drawn, step.total) if live and isinstance(step, Draw) else drawn)
        self._report(case, recording.served, step.verdict)
        return step.verdict

    def _scorer(self, model: str | None, setup: Setup) -> Scorer:
        scorer = Scorer.of(self.policy, self.profile, model, setup)
        if scorer.mismatch:
            warn_once("profile_mismatch", scorer.mismatch)
        return scorer

    def _report(self, case: Case, served: Answer, verdict: Verdict) -> None:
        text = {"question": case.prompt.request, "answer": served.shown} if self.policy.log_text else {}
        log_verdict(verdict, **text)
        if self._on_verdict:
            try:
                self._on_verdict(verdict)
            except Exception as error:
                # A broken metrics hook must not cost the user a good answer.
                logger().error("on_verdict_failed", error=repr(error))


def _prepare(messages: Messages, model: str | None, params: dict[str, Any]) -> tuple[ChatModel, dict[str, Any]]:
    prompt = Prompt.of(messages)
    if not prompt.messages or (isinstance(messages, str) and not prompt.request):
        raise InputError("The question is empty. Give some text to answer.")
    if params.get("stream") or params.get("n") not in (None, 1):
        raise InputError("Guard returns one whole answer. For a stream or several choices, use an adapter.")
    return chat_model(model), {**params, "messages": list(prompt.messages)}


def _first_answer(completion: Completion) -> Answer:
    return completion.answers[0] if completion.answers else Answer(text="")
