"""guard score"""

import json
import os
import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Annotated, BinaryIO

import typer
from rich.console import Console
from rich.progress import Progress

from guard._errors import AssessmentError, InputError
from guard._guard import Guard
from guard.cli.judge import guard_with_working_judge
from guard.cli.terminal import PolicyOption, VerboseOption, configure_logging, report_error
from guard.evaluation.records import Line, lines


def score(
    file: Annotated[str, typer.Argument(help="Records, one JSON object a line; - for standard input.")],
    policy: PolicyOption = "balanced",
    verbose: VerboseOption = False,
) -> None:
    """Judge recorded answers by their recorded samples: one JSON line a record."""
    configure_logging(verbose)
    guard = guard_with_working_judge(policy)
    seen = bad = 0
    console = Console(stderr=True)
    # On one terminal with the results, the bar would be drawn through them.
    hidden = not console.is_terminal or sys.stdout.isatty()
    with _open(file) as stream, Progress(console=console, redirect_stdout=False, disable=hidden) as progress:
        bar = progress.add_task("Scoring", total=os.fstat(stream.fileno()).st_size or None)
        for line in lines(stream):
            seen += 1
            try:
                print(_scored(guard, line), flush=True)
            except (InputError, AssessmentError) as error:
                report_error(f"{file}, line {line.number}: {error}")
                bad += 1
            progress.advance(bar, len(line.content))
    if not seen:
        raise InputError(f"{file} holds no records. Each line should be a JSON object with a question and an answer.")
    if bad:
        raise typer.Exit(1)


def _open(file: str) -> AbstractContextManager[BinaryIO]:
    try:
        return nullcontext(sys.stdin.buffer) if file == "-" else open(file, "rb")
    except OSError as error:
        raise InputError(f"Cannot read {file!r}: {error.strerror}. Give a file of records.") from None


def _scored(guard: Guard, line: Line) -> str:
    record = line.record()
    verdict = guard.score(record.prompt, record.answer, record.answers, context=record.context)
    return json.dumps({"id": line.number if record.id is None else record.id, **verdict.revealed().model_dump()})
