"""One of the guard's own requests, with its retries."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import tenacity
from opentelemetry.trace import get_current_span

from guard.core import dialects
from guard.core.answer import Answer, Completion
from guard.core.meter import Deadline, Meter
from guard.core.tracing import call_span, note_completion
from guard.models.endpoints import endpoint_of
from guard.models.faults import is_retryable, refused_parameters, retry_after, timed_out
from guard.models.source import AsyncSource, Source, SyncSource

_BACK_OFF = tenacity.wait_exponential(multiplier=0.25, max=4) + tenacity.wait_random(0, 0.25)


class RateLimitedError(Exception):
    """The provider asked for a pause that outlasts the deadline."""


class Attempts:
    def __init__(
        self, source: Source[Any], params: Mapping[str, Any], retries: int, meter: Meter, deadline: Deadline
    ) -> None:
        self._endpoint = endpoint_of(source)
        self._model, self._params = source.model, params
        self._retries = retries
        self._meter = meter
        self._deadline = deadline
        self._budget = deadline.remaining()
        self._failures = 0
        self._mended = False
        self._dropped: frozenset[str] = frozenset()

    def run(self, source: SyncSource) -> Completion:
        def attempt() -> Completion:
            self._deadline._sleep(self._pause())
            with self._sending() as params:
                return self._answered(source.send(params, self._deadline))

        return tenacity.Retrying(sleep=self._deadline._sleep, **self._rules())(attempt)

    async def arun(self, source: AsyncSource) -> Completion:
        async def attempt() -> Completion:
            await asyncio.sleep(self._pause())
            with self._sending() as params:
                return self._answered(await source.send(params, self._deadline))

        return await tenacity.AsyncRetrying(**self._rules())(attempt)

    def _pause(self) -> float:
        pause = self._endpoint.pause
        if pause > self._deadline.remaining():
            raise RateLimitedError
        return pause

    @contextmanager
    def _sending(self) -> Iterator[dict[str, Any]]:
        if self._deadline.over:
            raise TimeoutError
        dropped = self._dropped | self._endpoint.refused
        params = {name: value for name, value in self._params.items() if name not in dropped}
        params |= {
            new: self._params[old] for old, new in dialects.RENAMED.items() if old in dropped & self._params.keys()
        }
        self._meter.sent()
        try:
            with call_span(self._model, self._meter.span):
                yield params
        except Exception as error:
            if not timed_out(error):
                self._meter.answered(None)
            self._endpoint.note(error)
            refused = refused_parameters(error, params)
            self._dropped |= refused
            self._mended = bool(refused)
            self._failures += not refused
            raise

    def _answered(self, completion: Completion) -> Completion:
        # Only now is it sure that those parameters were the cause; an error may quote the whole request.
        self._endpoint.refuses(self._dropped)
        self._meter.answered(completion)
        note_completion(get_current_span(), completion)
        if "stop" in self._endpoint.refused and (stop := self._params.get("stop")):
            return replace(completion, answers=tuple(_stopped(answer, stop) for answer in completion.answers))
        return completion

    def _rules(self) -> dict[str, Any]:
        return {
            "retry": tenacity.retry_if_exception(self._worth_retrying),
            "wait": self._wait,
            "stop": self._stop,
            "reraise": True,
        }

    def _worth_retrying(self, error: BaseException) -> bool:
        return isinstance(error, Exception) and (self._mended or is_retryable(error))

    def _wait(self, state: tenacity.RetryCallState) -> float:
        error = state.outcome.exception() if state.outcome else None
        asked = retry_after(error) if error else None
        return 0.0 if self._mended else _BACK_OFF(state) if asked is None else asked

    def _stop(self, state: tenacity.RetryCallState) -> bool:
        left = min(self._deadline.remaining(), self._budget - (state.seconds_since_start or 0))
        return self._failures > self._retries or state.upcoming_sleep >= left


def _stopped(answer: Answer, stop: str | list[str]) -> Answer:
    """As a model that took stop sequences would have ended it."""
    places = [place for own in ([stop] if isinstance(stop, str) else stop) if (place := answer.text.find(own)) >= 0]
    return answer.model_copy(update={"text": answer.text[: min(places)], "finish_reason": "stop"}) if places else answer
