"""guard score --out: in this process or on Ray, resuming where an earlier run ended."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from guard._guard import Guard
from guard.cli.judge import assessor_with_working_judge
from guard.cli.reading import in_order
from guard.cli.terminal import report_error
from guard.core.errors import AssessmentError, GuardError, InputError, where_raised
from guard.engine.assessor import Assessor
from guard.judges.registry import judge_for
from guard.offline.batch.inputs import Input, inputs_in
from guard.offline.batch.ledger import Ledger
from guard.offline.batch.manifest import Manifest
from guard.offline.evaluation.records import Line, Record
from guard.offline.files import check_writable
from guard.offline.recording.output import locked
from guard.policy.schema import Policy
from guard.scoring.profile import Profile


@dataclass(frozen=True)
class OnRay:
    address: str
    workers: int | None
    cpus: float
    gpus: float | None


class _Entry(NamedTuple):
    file: str
    line: Line


class _Scored(NamedTuple):
    file: str
    line: int
    row: str | None = None
    error: str | None = None


def score_files(source: Path, out: Path, guard: Guard, early_stop: bool, ray: OnRay | None) -> bool:
    """Whether every record now has its verdict."""
    check_writable(out, str(source))
    inputs, judge = inputs_in(source, out), judge_for(guard.policy.judge)
    paths = {one.name: one.path for one in inputs}
    if guard.policy.judge.url:
        judge.load()  # Only the pool knows its judge's name.
    with ExitStack() as stack:
        stack.enter_context(locked(out))
        Manifest.of(inputs, guard.policy, guard.profile, judge.name, early_stop).begin_or_resume(out)
        ledger = stack.enter_context(closing(Ledger(out, inputs)))
        earlier, left = ledger.count, sum(1 for _ in _unscored(inputs, ledger))
        if not (left or earlier):
            raise InputError(f"{source} holds no records. Each line should be an object with a question and an answer.")
        start = partial(_start, guard.policy, guard.profile, early_stop)
        results = _spread(start, _unscored(inputs, ledger), ray, stack) if left else ()
        console = Console(stderr=True)
        columns = *Progress.get_default_columns(), MofNCompleteColumn()
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            bar = progress.add_task("Scoring", total=earlier + left, completed=earlier)
            for result in results:
                if result.row:
                    ledger.add(result.file, result.line, result.row)
                else:
                    report_error(f"{paths[result.file]}, line {result.line}: {result.error}")
                progress.advance(bar)
    missing = earlier + left - ledger.count
    print(
        f"{out} has {ledger.count:,} verdicts, {ledger.count - earlier:,} of them new."
        + f" Records without one: {missing:,}." * bool(missing),
        file=sys.stderr,
    )
    return not missing


def _unscored(inputs: Sequence[Input], ledger: Ledger) -> Iterator[_Entry]:
    return (_Entry(one.name, line) for one in inputs for line in one.lines() if not ledger.has(one.name, line.number))


def _spread(
    start: Callable[[], Callable[[Iterable[_Entry]], Iterable[_Scored]]],
    entries: Iterable[_Entry],
    ray: OnRay | None,
    stack: ExitStack,
) -> Iterable[_Scored]:
    if ray is None:
        return start()(entries)
    from guard.cluster.joining import Share, joined

    stack.enter_context(joined(ray.address))
    from guard.cluster.mapping import mapped

    share = Share.of_cluster(ray.cpus, ray.gpus)
    return stack.enter_context(closing(mapped(start, entries, share, ray.workers or share.fitting)))


def _start(
    policy: Policy, profile: Profile | None, early_stop: bool
) -> Callable[[Iterable[_Entry]], Iterable[_Scored]]:
    return partial(in_order, partial(_scored, assessor_with_working_judge(policy, profile), early_stop))


def _scored(assessor: Assessor, early_stop: bool, entry: _Entry) -> _Scored:
    file, number = entry.file, entry.line.number
    try:
        record = entry.line.record(Record)
        verdict = assessor.replay(record.recording, early_stop).revealed().model_dump()
    except (InputError, AssessmentError) as error:
        return _Scored(file, number, error=str(error))
    except GuardError:
        raise
    except Exception as error:
        # Otherwise every resumed run would stop at this record.
        return _Scored(file, number, error=f"could not be scored ({where_raised(error)}).")
    place = {"id": number if record.id is None else record.id, "file": file, "line": number}
    return _Scored(file, number, json.dumps(place | verdict))
