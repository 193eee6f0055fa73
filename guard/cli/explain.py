"""guard explain"""

import sys
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import Progress

from guard.cli.explanation import show_explanation
from guard.cli.judge import guard_with_working_judge
from guard.cli.models import ApiBaseOption, ImageOption, ModelOption, SystemOption, calling, messages_of
from guard.cli.terminal import PolicyOption
from guard.language.controls import printable
from guard.models.chat import default_model
from guard.models.prices import ANSWER_TOKENS, estimate_in_words, price_of, prompt_tokens
from guard.offline.diagnosis.plan import DEFAULT_ANSWERS, Scope
from guard.policy.schema import Policy


def explain(
    question: Annotated[str, typer.Argument(help="A question with one right answer.")],
    model: ModelOption = None,
    api_base: ApiBaseOption = None,
    system: SystemOption = None,
    image: ImageOption = None,
    paraphrase: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A wording of your own to try. May be repeated.")
    ] = None,
    reading: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A question that it could mean. Give two or more.")
    ] = None,
    max_answers: Annotated[int, typer.Option(metavar="N", help="The most answers to draw in all.")] = DEFAULT_ANSWERS,
    policy: PolicyOption = "balanced",
    as_json: Annotated[bool, typer.Option("--json", help="Print the explanation as JSON.")] = False,
) -> None:
    """Find out why the model is unsure of a question."""
    scope, messages = Scope(max_answers, paraphrase or (), reading or ()), messages_of(question, system, image)
    guard, console = guard_with_working_judge(policy), Console(stderr=True)
    model = model or default_model(messages)
    with calling(model, api_base) as params:
        inquiry = guard._inquiry(messages, model, scope, params)
        print(printable(_cost(model, messages, max_answers, guard.policy)), file=sys.stderr, flush=True)
        inquiry.chat.load()  # A download draws a bar of its own.
        with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
            bar = progress.add_task("Asking", total=max_answers)
            inquiry.on_progress = lambda answers: progress.advance(bar, answers)
            explanation = inquiry.explain()
    if as_json:
        print(explanation.model_dump_json())
    else:
        show_explanation(explanation)


def _cost(model: str, messages: list[dict[str, Any]], answers: int, policy: Policy) -> str:
    worth = "whose price is unknown"
    if price := price_of(model):
        worth = estimate_in_words(answers * (price.prompt * prompt_tokens(messages) + price.completion * ANSWER_TOKENS))
    notes = [f"Drawing at most {answers} answers from {model}, {worth}."]
    notes += [f"Up to two of them come from {policy.probe.model}."] if policy.probe.model else []
    notes += [f"The calls to the judge, {policy.judge.llm}, are extra."] if policy.judge.llm else []
    return " ".join(notes)
