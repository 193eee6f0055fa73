"""The two drivers of the loop: one blocks, one awaits. Adapters wrap the caller's own call in one."""

import asyncio
import contextvars
import threading
from collections.abc import Callable
from types import TracebackType
from typing import Any, Self, TypeAlias

from guard.core.answer import Answer, Completion
from guard.core.meter import Meter
from guard.core.threads import in_thread
from guard.core.tracing import assessment_span, mark_failed
from guard.core.verdict import Reply, Verdict
from guard.engine.case import Case
from guard.engine.flow import Flow, Following
from guard.engine.keeping import Keeper, OnRecord
from guard.engine.loop import Loop, advance, assess
from guard.engine.reasking import remember
from guard.engine.rounds import may_be_unsampled
from guard.engine.sampler import TaskSampler, ThreadSampler
from guard.language.kind import invites_no_claim
from guard.models.draws import Draw, Drawn
from guard.models.endpoints import endpoint_of
from guard.models.params import asks_for_no_answer, caches_its_prompt
from guard.models.source import AsyncSource, Source, SyncSource

_Report: TypeAlias = Callable[[Case, Answer, Verdict, str | None], None]

# The event loop holds tasks weakly, so those that outlive their request are held here.
_background_tasks: set[asyncio.Task[None]] = set()


class _Assessing:
    _sampler: ThreadSampler | TaskSampler

    def __init__(
        self, case: Case, source: Source[Any], report: _Report, keep: OnRecord | None, record_id: str | None = None
    ) -> None:
        self._case = case
        self._endpoint = endpoint_of(source)
        self._report, self._keeper, self._source = report, Keeper(case, source.model, keep, record_id), source
        self._later: list[Completion] = []
        self._meter: Meter = case.meter
        self._meter.span = assessment_span()
        self._closed = False
        self._flow: Flow | None = None

    @property
    def holds(self) -> bool:
        """The reply may be changed, so a stream must be held back until `finish` returns."""
        return self._case.policy.mode == "enforce" and self._case.skipped is None

    def first_token(self) -> None:
        """Say that the served answer has begun to arrive."""
        # Small talk is rarely judged and a look-up may go unsampled, so there samples wait for the reply.
        case = self._case
        may_need_none = (
            invites_no_claim(case.prompt) or may_be_unsampled(case.prompt, case.policy) or case.may_hide_tools
        )
        may_need_none |= asks_for_no_answer(self._source.params)
        if not (case.skipped or case.script or self._endpoint.recently_limited or may_need_none):
            self._sampler.request(self._keeper.widened(Draw(case.rounds[0])))

    def flow(self) -> Flow:
        """For the stream gate: begin to follow the answer. `finish` then goes on from what has been shown."""
        self._flow = Flow(self._case)
        return self._flow

    def _loop(self, served: Completion) -> Loop:
        if self._flow:
            self._flow.catch_up()
        return (yield from assess(self._flow.concluding() if self._flow else self._case, served.answers[0], served.id))

    def _enter(self) -> None:
        sampling, source = self._case.policy.sampling, self._source
        # Samples sent at once would each write the prompt to the cache, where later ones read it.
        cached = "start" not in sampling.model_fields_set and (source.caches_prompt or caches_its_prompt(source.params))
        if sampling.start == "together" and not cached:
            self.first_token()

    def _deferred(self, served: Completion, wait: bool) -> Reply | None:
        self._meter.start()
        if wait or not self._case.policy.background or self._case.skipped or self._case.script:
            return None
        self._later.append(served)
        (answer,) = served.answers
        verdict = Verdict(status="unassessed", reason="The answer is assessed in the background.")
        return Reply(answer.text, verdict, tool_calls=answer.tool_calls, original=answer.text)

    def _concluded(self, served: Completion, drawn: Drawn | None, reply: Reply) -> Reply:
        answer = Answer(text=reply.original) if reply.verdict.repaired else served.answers[0]
        self._report(self._case, answer, reply.verdict, served.id)
        remember(self._source.key, self._case.prompt, reply.verdict)
        if drawn:
            self._endpoint.note_samples([own for one in drawn.completions for own in one.answers], self._source.model)
        self._keeper.keep(served, drawn, reply)
        return reply

    def _note(self, error: BaseException | None) -> None:
        if error is not None:
            self._endpoint.note(error)
        if isinstance(error, Exception) and not self._closed:
            mark_failed(self._meter.span, type(error).__name__)


