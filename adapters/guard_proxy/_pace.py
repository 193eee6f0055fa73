"""Telling a call that hangs from one that is slow, by the other calls for the same request, or to the same model."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache

from guard_proxy._config import Limits

# Answers to one request differ in length, and a reasoning model's by this much.
_TIMES_THE_SLOWEST = 6
_RECENT_CALLS = 500
_FEWEST_RECENT = 20


@lru_cache(maxsize=256)
def _recent_seconds(model: str) -> deque[float]:
    """For a request whose samples have not gone out, as after a 429, and so has no other call to go by."""
    return deque(maxlen=_RECENT_CALLS)


class Watch:
    def __init__(self, timeout: asyncio.Timeout, pace: "Pace", patient: bool) -> None:
        self._timeout, self._pace, self._patient = timeout, pace, patient
        self._since = 0.0

    def progress(self) -> None:
        """Bytes have arrived, so the wait starts again."""
        self._since = asyncio.get_running_loop().time()
        self.adjust()

    def be_patient(self) -> None:
        self._patient = True

    def adjust(self) -> None:
        if not self._timeout.expired():
            self._timeout.reschedule(self._since + self._pace.longest_silence(self._patient))


class Pace:
    def __init__(self, limits: Limits, model: str) -> None:
        self._limits, self._recent = limits, _recent_seconds(model)
        self._slowest: float | None = None
        self._watches: set[Watch] = set()

    def longest_silence(self, patient: bool) -> float:
        limits, slowest = self._limits, self._slowest
        if slowest is None and len(self._recent) >= _FEWEST_RECENT:
            slowest = max(self._recent)
        if patient or slowest is None:
            return limits.upstream_timeout_s
        return min(limits.upstream_timeout_s, max(limits.hang_s, _TIMES_THE_SLOWEST * slowest))

    @asynccontextmanager
    async def watching(self, *, patient: bool, sets_pace: bool = True) -> AsyncIterator[Watch]:
        """Raises TimeoutError after too long a silence. A call that cannot be tried again is `patient`."""
        clock = asyncio.get_running_loop().time
        began = clock()
        async with asyncio.timeout(None) as timeout:
            self._watches.add(watch := Watch(timeout, self, patient))
            try:
                watch.progress()
                # Calls that began in the same burst finish meanwhile, so the limit is looked at again.
                again = asyncio.get_running_loop().call_later(self._limits.hang_s, watch.adjust)
                yield watch
            finally:
                again.cancel()
                self._watches.remove(watch)
        if sets_pace:
            self._recent.append(seconds := clock() - began)
            self._slowest = max(self._slowest or 0, seconds)
            for other in self._watches:
                other.adjust()
