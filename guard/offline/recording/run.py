"""Asking the questions, several at a time. Only the calling thread writes, counts and decides."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any

from guard.core.errors import InputError, ModelError
from guard.models.faults import status_of
from guard.offline.recording.budget import Budget
from guard.offline.recording.calls import CallError, Calls
from guard.offline.recording.estimates import estimate
from guard.offline.recording.questions import Question
from guard.offline.recording.recorder import record_of
from guard.offline.recording.settings import Settings

# Each has had its retries, so this many in a row is a server that is down, not bad luck.
_FAILURES_IN_A_ROW = 5
_WIND_UP_S = 2.0


@dataclass(frozen=True)
class Outcome:
    question: Question
    result: dict[str, Any] | Exception


class Run:
    def __init__(self, settings: Settings, budget: Budget, concurrency: int) -> None:
        self.halted = False
        """The failures are not the questions' own, so no more were started."""
        self._settings = settings
        self._budget = budget
        self._concurrency = concurrency
        self._failures = 0
        self._ended: SimpleQueue[Outcome] = SimpleQueue()
        self._in_flight: dict[int, tuple[threading.Thread, Calls, float]] = {}

    def ask(self, questions: Sequence[Question], take: Callable[[Outcome], None]) -> None:
        """Hands over each outcome as it comes, until the questions, the money or the server give out."""
        try:
            for outcome in self._outcomes(deque(questions)):
                take(outcome)
        finally:
            self._cancel()

    def _outcomes(self, waiting: deque[Question]) -> Iterator[Outcome]:
        while True:
            while waiting and not self.halted and len(self._in_flight) < self._concurrency and self._start(waiting[0]):
                waiting.popleft()
            if not self._in_flight:
                return
            outcome = self._ended.get()
            _, calls, prompts_usd = self._in_flight.pop(outcome.question.line)
            self._budget.settle(prompts_usd, calls.usd, whole=isinstance(outcome.result, dict))
            self._note(outcome.result)
            yield outcome

    def _start(self, question: Question) -> bool:
        prompts_usd = estimate([question], self._settings).prompts_usd
        if not self._budget.reserve(prompts_usd):
            return False
        calls = Calls(self._settings.sampling)
        # A daemon, so that Ctrl-C does not wait for a request that cannot be interrupted.
        thread = threading.Thread(target=self._record, args=(question, calls), name="guard-record", daemon=True)
        thread.start()
        self._in_flight[question.line] = thread, calls, prompts_usd
        return True

    def _record(self, question: Question, calls: Calls) -> None:
        try:
            self._ended.put(Outcome(question, record_of(question, self._settings, calls)))
        except Exception as error:
            self._ended.put(Outcome(question, error))

    def _note(self, result: dict[str, Any] | Exception) -> None:
        if isinstance(result, dict):
            self._failures = 0
            return
        cause = result.cause if isinstance(result, CallError) else result
        # A question that is turned down for what it says must not keep every later run from the ones behind it.
        self._failures += not (isinstance(cause, InputError) or status_of(cause) in {400, 413, 422})
        self.halted |= _is_hopeless(cause) or self._failures >= _FAILURES_IN_A_ROW

    def _cancel(self) -> None:
        for _, calls, _ in self._in_flight.values():
            calls.cancel()
        # An embedded model stops at its next token. Leaving before then aborts the process.
        until = time.monotonic() + _WIND_UP_S
        for thread, _, _ in self._in_flight.values():
            thread.join(max(0, until - time.monotonic()))


def _is_hopeless(error: Exception) -> bool:
    status = status_of(error)
    # A 400 may quote the question, which may be about keys.
    signs = ("provider not provided",) if status == 400 else ("api_key", "insufficient_quota")
    return isinstance(error, ModelError) or status in {401, 404} or any(sign in str(error).lower() for sign in signs)
