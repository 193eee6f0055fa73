"""The time that one assessment has left, and what it has spent."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from opentelemetry.trace import INVALID_SPAN, Span

from guard.core.answer import Completion
from guard.core.verdict import Cost

# Recorded samples wait for no provider, so only a judge that hangs needs stopping.
SCORING_DEADLINE_S = 3600


class Deadline:
    """A clock that starts when the served answer arrives, and that the caller's leaving runs out at once."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._started: float | None = None
        self._cancelled = threading.Event()

    def remaining(self) -> float:
        """Seconds left: a timeout for the next request."""
        if self._cancelled.is_set():
            return 0.0
        spent = 0.0 if self._started is None else time.monotonic() - self._started
        return max(0.0, self._seconds - spent)

    @property
    def over(self) -> bool:
        """Nobody waits for the result any more."""
        return self.remaining() == 0

    def _start(self) -> None:
        if self._started is None:
            self._started = time.monotonic()

    def _cancel(self) -> None:
        self._cancelled.set()

    def _sleep(self, seconds: float) -> None:
        self._cancelled.wait(min(seconds, self.remaining()))

    @contextmanager
    def _paused(self) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        finally:
            if self._started is not None:
                self._started += time.monotonic() - began


class Meter:
    """The `deadline` of one assessment, and the count of its calls. Its threads or tasks share it."""

    def __init__(self, seconds: float, kept_for_judge: float | None = None) -> None:
        self.deadline = Deadline(seconds)
        # Samples stop early, so that one slow sample leaves the judge time to read the others.
        self.sampling_deadline = Deadline(seconds - (kept_for_judge or min(0.2 * seconds, 4.0)))
        self.span: Span = INVALID_SPAN
        self._lock = threading.Lock()
        self._completions: list[Completion] = []
        self._calls = 0
        self._unanswered = 0
        self._began = time.monotonic()

    def start(self) -> None:
        self._began = time.monotonic()
        self.deadline._start()
        self.sampling_deadline._start()

    def cancel(self) -> None:
        self.deadline._cancel()
        self.sampling_deadline._cancel()

    @contextmanager
    def ahead_of_time(self) -> Iterator[None]:
        """For judging before the answer has ended, which gets as long as the verdict will."""
        self.deadline._start()
        try:
            yield
        finally:
            self.deadline._started = None

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For loading a model, which no deadline counts."""
        with self.deadline._paused(), self.sampling_deadline._paused():
            yield

    def sent(self) -> None:
        """Record the start of a call to a provider, for the verdict's `cost`."""
        with self._lock:
            self._calls += 1
            self._unanswered += 1

    def answered(self, completion: Completion | None) -> None:
        """Record a call's end; without a completion, the provider turned it down and charged nothing."""
        with self._lock:
            self._unanswered -= 1
            if completion is not None:
                self._completions.append(completion)

    def cost(self) -> Cost:
        with self._lock:
            known, unanswered, calls = list(self._completions), self._unanswered, self._calls
        # A call that was cancelled or timed out is taken to cost as much as the mean of those that ended.
        scale = 1 + unanswered / len(known) if known else 1
        prices = [completion.usd for completion in known if completion.usd is not None]
        return Cost(
            calls=calls,
            prompt_tokens=round(scale * sum(completion.prompt_tokens for completion in known)),
            completion_tokens=round(scale * sum(completion.completion_tokens for completion in known)),
            usd=scale * sum(prices) if prices else None,
            seconds=round(time.monotonic() - self._began, 4),
            estimated=unanswered > 0,
        )
