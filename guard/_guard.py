"""The guard itself."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from guard.checks.custom import by_name, require_plain_function
from guard.checks.protocol import Check
from guard.core.answer import Answer, Completion
from guard.core.errors import InputError
from guard.core.log import logger
from guard.core.meter import SCORING_DEADLINE_S, Meter
from guard.core.threads import in_thread
from guard.core.verdict import Reply, Verdict
from guard.engine.assessor import Assessor
from guard.engine.drivers import Assessment, AsyncAssessment
from guard.engine.keeping import OnRecord
from guard.engine.languages import warm_up
from guard.engine.recorded import AnswerLike, Panel, Recording, as_answer
from guard.engine.script import current_script, scripted_answer
from guard.judges.metered import MeteredJudge
from guard.judges.protocol import Judge
from guard.judges.registry import judge_for
from guard.language.prompt import Context, Messages, Prompt
from guard.models.chat import ChatModel, chat_model, default_model, source_of
from guard.models.source import AsyncSource, SyncSource
from guard.offline.diagnosis.explanation import Explanation
from guard.offline.diagnosis.plan import DEFAULT_ANSWERS, Scope
from guard.policy.loading import PolicyLike, load_policy
from guard.policy.schema import Policy
from guard.scoring.profile import Profile, ProfileLike, load_profile

if TYPE_CHECKING:
    from guard.offline.diagnosis.inquiry import Inquiry


class Guard:
    """Decides whether an answer is forwarded. It keeps nothing between requests; threads and tasks may share one."""

    def __init__(
        self,
        policy: PolicyLike | None = None,
        *,
        profile: ProfileLike | None = None,
        on_verdict: Callable[[Verdict], object] | None = None,
        checks: Sequence[Check] = (),
        judge: Judge | None = None,
    ) -> None:
        """`policy` is a preset's name, a file, a mapping or a Policy; by default GUARD_POLICY, or `balanced`.

        `profile` is a file that `guard calibrate` wrote, and takes the place of the policy's own. So does `judge`.
        `checks` run beside the built-in ones.
        """
        if inspect.iscoroutinefunction(on_verdict):
            raise InputError("on_verdict is called, not awaited. Give a plain function, which may start a task.")
        self.policy: Policy = load_policy(policy)
        if "rules" not in self.policy.model_fields_set:
            logger().warning("policy_has_no_rules", advice="Nothing will be withheld. Add 'extends: balanced'.")
        profile = profile or self.policy.profile
        self.profile: Profile | None = load_profile(profile) if profile else None
        if judge is None:
            judge = judge_for(self.policy.judge)
        require_plain_function(judge, "A judge", "(pairs, meter)")
        self._assessor = Assessor(self.policy, self.profile, judge, by_name(checks), on_verdict)

    def ask(self, messages: Messages, model: str | None = None, *, context: Context = None, **params: Any) -> Reply:
        """Get an answer and judge it. Other keywords go to the model, and its errors come back as they are.

        `context` is the text that the answer should rest on; by default, the documents in the messages.
        """
        chat, params = _prepare(messages, model, params)
        _load(chat)
        with self.begin(messages, source_of(chat, params, chat.complete), context=context) as assessment:
            served = _scripted() or chat.complete(params)
            return assessment.finish(_first_answer(served), served.id)

    async def aask(
        self, messages: Messages, model: str | None = None, *, context: Context = None, **params: Any
    ) -> Reply:
        chat, params = _prepare(messages, model, params)
        await in_thread(_load, chat)
        async with self.abegin(messages, source_of(chat, params, chat.acomplete), context=context) as assessment:
            served = _scripted() or await chat.acomplete(params)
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
        _load(chat)
        with self.begin(messages, source_of(chat, params, chat.complete), context=context, repair=False) as assessment:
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
        await in_thread(_load, chat)
        async with self.abegin(
            messages, source_of(chat, params, chat.acomplete), context=context, repair=False
        ) as assessment:
            return (await assessment.finish(served)).verdict

    def score(
        self,
        question: Messages,
        answer: AnswerLike,
        samples: Sequence[AnswerLike] = (),
        *,
        context: Context = None,
        tools: Sequence[Mapping[str, Any]] | None = None,
        panel: Panel | None = None,
        blank_answers: Sequence[AnswerLike] = (),
        model: str | None = None,
        early_stop: bool = False,
    ) -> Verdict:
        """Judge an answer by the samples that you have. No chat model is called but a named judge or verifier.

        `tools` are the definitions that the model was given.
        `panel` has other models' answers, by their names, and `blank_answers` those given with the images blanked.
        `model` is checked against the profile's. With `early_stop`, samples are read as a live call would draw them.
        """
        prompt = Prompt.of(question, context, tools)
        recording = Recording(prompt, as_answer(answer), samples, panel or {}, model, blank=blank_answers)
        return self._assessor.replay(recording, early_stop)

    async def ascore(
        self,
        question: Messages,
        answer: AnswerLike,
        samples: Sequence[AnswerLike] = (),
        *,
        context: Context = None,
        tools: Sequence[Mapping[str, Any]] | None = None,
        panel: Panel | None = None,
        blank_answers: Sequence[AnswerLike] = (),
        model: str | None = None,
        early_stop: bool = False,
    ) -> Verdict:
        """For a caller that waits: it keeps to the policy's deadline, and the work stops if it is cancelled."""
        prompt = Prompt.of(question, context, tools)
        recording = Recording(prompt, as_answer(answer), samples, panel or {}, model, blank=blank_answers)
        case, drawn = self._assessor.recorded(recording, early_stop, self.policy.sampling.deadline_s)
        try:
            return await in_thread(self._assessor.replayed, case, drawn, recording, early_stop)
        finally:
            case.meter.cancel()

    def explain(
        self,
        messages: Messages,
        model: str | None = None,
        *,
        max_answers: int = DEFAULT_ANSWERS,
        paraphrases: Sequence[str] = (),
        readings: Sequence[str] = (),
        **params: Any,
    ) -> Explanation:
        """Find out why the model is unsure of a question, with at most `max_answers` answers in all.

        `paraphrases` and `readings` are tried as they are, in place of those that a model would be asked for.
        """
        return self._inquiry(messages, model, Scope(max_answers, paraphrases, readings), params).explain()

    async def aexplain(
        self,
        messages: Messages,
        model: str | None = None,
        *,
        max_answers: int = DEFAULT_ANSWERS,
        paraphrases: Sequence[str] = (),
        readings: Sequence[str] = (),
        **params: Any,
    ) -> Explanation:
        inquiry = self._inquiry(messages, model, Scope(max_answers, paraphrases, readings), params)
        try:
            return await in_thread(inquiry.explain)
        finally:
            inquiry.meter.cancel()  # A caller that gives up pays for no further answers.

    def _inquiry(self, messages: Messages, model: str | None, scope: Scope, params: dict[str, Any]) -> "Inquiry":
        from guard.offline.diagnosis.inquiry import Inquiry  # SciPy takes a second to import.

        chat, params = _prepare(messages, model, params)
        return Inquiry(Prompt.of(messages), chat, params, self.policy, self._assessor.judge, scope)

    def begin(
        self,
        messages: Messages,
        source: SyncSource,
        *,
        context: Context = None,
        on_record: OnRecord | None = None,
        repair: bool = True,
        record_id: str | None = None,
    ) -> Assessment:
        """For adapters: a context to make the caller's own call in. See docs/adapters.md.

        One that cannot put another answer in the served one's place passes `repair=False`.
        """
        case = self._assessor.live(Prompt.of(messages, context), source, repair)
        return Assessment(case, source, self._assessor.report, on_record, record_id)

    def abegin(
        self,
        messages: Messages,
        source: AsyncSource,
        *,
        context: Context = None,
        on_record: OnRecord | None = None,
        repair: bool = True,
        record_id: str | None = None,
    ) -> AsyncAssessment:
        case = self._assessor.live(Prompt.of(messages, context), source, repair)
        return AsyncAssessment(case, source, self._assessor.report, on_record, record_id)

    def warm_up(self) -> None:
        """Load the judges and the policy's models now, not on the first request. Raises ModelError if one fails."""
        if current_script():
            return
        policy = self.policy
        warm_up(MeteredJudge(self._assessor.judge, Meter(SCORING_DEADLINE_S)), policy.languages)
        for named in filter(
            None, (*policy.sampling.panel, policy.verifier and policy.verifier.apart, policy.escalation)
        ):
            chat_model(named.model).load()


def _prepare(messages: Messages, model: str | None, params: dict[str, Any]) -> tuple[ChatModel, dict[str, Any]]:
    prompt = Prompt.of(messages)
    if not prompt.messages or (isinstance(messages, str) and not prompt.request):
        raise InputError("The question is empty. Give some text to answer.")
    if params.get("stream") or params.get("n") not in (None, 1):
        raise InputError("Guard returns one whole answer. For a stream or several choices, use an adapter.")
    turns = list(prompt.messages if isinstance(messages, str) else messages)
    return chat_model(model or default_model(prompt.messages)), {**params, "messages": turns}


def _load(chat: ChatModel) -> None:
    """Before the assessment begins, so that a model which cannot be loaded is the caller's error alone."""
    if not current_script():
        chat.load()


def _scripted() -> Completion | None:
    answer = scripted_answer()
    return Completion((answer,)) if answer else None


def _first_answer(completion: Completion) -> Answer:
    return completion.answers[0] if completion.answers else Answer(text="")
