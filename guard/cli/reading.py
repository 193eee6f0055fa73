"""Reading a file of records, with a progress bar."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from typing import BinaryIO, TypeVar

from rich.console import Console
from rich.progress import Progress, track

from guard.core.errors import AssessmentError, InputError
from guard.offline.evaluation.labels import LabelledRecord
from guard.offline.evaluation.records import Line, lines

_AT_ONCE = 8

_Item = TypeVar("_Item")
_Record = TypeVar("_Record", bound=LabelledRecord)
_Result = TypeVar("_Result")


def each_line(file: str, doing: str | None = None) -> Iterator[Line]:
    """With `doing`, a bar shows how far the reader has come."""
    console, seen = Console(stderr=True), False
    hidden = not (doing and console.is_terminal)
    with _open(file) as stream, Progress(console=console, redirect_stdout=False, disable=hidden) as progress:
        bar = progress.add_task(doing or "", total=os.fstat(stream.fileno()).st_size or None)
        for line in lines(stream):
            seen = True
            yield line
            progress.advance(bar, len(line.content))
    if not seen:
        raise InputError(f"{file} holds no records. Each line should be a JSON object with a question and an answer.")


def in_order(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
    """Work on a few at once, so that the judge gets their pairs in one batch, and hold no more than those."""
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        started: deque[Future[_Result]] = deque()
        for item in items:
            started.append(pool.submit(work, item))
            if len(started) >= 2 * _AT_ONCE:
                yield started.popleft().result()
        yield from (future.result() for future in started)


def labelled_records(file: str, kind: type[_Record]) -> list[_Record]:
    """All are read before any work is done. Figures from only a part of the file would mislead."""
    records = []
    for line in each_line(file):
        try:
            record = line.record(kind)
        except InputError as error:
            raise InputError(f"{file}, line {line.number}: {error}") from None
        records.append(record if record.id is not None else record.model_copy(update={"id": line.number}))
    if not any(record.correct is not None or (record.gold and record.ungraded) for record in records):
        raise InputError(f"No record in {file} has a label. Add 'correct' (true or false), or 'gold' to grade against.")
    return records


def worked(records: Sequence[_Record], doing: str, work: Callable[[_Record], _Result]) -> list[_Result]:
    def named(record: _Record) -> _Result:
        try:
            return work(record)
        except (InputError, AssessmentError) as error:
            raise InputError(f"Record {record.id}: {error}") from None

    console = Console(stderr=True)
    results = in_order(named, records)
    return list(track(results, doing, len(records), console=console, transient=True, disable=not console.is_terminal))


def _open(file: str) -> AbstractContextManager[BinaryIO]:
    try:
        return nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb")
    except OSError as error:
        raise InputError(f"Cannot read {file!r}: {error.strerror}. Give a file of records.") from None