class Assessment(_Assessing):
    """Entering sends the samples, `finish` judges each served answer, and leaving cancels what is left."""

    _sampler: ThreadSampler

    def __init__(
        self, case: Case, source: SyncSource, report: _Report, keep: OnRecord | None, record_id: str | None = None
    ) -> None:
        super().__init__(case, source, report, keep, record_id)
        self._sampler = ThreadSampler(source, case.prompt, case.policy, case.meter)

    def __enter__(self) -> Self:
        self._enter()
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self.close(error)

    def finish(self, answer: Answer, response_id: str | None = None, *, wait: bool = False) -> Reply:
        """Call it once a choice. `response_id` lets the guard see that a sample is a cached copy.

        With `wait`, the verdict is waited for even if the policy says `background`.
        """
        served = Completion((answer,), response_id)
        return self._deferred(served, wait) or self._drive(served)

    def follow(self, following: Following) -> str:
        step = advance(following, None)
        while not isinstance(step, str):
            step = advance(following, self._sampler.peek(step))
        return step

    def close(self, error: BaseException | None = None) -> None:
        """Pass the error of the caller's own call, if it failed: after a 429, samples give way."""
        self._note(error)
        if self._closed:
            return
        self._closed = True
        if self._later:
            # Not a daemon: a script that ends at once still gets its verdict.
            threading.Thread(target=contextvars.copy_context().run, args=(self._wind_up,), name="guard").start()
        else:
            self._wind_up()

    def _wind_up(self) -> None:
        try:
            for served in self._later:
                self._drive(served)
        finally:
            self._meter.cancel()
            self._meter.span.end()

    def _drive(self, served: Completion) -> Reply:
        loop, samples = self._loop(served), None
        step = advance(loop, None)
        while not isinstance(step, Reply):
            drawn = self._sampler.collect(self._keeper.widened(step))
            samples = drawn if isinstance(step, Draw) and not step.model else samples
            step = advance(loop, self._keeper.as_asked(step, drawn, served))
        return self._concluded(served, samples, step)


class AsyncAssessment(_Assessing):
    """The same for asyncio. The judge works on a thread, so the event loop stays free."""

    _sampler: TaskSampler

    def __init__(
        self, case: Case, source: AsyncSource, report: _Report, keep: OnRecord | None, record_id: str | None = None
    ) -> None:
        super().__init__(case, source, report, keep, record_id)
        self._sampler = TaskSampler(source, case.prompt, case.policy, case.meter)

    async def __aenter__(self) -> Self:
        self._enter()
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        await self.aclose(error)

    async def finish(self, answer: Answer, response_id: str | None = None, *, wait: bool = False) -> Reply:
        served = Completion((answer,), response_id)
        return self._deferred(served, wait) or await self._drive(served)

    async def follow(self, following: Following) -> str:
        step = await in_thread(advance, following, None)
        while not isinstance(step, str):
            step = await in_thread(advance, following, await self._sampler.peek(step))
        return step

    async def aclose(self, error: BaseException | None = None) -> None:
        self._note(error)
        if self._closed:
            return
        self._closed = True
        if self._later:
            task = asyncio.create_task(self._wind_up(), name="guard")
            _background_tasks.add(task)
            task.add_done_callback(_background_tasks.discard)
        else:
            await self._wind_up()

    async def _wind_up(self) -> None:
        try:
            for served in self._later:
                await self._drive(served)
        finally:
            self._meter.cancel()
            self._meter.span.end()
            await self._sampler.cancel()

    async def _drive(self, served: Completion) -> Reply:
        loop, samples = self._loop(served), None
        step = await in_thread(advance, loop, None)
        while not isinstance(step, Reply):
            drawn = await self._sampler.collect(self._keeper.widened(step))
            samples = drawn if isinstance(step, Draw) and not step.model else samples
            step = await in_thread(advance, loop, self._keeper.as_asked(step, drawn, served))
        return self._concluded(served, samples, step)
