"""How far behind the judges are, for a server that must refuse work which it could not finish."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# What was measured fades over this many busy seconds, and this many requests.
_BUSY_S, _REQUESTS = 20.0, 100


class Load:
    """It measures any judge from outside, by the characters of the pairs that it is given and finishes."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._seen_at = clock()
        self._waiting = 0
        self._busy_s = self._done = self._asked = self._requests = 0.0
        self._promised_s = 0.0
        """The expected work of admitted requests, less the time that has passed."""

    def backlog(self) -> float:
        """In seconds. An admitted request counts from the start, though its pairs come only after its answer."""
        with self._lock:
            self._advance()
            return max(self._promised_s, self._waiting * self._pace if self._done else self._busy_s)

    def admit(self) -> None:
        with self._lock:
            self._advance()
            self._asked *= 1 - 1 / _REQUESTS
            self._requests = self._requests * (1 - 1 / _REQUESTS) + 1
            self._promised_s += self._pace * self._asked / self._requests

    @contextmanager
    def judging(self, size: int) -> Iterator[None]:
        self._change(size, asked=size)
        try:
            yield
        except BaseException:
            self._change(-size)
            raise
        self._change(-size, done=size)

    @property
    def _pace(self) -> float:
        return self._busy_s / self._done if self._done else 0.0

    def _change(self, waiting: int, asked: int = 0, done: int = 0) -> None:
        with self._lock:
            self._advance()
            self._waiting, self._asked, self._done = self._waiting + waiting, self._asked + asked, self._done + done
            # A judge that has finished nothing says nothing of its pace, once it is idle again.
            kept = min(1.0, _BUSY_S / self._busy_s) if self._done and self._busy_s else float(bool(self._waiting))
            self._busy_s, self._done = kept * self._busy_s, kept * self._done if self._busy_s else self._done

    def _advance(self) -> None:
        passed, self._seen_at = (now := self._clock()) - self._seen_at, now
        self._busy_s += passed if self._waiting else 0.0
        self._promised_s = max(0.0, self._promised_s - passed)


current_load: ContextVar[Load | None] = ContextVar("load", default=None)
"""A server sets it for each request."""
