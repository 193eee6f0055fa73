"""guard score"""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from guard._guard import Guard
from guard.cli.judge import assessor_with_working_judge
from guard.cli.reading import each_line, in_order
from guard.cli.score_files import OnRay, score_files
from guard.cli.terminal import (
    CpusOption,
    GpusOption,
    PolicyOption,
    ProfileOption,
    VerboseOption,
    configure_logging,
    report_error,
)
from guard.core.errors import AssessmentError, GuardError, InputError
from guard.offline.evaluation.records import Line, Record


def score(
    file: Annotated[
        str, typer.Argument(help="Records, one JSON object a line; - for standard input; with --out, a folder.")
    ],
    early_stop: Annotated[
        bool, typer.Option("--early-stop", help="Read the samples as a live call would draw them.")
    ] = False,
    policy: PolicyOption = "balanced",
    profile: ProfileOption = None,
    verbose: VerboseOption = False,
    out: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Write to this file. Run again, the command resumes.")
    ] = None,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Score on a Ray cluster; local starts one on this machine.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="On Ray, the most workers. By default, as many as fit in the cluster.")
    ] = None,
    cpus: CpusOption = 1,
    gpus: GpusOption = None,
) -> None:
    """Judge recorded answers by their recorded samples: one JSON line a record."""
    configure_logging(verbose)
    if ray is None and (workers, cpus, gpus) != (None, 1, None):
        raise InputError("--workers, --cpus and --gpus are for a run on Ray. Add --ray local, or a cluster's address.")
    if ray is not None and out is None:
        raise InputError("A run on Ray writes its verdicts to a file. Add --out PATH.")
    if out is not None:
        if file == "-":
            raise InputError("A run cannot resume from standard input. With --out, give a file or a folder.")
        on_ray = None if ray is None else OnRay(ray, workers, cpus, gpus)
        whole = score_files(Path(file), out, Guard(policy, profile=profile), early_stop, on_ray)
        raise typer.Exit(0 if whole else 1)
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
