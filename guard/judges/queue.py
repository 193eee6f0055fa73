"""Sharing one model between requests: whichever thread has it fills a batch with the pairs of all who wait."""

import threading
from collections.abc import Callable, Iterator, MutableMapping
from dataclasses import dataclass, field
from typing import TypeAlias

from cachetools import LRUCache

from guard.core.meter import Deadline
from guard.judges.metered import OutOfTimeError
from guard.judges.protocol import Entailment, Pair

RunBatch: TypeAlias = Callable[[Iterator[tuple[bytes, Pair]]], dict[bytes, Entailment]]
"""Judges as many of the first pairs as fit in one batch, and gives their results by key."""

_CACHED_PAIRS = 20_000


@dataclass(eq=False)
class _Job:
    """One request's pairs."""

    pairs: dict[bytes, Pair]
    waiting: dict[bytes, Pair]
    deadline: Deadline
    results: dict[bytes, Entailment] = field(default_factory=dict)


class BatchQueue:
    def __init__(self, run_batch: RunBatch) -> None:
        self.cache: MutableMapping[bytes, Entailment] = LRUCache(_CACHED_PAIRS)
        self._run_batch = run_batch
        self._jobs: list[_Job] = []
        self._changed = threading.Condition()
        self._running = False

    def results(self, pairs: dict[bytes, Pair], deadline: Deadline) -> dict[bytes, Entailment]:
        """Raises ModelError at the deadline, or when a batch that this thread runs fails."""
        with self._changed:
            known = {key: self.cache[key] for key in pairs if key in self.cache}
            self._jobs.append(
                job := _Job(pairs, {key: pairs[key] for key in pairs if key not in known}, deadline, known)
            )
        try:
            while self._take_turn(job):
                self._run()
        finally:
            with self._changed:
                self._jobs.remove(job)
                self._changed.notify_all()
        return job.results

    def _take_turn(self, job: _Job) -> bool:
        """Wait until the job is done, which gives False, or until this thread has the model."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._running and job.waiting), job.deadline.remaining())
            if job.waiting and (self._running or job.deadline.over):
                raise OutOfTimeError({job.pairs[key]: result for key, result in job.results.items()})
            self._running |= bool(job.waiting)
            return bool(job.waiting)

    def _run(self) -> None:
        """The requests with the fewest pairs left go first, so that one long answer holds no short one up."""
        results: dict[bytes, Entailment] = {}
        try:
            with self._changed:
                jobs = sorted((job for job in self._jobs if not job.deadline.over), key=lambda job: len(job.waiting))
            results = self._run_batch(item for job in jobs for item in job.waiting.items())
        finally:
            with self._changed:
                self.cache.update(results)
                for job in self._jobs:
                    for key in job.waiting.keys() & results.keys():
                        job.results[key] = results[key]
                        del job.waiting[key]
                self._running = False
                self._changed.notify_all()
