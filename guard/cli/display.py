"""A reply and its verdict, for a person."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from guard.cli.context import File
from guard.core.verdict import Reply, Span, Verdict
from guard.language.controls import one_line, printable

_COLOURS = {"forward": "green", "abstain": "red", "clarify": "yellow"}
_STANDINGS = {"confirmed": "green", "disputed": "red underline", "unconfirmed": "yellow underline"}
BAR_WIDTH = 20
_PASSAGE_CHARS = 400


def show(reply: Reply, with_trace: bool = False, documents: Sequence[File] = ()) -> None:
    console, verdict = Console(highlight=False), reply.verdict
    served = reply.original
    intact = reply.text.startswith(served)
    shown = _coloured(reply.text, verdict) if intact else Text(printable(reply.text))
    console.print(shown, style="bold", end="\n\n", soft_wrap=True)
    for number, reading in enumerate(verdict.readings, 1):
        console.print(
            Text(f"  {number}. {printable(reading)}"), end="\n\n" if number == len(verdict.readings) else "\n"
        )
    console.print(_decision(verdict))
    console.print(Text(printable(verdict.reason)))
    for step in verdict.trace if with_trace else ():
        console.print(Text(f"  {step.confidence:.2f}  after {printable(step.step)}", style="dim"))
    if served and not intact:
        console.print(Text("Withheld: " if verdict.withheld else "Served: ", style="dim") + _coloured(served, verdict))
    for span in (span for span in verdict.spans if documents and span.support is not None):
        said = Text(one_line(served[span.start : span.end]), style=_STANDINGS.get(span.standing or "", ""))
        console.print(Text(f"\n{span.standing} ({span.support:.2f}): ") + said)
        console.print(Text(f"  {_passage(span, documents)}", style="dim"))
    if verdict.meanings:
        console.print()
        console.print(_bars(verdict))


def _coloured(text: str, verdict: Verdict) -> Text:
    """The text with each checked sentence in the colour of its standing."""
    shown, position = Text(), 0
    for span in verdict.spans:
        shown.append(printable(text[position : span.start]))
        shown.append(printable(text[span.start : span.end]), style=_STANDINGS.get(span.standing or "", ""))
        position = span.end
    return shown.append(printable(text[position:]))


def _passage(span: Span, documents: Sequence[File]) -> str:
    if not span.source:
        return "No passage says so."
    name, text = documents[span.source.document]
    line = text.count("\n", 0, span.source.start) + 1
    return one_line(f"{name}:{line}  {text[span.source.start : span.source.end][:_PASSAGE_CHARS]}")


def _decision(verdict: Verdict) -> Text:
    details = [
        verdict.would and f"would {verdict.would}",
        verdict.repaired,
        verdict.confidence is not None and f"confidence {verdict.confidence:.2f}",
        verdict.calibrated and "calibrated",
        verdict.guarantee is not None and f"error certified at most {100 * verdict.guarantee:g}%",
        verdict.status != "ok" and verdict.status,
        verdict.rule and printable(verdict.rule),
    ]
    action = Text(verdict.action.upper(), style=f"bold {_COLOURS[verdict.action]}")
    return Text(" | ").join([action, *(Text(detail) for detail in details if detail)])


def _bars(verdict: Verdict) -> Table:
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(width=BAR_WIDTH, style="cyan")
    table.add_column(justify="right")
    table.add_column(no_wrap=True, overflow="ellipsis", ratio=1)
    for meaning in verdict.meanings:
        bar = "█" * max(1, round(meaning.probability * BAR_WIDTH))
        table.add_row(bar, str(meaning.count), Text(one_line(meaning.text or "")))
    return table
