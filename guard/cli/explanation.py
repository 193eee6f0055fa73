"""An explanation, for a person."""

import math

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from guard.cli.display import BAR_WIDTH
from guard.language.controls import one_line
from guard.models.prices import dollars
from guard.offline.diagnosis.advice import NAMES
from guard.offline.diagnosis.explanation import Explanation, Trial

_OUTCOMES = {"found": "bold red", "not_found": "green", "cannot_tell": "yellow"}
_VARIATIONS = {"original": "as asked", "steps": "step by step", "blank": "image blanked"}
# Each meaning has a letter as well as a colour, so that the bars read in a file too.
_MEANINGS = tuple(zip("ABCDEF", ("cyan", "magenta", "yellow", "green", "blue", "red"), strict=True))
_OTHERS = ("·", "dim")
# A coin's toss: with a shorter scale, a trace of entropy would fill the bar.
_LEAST_SCALE = math.log(2)


def show_explanation(explanation: Explanation) -> None:
    console = Console(highlight=False)
    console.print(Text("Answer: ", style="dim") + _line(explanation.answer), no_wrap=True, overflow="ellipsis")
    console.print(_line(explanation.summary), style="bold")
    if explanation.trials:
        _show_findings(console, explanation)
        console.print("", _trials(explanation), "", _meanings(explanation), sep="\n")
    for paraphrase, change in explanation.dropped.items():
        console.print(_line(f'Dropped "{paraphrase}": {change}.'), style="dim")
    price = f", {dollars(explanation.cost.usd)}" if explanation.cost.usd else ""
    count = explanation.answers_used
    console.print(f"\n{count} answer{'s' * (count != 1)}, {explanation.cost.seconds:.0f} s{price}.", style="dim")


def _show_findings(console: Console, explanation: Explanation) -> None:
    tried = {cause: own for cause, own in explanation.findings.items() if own.outcome in _OUTCOMES}
    scale = max(_LEAST_SCALE, *(own.figure or 0 for cause, own in tried.items() if cause != "grounding"))
    for cause, own in tried.items():
        filled = round(BAR_WIDTH * (own.figure or 0) / (1 if cause == "grounding" else scale))
        figure = "" if own.figure is None else f"{own.figure:.0%}" if cause == "grounding" else f"{own.figure:.2f} nats"
        bar = Text.assemble(
            ("█" * filled, "red") if own.outcome == "found" else ("▒" * filled, "dim"),
            ("░" * (BAR_WIDTH - filled), "dim"),
        )
        outcome = (own.outcome.replace("_", " "), _OUTCOMES[own.outcome])
        console.print(Text.assemble("\n", (f"{NAMES[cause].capitalize():19}", "bold"), bar, f" {figure:>9}  ", outcome))
        console.print(Padding(Text.assemble((own.evidence, "dim"), "\n", own.advice), (0, 0, 0, 2), expand=False))


def _trials(explanation: Explanation) -> Table:
    table = _grid()
    for trial in explanation.trials:
        name = _VARIATIONS.get(trial.variation)
        table.add_row(
            _stacked(trial),
            str(sum(trial.counts)),
            Text(name) if name else _line(f"{trial.variation}: {trial.question}"),
        )
    return table


def _stacked(trial: Trial) -> Text:
    marks = [
        _MEANINGS[n] if n < len(_MEANINGS) else _OTHERS for n, count in enumerate(trial.counts) for _ in range(count)
    ]
    return Text.assemble(*(marks[cell * len(marks) // BAR_WIDTH] for cell in range(BAR_WIDTH if marks else 0)))


def _meanings(explanation: Explanation) -> Table:
    table, rest = _grid(), explanation.meanings[len(_MEANINGS) :]
    for mark, meaning in zip(_MEANINGS, explanation.meanings, strict=False):
        table.add_row(Text(*mark), str(meaning.count), _line(meaning.text or ""))
    if rest:
        table.add_row(Text(*_OTHERS), str(sum(meaning.count for meaning in rest)), f"in {len(rest)} more")
    return table


def _grid() -> Table:
    table = Table.grid(padding=(0, 1), expand=True)
    table.add_column(no_wrap=True)
    table.add_column(justify="right")
    table.add_column(no_wrap=True, overflow="ellipsis", ratio=1)
    return table


def _line(text: str) -> Text:
    return Text(one_line(text))
