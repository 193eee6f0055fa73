"""guard score"""

import json
import sys
from typing import Annotated

import typer

from guard._errors import AssessmentError, InputError
from guard.cli.judge import guard_with_working_judge
from guard.cli.reading import each_line
from guard.cli.terminal import PolicyOption, ProfileOption, VerboseOption, configure_logging, report_error
from guard.evaluation.records import Record


def score(
    file: Annotated[str, typer.Argument(help="Records, one JSON object a line; - for standard input.")],
    early_stop: Annotated[
        bool, typer.Option("--early-stop", help="Read the samples as a live call would draw them.")
    ] = False,
    policy: PolicyOption = "balanced",
    profile: ProfileOption = None,
    verbose: VerboseOption = False,
) -> None:
    """Judge recorded answers by their recorded samples: one JSON line a record."""
    configure_logging(verbose)
    guard = guard_with_working_judge(policy, profile)
    failed = False
    # On one terminal with the results, the bar would be drawn through them.
    for line in each_line(file, None if sys.stdout.isatty() else "Scoring"):
        try:
            record = line.record(Record)
            verdict = guard._replay(record.recording, early_stop).revealed().model_dump()
            print(json.dumps({"id": line.number if record.id is None else record.id, **verdict}), flush=True)
        except (InputError, AssessmentError) as error:
            report_error(f"{file}, line {line.number}: {error}")
            failed = True
    if failed:
        raise typer.Exit(1)
