"""Telling a call that hangs from one that is slow, by the other calls for the same request."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from guard_proxy._config import Limits

# Answers to one request differ in length, and a reasoning model's by this much.
_TIMES_THE_SLOWEST = 6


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
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._slowest: float | None = None
        self._watches: set[Watch] = set()

    def longest_silence(self, patient: bool) -> float:
        limits = self._limits
        if patient or self._slowest is None:
            return limits.upstream_timeout_s
        return min(limits.upstream_timeout_s, max(limits.hang_s, _TIMES_THE_SLOWEST * self._slowest))

    @asynccontextmanager
    async def watching(self, *, patient: bool, sets_pace: bool = True) -> AsyncIterator[Watch]:
        """Raises TimeoutError after too long a silence. A call that cannot be tried again is `patient`."""
        clock = asyncio.get_running_loop().time
        began = clock()
        async with asyncio.timeout(None) as timeout:
            self._watches.add(watch := Watch(timeout, self, patient))
            try:
                watch.progress()
                yield watch
            finally:
                self._watches.remove(watch)
        if sets_pace:
            self._slowest = max(self._slowest or 0, clock() - began)
            for other in self._watches:
                other.adjust()
