"""How far behind the judges are, for a server that must refuse work which it could not finish."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

# What was measured fades over this many busy seconds, and this many requests.
_BUSY_S, _REQUESTS = 20.0, 100
# A request's work until one has been measured: half that of one sentence on two cores. A restart often meets a burst.
_FIRST_GUESS_S = 0.02


class Load:
    """It measures any judge from outside, by the characters of the pairs that it is given and finishes."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, threading.Lock()
        self._seen_at = clock()
        self._waiting = 0
        self._busy_s = self._done = self._usual = self._requests = 0.0
        self._promised_s = 0.0
        """The expected work of admitted requests, less the time that has passed."""

    def backlog(self) -> float:
        """In seconds. An admitted request counts from the start, though its pairs come only after its answer."""
        with self._lock:
            self._advance()
            return max(self._promised_s, self._waiting * self._pace if self._done else self._busy_s)

    def promise(self) -> None:
        """Count on a request that brings as much work as the last ones did."""
        with self._lock:
            self._advance()
            self._promised_s += self._pace * self._usual if self._requests or self._done else _FIRST_GUESS_S

    def learn(self, size: int) -> None:
        """From all that one request had judged."""
        with self._lock:
            self._requests = min(self._requests + 1, _REQUESTS)
            self._usual += (size - self._usual) / self._requests

    @contextmanager
    def judging(self, size: int) -> Iterator[None]:
        self._change(size)
        try:
            yield
        except BaseException:
            self._change(-size)
            raise
        self._change(-size, done=size)

    @property
    def _pace(self) -> float:
        return self._busy_s / self._done if self._done else 0.0

    def _change(self, waiting: int, done: int = 0) -> None:
        with self._lock:
            self._advance()
            self._waiting, self._done = self._waiting + waiting, self._done + done
            # A judge that has finished nothing says nothing of its pace, once it is idle again.
            kept = min(1.0, _BUSY_S / self._busy_s) if self._done and self._busy_s else float(bool(self._waiting))
            self._busy_s, self._done = kept * self._busy_s, kept * self._done if self._busy_s else self._done

    def _advance(self) -> None:
        passed, self._seen_at = (now := self._clock()) - self._seen_at, now
        self._busy_s += passed if self._waiting else 0.0
        self._promised_s = max(0.0, self._promised_s - passed)


@dataclass
class Ticket:
    """One request's share of a load."""

    load: Load
    size: int = 0

    def judging(self, size: int) -> AbstractContextManager[None]:
        self.size += size
        return self.load.judging(size)


current_ticket: ContextVar[Ticket | None] = ContextVar("ticket", default=None)
"""A server sets it for each request."""
