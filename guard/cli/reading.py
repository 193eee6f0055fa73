"""Reading a file of records, with a progress bar."""

import os
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from typing import Annotated, Any, BinaryIO, Generic, NamedTuple, TypeVar

import typer
from rich.console import Console
from rich.progress import Progress, track

from guard.core.errors import AssessmentError, InputError
from guard.offline.evaluation.label_file import LabelFile, key_of
from guard.offline.evaluation.labels import LabelledRecord
from guard.offline.evaluation.records import Line, lines

ModelLabelsOption = Annotated[
    bool, typer.Option("--model-labels", help="Also use the labels that a model proposed and nobody has confirmed.")
]

_AT_ONCE = 8
_NOTES = {
    "unfinished": "{:,} lines of {file} are half written, and are left out.",
    "unreadable": "{:,} lines of {file}.labels cannot be read, and are left out.",
    "person unused": "{:,} labels are left out, since their records were picked and not dealt at random.",
    "unsure": "{:,} answers are labelled unsure. The guarantee does not count them, though it may forward their like.",
    "model unused": "{:,} model-labelled records are left out. Confirm them in `guard review`, or give --model-labels.",
    "model used": "{:,} of the labels are model-labelled, and nobody has confirmed them.",
}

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


class Labelled(NamedTuple, Generic[_Record]):
    records: list[_Record]
    notes: list[str]
    """On where their labels came from."""


def labelled_records(
    file: str, kind: type[_Record], *, model_labels: bool, unbiased: bool = False
) -> Labelled[_Record]:
    """With the labels of `guard review`. All are read before any work is done, since a part would mislead.

    With `unbiased`, only those of its labels count that were dealt at random.
    """
    records, labels, counts = list[_Record](), LabelFile(file), Counter[str]()
    for line in each_line(file):
        try:
            record = line.record(kind)
        except InputError as error:
            if records and line.is_half_written:
                counts["unfinished"] += 1
                continue
            raise InputError(f"{file}, line {line.number}: {error}") from None
        changes: dict[str, Any] = {} if record.id is not None else {"id": line.number}
        key = key_of(line.data()) if labels.by_person or labels.by_model else ""
        if label := labels.by_person.get(key) or (None if record.has_label else labels.by_model.get(key)):
            is_fair = label.chosen == "random" or (label.chosen == "browsing" and not unbiased)
            # A person's correction of a label that the file already has picks no new record.
            is_used = (is_fair or record.has_label) if label.by == "person" else model_labels
            changes |= {"correct": label.correct} if is_used else {}
            counts[f"{label.by} {'used' if is_used else 'unused'}"] += label.correct is not None
            counts["unsure"] += unbiased and is_used and label.correct is None
        records.append(record.model_copy(update=changes))
    counts["unreadable"] = labels.unreadable
    return Labelled(records, [note.format(counts[name], file=file) for name, note in _NOTES.items() if counts[name]])


def require_share(flag: str, share: float | None, may_be_zero: bool = False) -> None:
    if share is not None and not (0 < share < 1 or (may_be_zero and share == 0)):
        raise InputError(f"{flag} is a share between 0 and 1, such as 0.1 for 10%, not {share:g}.")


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
