"""Drawing samples concurrently, on threads or as tasks."""

import asyncio
import contextvars
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from guard.core.answer import Completion
from guard.core.meter import Meter
from guard.models.drafts import Draft, current_draft
from guard.models.draws import Drawn
from guard.models.endpoints import endpoint_of
from guard.models.faults import describe
from guard.models.params import independent
from guard.models.providers import honours_n, provider_of
from guard.models.retries import Attempts
from guard.models.source import AsyncSource, Source, SyncSource
from guard.policy.schema import Sampling


class _Pool:
    """The bookkeeping of both pools. Each choice of one request reads the same samples from it."""

    def __init__(self, source: Source[Any], sampling: Sampling, meter: Meter) -> None:
        self.keeps_drafts = False
        self._drafts: list[Draft] = []
        self._progress = 0
        self._source = source
        self._sampling = sampling
        self._meter = meter
        self._deadline = meter.sampling_deadline
        self._asked = 0
        self._completions: list[Completion] = []
        self._failures: list[str] = []

    def request(self, total: int) -> None:
        """Send whatever is lacking for this many samples in all."""
        count = max(0, total - self._asked)
        self._asked += count
        takes_n = self._source.takes_n or self._sampling.use_n or honours_n(self._source)
        together = count > 1 and takes_n and "n" not in endpoint_of(self._source).refused
        for size in [count] if together else [1] * count:
            self._launch(size)

    def so_far(self) -> Drawn:
        """The samples that have ended, and the whole sentences of the others."""
        # In this order, a sample that ends meanwhile may be missed, and cannot count twice.
        ended, whole, drafts = not self._pending(), tuple(self._completions), list(self._drafts)
        progress = self._progress + sum(draft.progress for draft in drafts)
        completions = (*whole, *(draft.so_far() for draft in drafts))
        return Drawn(completions, self._asked, tuple(self._failures), final=ended, progress=progress)

    def has_news(self, after: int | None) -> bool:
        progress = self._progress + sum(draft.progress for draft in list(self._drafts))
        return after is None or progress > after or not self._pending()

    def _pending(self) -> Sequence[object]:
        raise NotImplementedError

    def _launch(self, size: int) -> None:
        raise NotImplementedError

    @contextmanager
    def _drafting(self) -> Iterator[None]:
        draft = Draft()
        current_draft.set(draft if self.keeps_drafts else None)
        self._drafts.append(draft)
        try:
            yield
        finally:
            self._progress += draft.progress + 1
            self._drafts.remove(draft)

    def _attempts(self, size: int) -> Attempts:
        params = independent(self._source.params, self._sampling.temperature, provider_of(self._source.model or ""))
        params |= {**self._source.optional, **self._sampling.params, **({"n": size} if size > 1 else {})}
        return Attempts(self._source, params, self._sampling.retries, self._meter, self._deadline)

    def _received(self, completion: Completion, size: int) -> None:
        self._completions.append(completion)
        # Some servers accept `n` and return one choice.
        for _ in range(size - len(completion.answers) if size > 1 else 0):
            self._launch(1)

    def _drawn(self, late: bool) -> Drawn:
        failures = [*self._failures, *(["no reply before the deadline"] if late else [])]
        final = late or self._deadline.over or not self._completions
        return Drawn(tuple(self._completions), self._asked, tuple(failures), final=final)


class ThreadPool(_Pool):
    """A blocking request cannot be interrupted, so its thread is a daemon that ends by the deadline."""

    def __init__(self, source: SyncSource, sampling: Sampling, meter: Meter) -> None:
        super().__init__(source, sampling, meter)
        self._threads: list[threading.Thread] = []

    def collect(self, total: int, spare: float = 0.0) -> Drawn:
        """It stops waiting `spare` seconds before the deadline."""
        self.request(total)
        for thread in self._threads:  # Grows while we wait, when a short reply is topped up.
            thread.join(max(0.0, self._deadline.remaining() - spare))
        return self._drawn(late=bool(self._pending()))

    def _pending(self) -> list[threading.Thread]:
        return [thread for thread in self._threads if thread.is_alive()]

    def _launch(self, size: int) -> None:
        context = contextvars.copy_context()
        thread = threading.Thread(target=context.run, args=(self._draw, size), name="guard-sample", daemon=True)
        thread.start()
        self._threads.append(thread)

    def _draw(self, size: int) -> None:
        try:
            with self._drafting():
                completion = self._attempts(size).run(self._source)
            self._received(completion, size)
        except Exception as error:
            self._failures.append(describe(error))


class TaskPool(_Pool):
    def __init__(self, source: AsyncSource, sampling: Sampling, meter: Meter) -> None:
        super().__init__(source, sampling, meter)
        self._tasks: list[asyncio.Task[None]] = []

    async def collect(self, total: int, spare: float = 0.0) -> Drawn:
        self.request(total)
        while self._pending() and (left := self._deadline.remaining() - spare) > 0:
            await asyncio.wait(self._pending(), timeout=left)
        return self._drawn(late=bool(self._pending()))

    async def cancel(self) -> None:
        pending = self._pending()
        for task in pending:
            task.cancel()
        await asyncio.gather(*pending, return_exceptions=True)

    def _pending(self) -> list[asyncio.Task[None]]:
        return [task for task in self._tasks if not task.done()]

    def _launch(self, size: int) -> None:
        self._tasks.append(asyncio.create_task(self._draw(size), name="guard-sample"))

    async def _draw(self, size: int) -> None:
        try:
            with self._drafting():
                completion = await self._attempts(size).arun(self._source)
            self._received(completion, size)
        except Exception as error:
            self._failures.append(describe(error))
