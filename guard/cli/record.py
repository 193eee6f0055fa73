"""guard record"""

import math
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from guard.cli.models import failure_in_words
from guard.cli.terminal import PolicyOption, report_error
from guard.core.errors import GuardError, InputError
from guard.core.limits import MAX_SAMPLES
from guard.language.controls import printable
from guard.models.chat import DEFAULT_MODEL, chat_model
from guard.models.prices import dollars, estimate_in_words
from guard.models.providers import provider_of
from guard.offline.recording.budget import Budget
from guard.offline.recording.calls import CallError
from guard.offline.recording.estimates import estimate
from guard.offline.recording.output import Output, check_target, locked
from guard.offline.recording.questions import Question, QuestionList, read_questions
from guard.offline.recording.resuming import remaining
from guard.offline.recording.run import Outcome, Run
from guard.offline.recording.settings import Settings
from guard.policy.loading import load_policy

_CONCURRENCY = 4
_GO_ON = "Run the same command again to go on."


def record(
    file: Annotated[Path, typer.Argument(help="Questions, as CSV or one JSON object a line.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where the records go. A run resumes from it.")],
    model: Annotated[str, typer.Option(help="A LiteLLM name, or local/<hub id or folder>.")] = DEFAULT_MODEL,
    api_base: Annotated[str | None, typer.Option(metavar="URL", help="Where to reach the model.")] = None,
    system: Annotated[str | None, typer.Option(help="A system prompt, for questions without their own.")] = None,
    policy: PolicyOption = "balanced",
    samples: Annotated[
        int | None, typer.Option(min=0, max=MAX_SAMPLES, help="Samples a question, in place of the policy's.")
    ] = None,
    concurrency: Annotated[
        int | None, typer.Option(min=1, max=256, help="Questions at once: 4, or 1 for an embedded model.")
    ] = None,
    max_cost: Annotated[float | None, typer.Option(min=0, metavar="USD", help="What this run may spend.")] = None,
    grader: Annotated[str | None, typer.Option(metavar="MODEL", help="A chat model to grade against gold.")] = None,
    only_estimate: Annotated[bool, typer.Option("--estimate", help="Say what it would cost, and ask nothing.")] = False,
) -> None:
    """Put questions to a model, and keep each answer with its samples and its label. Resumes."""
    if max_cost is not None and math.isnan(max_cost):
        raise InputError("--max-cost is not a number. Give dollars, such as 2.50.")
    loaded = load_policy(policy)
    sampling = loaded.sampling if samples is None else loaded.sampling.model_copy(update={"max_samples": samples})
    settings = Settings(model, sampling, loaded.judge, api_base, system, grader, loaded.wanted_signals, loaded.verifier)
    listed = read_questions(file)
    check_target(out, file)
    if only_estimate:
        _plan(listed, settings, out, max_cost)
        return
    with locked(out):
        left = _plan(listed, settings, out, max_cost)
        embedded = [name for name in (model, *settings.recorded_panel) if provider_of(name) == "local"]
        for name in embedded if left else ():
            chat_model(name).load()
        with closing(Output(out)) as output:
            # An embedded model answers one request at a time, so more would only wait.
            at_once = concurrency or (1 if embedded else _CONCURRENCY)
            written = _record(file, left, settings, output, Budget(max_cost), at_once) if left else 0
    if written < len(left):
        raise typer.Exit(1)


def _plan(listed: QuestionList, settings: Settings, out: Path, cap: float | None) -> list[Question]:
    """Says what is left to do and what it will cost."""
    left = remaining(listed.questions, settings, out)
    if done := len(listed.questions) - len(left):
        _say(f"{done:,} of {len(listed.questions):,} questions are in {out} already.")
    if not left:
        return left
    if listed.ignored:
        _say(f"warning: ignored {', '.join(map(repr, listed.ignored))}. Accepted answers are read from 'gold'.")
    if any(one.answer and not one.gold and one.correct is None for one in left):
        _say("warning: 'answer' is kept as the model's own answer. If it is the right one, call it 'gold'.")
    if any(one.correct is not None and not one.answer for one in left):
        _say("warning: a 'correct' without an 'answer' will label whatever the model says now.")
    cost = estimate(left, settings)
    unpriced = " and ".join(map(repr, cost.unpriced))
    if unpriced and cap is not None:
        raise InputError(f"The price of {unpriced} is unknown, so --max-cost cannot be kept. Leave it out to go on.")
    price = estimate_in_words(cost.usd)
    if unpriced:
        price = (f"{price}, without" if cost.usd else "from") + f" {unpriced}, whose price is unknown"
    _say(f"Estimate: {cost.answers:,} answers to {len(left):,} questions, {price}.")
    return left


def _record(
    file: Path, left: Sequence[Question], settings: Settings, output: Output, budget: Budget, concurrency: int
) -> int:
    run, counts, console = Run(settings, budget, concurrency), Counter[str](), Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    progress = Progress(*columns, console=console, redirect_stdout=False, disable=not console.is_terminal)
    bar = progress.add_task("Recording", total=len(left))

    def take(outcome: Outcome) -> None:
        if isinstance(result := outcome.result, Exception):
            counts["failed"] += 1
            report_error(f"{file}, line {outcome.question.line}: {_cause(result)}")
        else:
            output.add(result)
            counts[{True: "right", False: "wrong", None: "unlabelled"}[result["correct"]]] += 1
            drawn = (result["samples"], *result.get("panel", {}).values())
            counts.update(written=1, lost=sum(answers.count(None) for answers in drawn))
        if progress.disable and (done := counts["written"] + counts["failed"]) % max(10, len(left) // 10) == 0:
            _say(f"{done:,} of {len(left):,} questions asked.")
        progress.update(bar, advance=1, description=f"Recording, {dollars(budget.spent)}" if budget.spent else None)

    try:
        with progress:
            run.ask(left, take)
    except KeyboardInterrupt:
        _say(f"Interrupted. {_GO_ON}")
        raise typer.Exit(130) from None
    finally:
        labels = ", ".join(f"{counts[label]:,} {label}" for label in ("right", "wrong", "unlabelled"))
        spent = f" Spent {dollars(budget.spent)}." if budget.spent else ""
        _say(f"Recorded {counts['written']:,} of {len(left):,} questions: {labels}.{spent}")
    if counts["lost"]:
        _say(f"warning: {counts['lost']:,} samples failed or came from a cache, and are written as null.")
    if unasked := len(left) - counts["written"] - counts["failed"]:
        why = "after these failures" if run.halted else f"to stay under --max-cost {budget.cap:g}"
        report_error(f"Stopped {why}, with {unasked:,} questions not asked. {_GO_ON}")
    elif counts["failed"]:
        report_error(f"{counts['failed']:,} of the questions failed. Run the same command again to retry them.")
    return counts["written"]


def _cause(error: Exception) -> str:
    if isinstance(error, CallError):
        known = isinstance(error.cause, GuardError)
        return str(error.cause) if known else failure_in_words(error.cause, error.model, error.api_base)
    return str(error) if isinstance(error, GuardError) else repr(error)


def _say(message: str) -> None:
    print(printable(message), file=sys.stderr)
