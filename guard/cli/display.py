"""A reply and its verdict, for a person."""

from rich.console import Console
from rich.table import Table
from rich.text import Text

from guard._verdict import Reply, Verdict
from guard.cli.terminal import printable

_COLOURS = {"forward": "green", "abstain": "red", "clarify": "yellow"}
_BAR_WIDTH = 20


def show(reply: Reply) -> None:
    console, verdict = Console(highlight=False), reply.verdict
    console.print(Text(printable(reply.text), style="bold"), end="\n\n", soft_wrap=True)
    console.print(_decision(verdict))
    console.print(Text(printable(verdict.reason)))
    if verdict.withheld:
        console.print(Text(f"Withheld: {printable(verdict.withheld)}", style="dim"))
    if verdict.meanings:
        console.print()
        console.print(_bars(verdict))


def _decision(verdict: Verdict) -> Text:
    details = [
        verdict.would and f"would {verdict.would}",
        verdict.confidence is not None and f"confidence {verdict.confidence:.2f}",
        verdict.status != "ok" and verdict.status,
        verdict.rule and printable(verdict.rule),
    ]
    action = Text(verdict.action.upper(), style=f"bold {_COLOURS[verdict.action]}")
    return Text(" | ").join([action, *(Text(detail) for detail in details if detail)])


def _bars(verdict: Verdict) -> Table:
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(width=_BAR_WIDTH, style="cyan")
    table.add_column(justify="right")
    table.add_column(no_wrap=True, overflow="ellipsis", ratio=1)
    for meaning in verdict.meanings:
        bar = "█" * max(1, round(meaning.probability * _BAR_WIDTH))
        table.add_row(bar, str(meaning.count), Text(printable(" ".join((meaning.text or "").split()))))
    return table
