"""guard score"""

import json
import os
import sys
from typing import Annotated

import typer

from guard.cli.judge import assessor_with_working_judge
from guard.cli.reading import each_line, in_order
from guard.cli.terminal import PolicyOption, ProfileOption, VerboseOption, configure_logging, report_error
from guard.core.errors import AssessmentError, GuardError, InputError
from guard.offline.evaluation.records import Line, Record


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
    assessor = assessor_with_working_judge(policy, profile)
    failed = False

    def scored(line: Line) -> str | GuardError:
        try:
            record = line.record(Record)
            verdict = assessor.replay(record.recording, early_stop).revealed().model_dump()
        except (InputError, AssessmentError) as error:
            return InputError(f"{file}, line {line.number}: {error}")
        return json.dumps({"id": line.number if record.id is None else record.id, **verdict})

    # On one terminal with the results, the bar would be drawn through them.
    lines = each_line(file, None if sys.stdout.isatty() else "Scoring")
    # What writes to a pipe may wait for each result before it sends the next record.
    for result in in_order(scored, lines) if os.path.isfile(file) else map(scored, lines):
        if isinstance(result, str):
            print(result, flush=True)
        else:
            report_error(str(result))
            failed = True
    if failed:
        raise typer.Exit(1)
