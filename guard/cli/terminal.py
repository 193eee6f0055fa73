"""What the commands share: their options, and writing to a terminal."""

import logging
import sys
from collections.abc import Sequence
from typing import Annotated

import structlog
import typer

from guard.language.controls import one_line, printable

PolicyOption = Annotated[
    str,
    typer.Option(
        envvar="GUARD_POLICY",
        metavar="NAME|FILE",
        help="balanced, strict, observe, single-call, documents, thorough, or a file.",
    ),
]
ProfileOption = Annotated[str | None, typer.Option(metavar="FILE", help="A profile that `guard calibrate` wrote.")]
VerboseOption = Annotated[
    bool,
    typer.Option("--verbose", "-v", help="Log each verdict to standard error, with the steps to its confidence."),
]
CpusOption = Annotated[float, typer.Option(min=0.01, help="On Ray, the cores for each copy of the judges.")]
GpusOption = Annotated[
    float | None,
    typer.Option(min=0, max=1, help="On Ray, the share of a GPU for each copy. By default 1, if the cluster has any."),
]


def report_error(message: str) -> None:
    print(f"error: {one_line(message)}", file=sys.stderr)


def warn(message: str) -> None:
    print(f"warning: {printable(message)}", file=sys.stderr)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], words: int = 1) -> None:
    """The first `words` columns are set to the left, and the figures after them to the right."""
    lines = [[printable(cell) for cell in line] for line in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = ((str.ljust if at < words else str.rjust)(cell, widths[at]) for at, cell in enumerate(line))
        print("  ".join(cells).rstrip())


def configure_logging(verbose: bool) -> None:
    structlog.configure(
        processors=[structlog.processors.add_log_level, structlog.processors.JSONRenderer()],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO if verbose else logging.ERROR),
        logger_factory=lambda *_: structlog.PrintLogger(sys.stderr),
    )
