"""The guard itself."""

import asyncio
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from pydantic import ValidationError

from guard._answer import Answer, Completion
from guard._assessment import Assessment, AsyncAssessment
from guard._errors import InputError
from guard._limits import MAX_ANSWER_CHARS, MAX_SAMPLES
from guard._log import log_verdict, logger
from guard._loop import Case, advance
from guard._meter import Meter
from guard._prompt import Context, Messages, Prompt
from guard._verdict import Reply, Verdict
from guard.meaning.judges import judge_for
from guard.policy.loading import PolicyLike, load_policy
from guard.policy.schema import Policy
from guard.sampling.models import ChatModel, chat_model, endpoint_key
from guard.sampling.params import wants_structure
from guard.sampling.pools import Drawn
from guard.sampling.source import AsyncSource, Source, SyncSource

AnswerLike: TypeAlias = str | Answer | Mapping[str, Any]

# Recorded samples wait for no provider, so only a judge that hangs needs stopping.
_SCORING_DEADLINE_S = 3600


class Guard:
    """Decides whether an answer is forwarded. It keeps nothing between requests; threads and tasks may share one."""

    def __init__(
        self, policy: PolicyLike | None = None, *, on_verdict: Callable[[Verdict], object] | None = None
    ) -> None:
        """`policy` is a preset's name, a file, a mapping or a Policy; by default GUARD_POLICY, or `balanced`."""
        if inspect.iscoroutinefunction(on_verdict):
            raise InputError("on_verdict is called, not awaited. Give a plain function, which may start a task.")
        self.policy: Policy = load_policy(policy)
        if "rules" not in self.policy.model_fields_set:
            logger().warning("policy_has_no_rules", advice="Nothing will be withheld. Add 'extends: balanced'.")
        self._judge = judge_for(self.policy.judge)
        self._on_verdict = on_verdict

    def ask(self, messages: Messages, model: str | None = None, *, context: Context = None, **params: Any) -> Reply:
        """Get an answer and judge it. Other keywords go to the model, and its errors come back as they are.

        `context` is the text that the answer should rest on; by default, the documents in the messages.
        """
        chat, params = _prepare(messages, model, params)
        chat.load()
        with self.begin(messages, _source(chat, params), context=context) as assessment:
            served = chat.complete(params)
            return assessment.finish(_first_answer(served), served.id)

    async def aask(
        self, messages: Messages, model: str | None = None, *, context: Context = None, **params: Any
    ) -> Reply:
        chat, params = _prepare(messages, model, params)
        await asyncio.to_thread(chat.load)
        async with self.abegin(messages, _async_source(chat, params), context=context) as assessment:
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
        served = _answer(answer)
        chat, params = _prepare(messages, model, params)
        chat.load()
        with self.begin(messages, _source(chat, params), context=context) as assessment:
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
        served = _answer(answer)
        chat, params = _prepare(messages, model, params)
        await asyncio.to_thread(chat.load)
        async with self.abegin(messages, _async_source(chat, params), context=context) as assessment:
            return (await assessment.finish(served)).verdict

    def score(
        self, question: Messages, answer: AnswerLike, samples: Sequence[AnswerLike] = (), *, context: Context = None
    ) -> Verdict:
        """Judge an answer by all the samples that you already have. No chat model is called, unless it is the judge."""
        if isinstance(samples, str | Mapping):
            raise InputError("The samples must be a list of answers.")
        if len(samples) > MAX_SAMPLES:
            raise InputError(f"{len(samples):,} samples are more than the limit of {MAX_SAMPLES}. Keep fewer.")
        served = _answer(answer)
        drawn = Drawn(tuple(Completion((_answer(sample),)) for sample in samples), asked=len(samples))
        case = Case(Prompt.of(question, context), self.policy, self._judge, Meter(_SCORING_DEADLINE_S))
        case.meter.start()
        loop = case.run(served)
        step = advance(loop, None)
        while not isinstance(step, Reply):
            step = advance(loop, drawn)
        self._report(case, served, step.verdict)
        return step.verdict

    def begin(self, messages: Messages, source: SyncSource, *, context: Context = None) -> Assessment:
        """For adapters: a context to make the caller's own call in. See docs/architecture.md."""
        return Assessment(self._case(Prompt.of(messages, context), source), source, self._report)

    def abegin(self, messages: Messages, source: AsyncSource, *, context: Context = None) -> AsyncAssessment:
        return AsyncAssessment(self._case(Prompt.of(messages, context), source), source, self._report)

    def warm_up(self) -> None:
        """Load the judge now, not on the first request that needs it. Raises ModelError if it cannot be loaded."""
        self._judge.load()

    def _case(self, prompt: Prompt, source: Source[Any]) -> Case:
        meter = Meter(self.policy.sampling.deadline_s)
        return Case(prompt, self.policy, self._judge, meter, wants_structure(source.params))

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


def _source(chat: ChatModel, params: dict[str, Any]) -> SyncSource:
    return Source(endpoint_key(chat, params), params, chat.complete, chat.takes_n)


def _async_source(chat: ChatModel, params: dict[str, Any]) -> AsyncSource:
    return Source(endpoint_key(chat, params), params, chat.acomplete, chat.takes_n)


def _first_answer(completion: Completion) -> Answer:
    return completion.answers[0] if completion.answers else Answer(text="")


def _answer(given: AnswerLike) -> Answer:
    try:
        answer = Answer.model_validate(given)
    except ValidationError as error:
        raise InputError(
            f"An answer must be text, or a mapping with 'text' and, if known, 'finish_reason' and 'logprobs' "
            f"({error.errors()[0]['msg']})."
        ) from None
    if len(answer.shown) > MAX_ANSWER_CHARS:
        raise InputError(f"An answer of {len(answer.shown):,} characters is past the limit of {MAX_ANSWER_CHARS:,}.")
    return answer
