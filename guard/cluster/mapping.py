"""Work on a stream of items, spread over a cluster by Ray Data.

Items travel from this process and results come back to it, so no other node needs its files.
"""

import logging
import pickle
from collections.abc import Callable, Generator, Iterable, Iterator
from typing import Any, TypeAlias, TypeVar

import pyarrow
import ray.data
from ray.exceptions import RayError

from guard.cluster.joining import Share
from guard.core.errors import GuardError, first_line

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
Work: TypeAlias = Callable[[Iterable[_Item]], Iterable[_Result]]

# A block is what a killed worker has to do again.
_ITEMS_A_BLOCK = 32
_BYTES_A_BLOCK = 2**20
# One dataset is in memory at a time. Each starts its workers anew, which is little beside the hour that it lasts.
_BLOCKS_A_WORKER = 256
_BYTES_A_DATASET = 64 * 2**20


def mapped(
    start: Callable[[], Work[_Item, _Result]], items: Iterable[_Item], share: Share, workers: int
) -> Generator[_Result, None, None]:
    """In any order. Each worker calls `start` once. A GuardError in a worker is raised here."""
    share.require_room_for(1)
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    context.max_consecutive_actor_init_deaths = 3  # By default, one that is killed as it starts ends the run.
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    blocks = (
        pyarrow.table({"pickled": pyarrow.array(group, pyarrow.large_binary())})
        for group in _groups(map(pickle.dumps, items), len, _ITEMS_A_BLOCK, _BYTES_A_BLOCK)
    )
    for tables in _groups(blocks, lambda table: table.nbytes, _BLOCKS_A_WORKER * workers, _BYTES_A_DATASET):
        most = min(workers, len(tables))
        dataset = ray.data.from_arrow(tables).map_batches(
            _Worker,
            fn_constructor_args=(start,),
            batch_size=None,
            batch_format="pyarrow",
            compute=ray.data.ActorPoolStrategy(min_size=1, initial_size=min(most, share.fitting), max_size=most),
            num_cpus=share.cpus,
            num_gpus=share.gpus,
        )
        try:
            for batch in dataset.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
                for result in _unpickled(batch):
                    if isinstance(result, GuardError):
                        raise result
                    yield result
        except RayError as error:
            raise GuardError(f"Ray failed: {first_line(error)}. Run the same command again to resume.") from None


class _Worker:
    def __init__(self, start: Callable[[], Work[Any, Any]]) -> None:
        self._start = start
        self._work: Work[Any, Any] | None = None

    def __call__(self, block: Any) -> Any:
        results: list[Any] = []
        try:
            self._work = self._work or self._start()
            results.extend(self._work(_unpickled(block)))
        except GuardError as error:
            results.append(GuardError(str(error)))
        return pyarrow.table({"pickled": pyarrow.array(map(pickle.dumps, results), pyarrow.large_binary())})


def _unpickled(block: Any) -> Iterator[Any]:
    return map(pickle.loads, block["pickled"].to_pylist())


def _groups(items: Iterable[_Item], size_of: Callable[[_Item], int], count: int, size: int) -> Iterator[list[_Item]]:
    """A group ends once it has that count or that size."""
    group, filled = [], 0
    for item in items:
        group.append(item)
        filled += size_of(item)
        if len(group) >= count or filled >= size:
            yield group
            group, filled = [], 0
    if group:
        yield group
