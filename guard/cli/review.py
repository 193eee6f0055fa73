"""guard review"""

from contextlib import closing, suppress
from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import track

from guard.cli.judge import assessor_for_replays
from guard.cli.reading import in_order, require_share
from guard.cli.terminal import ProfileOption, warn
from guard.core.errors import InputError
from guard.language.controls import printable
from guard.offline.evaluation.label_file import Label, LabelFile
from guard.offline.review.index import Index
from guard.offline.review.proposing import proposal
from guard.policy.loading import load_policy
from guard.policy.schema import Panelist

if TYPE_CHECKING:
    from guard.offline.review.desk import Desk


def review(
    file: Annotated[str, typer.Argument(help="Records, as the guard or `guard record` writes them.")],
    port: Annotated[int, typer.Option(min=0, max=65535, help="By default, any free one.")] = 0,
    max_error: Annotated[
        float, typer.Option(metavar="E", help="The guarantee that you want, to count the labels that it needs.")
    ] = 0.1,
    policy: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="Show this policy's verdicts, not the recorded ones.")
    ] = None,
    profile: ProfileOption = None,
    propose: Annotated[
        str | None, typer.Option(metavar="MODEL", help="First have this chat model propose labels, for you to confirm.")
    ] = None,
    proposals: Annotated[int, typer.Option(min=1, help="For how many of the next records.")] = 100,
    api_base: Annotated[str | None, typer.Option(metavar="URL", help="Where that model is.")] = None,
    api_key_env: Annotated[str | None, typer.Option(metavar="VARIABLE", help="Holds its key.")] = None,
) -> None:
    """Read and label records in a browser. Labels are saved beside the file, in FILE.labels."""
    from guard.offline.review.desk import Desk  # SciPy takes a second to import.
    from guard.offline.review.server import ReviewServer

    require_share("--max-error", max_error)
    assessor = assessor_for_replays(load_policy(policy), profile)
    with closing(Index(file)) as index:
        labels = LabelFile(file)
        labels.add()  # Better to fail now than at the first label.
        if index.skipped:
            warn(f"{index.skipped:,} lines of {file} are left out. The first is {index.first_fault}")
        desk = Desk(index, labels, assessor, bool(policy or profile), max_error)
        with ReviewServer(desk, port) as server, suppress(KeyboardInterrupt):
            if propose:
                _propose(
                    desk, index, labels, Panelist(model=propose, api_base=api_base, api_key_env=api_key_env), proposals
                )
            print(printable(f"{len(index.keys):,} records. Open {server.url} to label them, and Ctrl-C to stop."))
            print(printable(f"Each label is saved at once in {labels.path}."), flush=True)
            server.serve_forever()


def _propose(desk: "Desk", index: Index, labels: LabelFile, model: Panelist, count: int) -> None:
    def proposed(number: int) -> list[Label]:
        with suppress(InputError):  # The page says what is wrong with that record.
            said = proposal(index.record(number), model)
            return [Label(record=index.key(number), label=said, by="model", model=model.model)]
        return []

    upcoming = islice((number for number in desk.upcoming() if index.key(number) not in labels.by_person), count)
    wanted, console = [number for number in upcoming if index.key(number) not in labels.by_model], Console(stderr=True)
    hidden = not console.is_terminal
    for found in track(in_order(proposed, wanted), "Proposing", len(wanted), console=console, disable=hidden):
        labels.add(*found)
