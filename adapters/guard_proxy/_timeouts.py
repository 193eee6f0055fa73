"""Telling a call that hangs from one that is slow, by the other calls for the same request, or to the same model."""

import asyncio
import math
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


class IdleTimer:
    def __init__(self, timeout: asyncio.Timeout, timeouts: "AdaptiveTimeouts", adaptive: bool) -> None:
        self._timeout, self._timeouts, self._adaptive = timeout, timeouts, adaptive
        self._since = 0.0

    def progress(self) -> None:
        """Bytes have arrived, so the wait starts again."""
        self._since = asyncio.get_running_loop().time()
        self.adjust()

    def pause(self) -> None:
        """Until the next `progress`, the silence is ours."""
        self._since = math.inf
        self.adjust()

    def disable_adapting(self) -> None:
        self._adaptive = False

    def adjust(self) -> None:
        if not self._timeout.expired():
            limit = self._since + self._timeouts.idle_limit(self._adaptive)
            self._timeout.reschedule(limit if math.isfinite(limit) else None)


class AdaptiveTimeouts:
    def __init__(self, limits: Limits, model: str) -> None:
        self._limits, self._recent = limits, _recent_seconds(model)
        self._slowest: float | None = None
        self._timers: set[IdleTimer] = set()

    def idle_limit(self, adaptive: bool) -> float:
        limits, slowest = self._limits, self._slowest
        if slowest is None and len(self._recent) >= _FEWEST_RECENT:
            slowest = max(self._recent)
        if not adaptive or slowest is None:
            return limits.upstream_timeout_s
        return min(limits.upstream_timeout_s, max(limits.hang_s, _TIMES_THE_SLOWEST * slowest))

    @asynccontextmanager
    async def timing(self, *, adaptive: bool, measured: bool = True) -> AsyncIterator[IdleTimer]:
        """Raises TimeoutError after too long a silence. Only a call that can be tried again is `adaptive`."""
        clock = asyncio.get_running_loop().time
        began = clock()
        async with asyncio.timeout(None) as timeout:
            self._timers.add(timer := IdleTimer(timeout, self, adaptive))
            try:
                timer.progress()
                # Calls that began in the same burst finish meanwhile, so the limit is looked at again.
                again = asyncio.get_running_loop().call_later(self._limits.hang_s, timer.adjust)
                yield timer
            finally:
                again.cancel()
                self._timers.remove(timer)
        if measured:
            self._recent.append(seconds := clock() - began)
            self._slowest = max(self._slowest or 0, seconds)
            for other in self._timers:
                other.adjust()
