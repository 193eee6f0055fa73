"""The `guard` command. Results go to standard output; progress, logs and errors to standard error."""

import os
import sys
import warnings
from collections.abc import Callable

import typer

from guard.cli.ask import ask
from guard.cli.calibrate import calibrate
from guard.cli.chat import chat
from guard.cli.check import check
from guard.cli.eval import evaluate
from guard.cli.explain import explain
from guard.cli.record import record
from guard.cli.review import review
from guard.cli.score import score
from guard.cli.serve import serve
from guard.cli.serve_judge import serve_judge
from guard.cli.terminal import configure_logging, report_error
from guard.core.errors import GuardError

app = typer.Typer(
    help="Forward a chat model's answer with its confidence, abstain, or ask the user to clarify.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
COMMANDS: dict[str, Callable[..., None]] = {
    "ask": ask,
    "chat": chat,
    "explain": explain,
    "score": score,
    "record": record,
    "review": review,
    "calibrate": calibrate,
    "eval": evaluate,
    "check": check,
    "serve": serve,
    "serve-judge": serve_judge,
}
for name, command in COMMANDS.items():
    app.command(name)(command)


def main() -> None:
    # LiteLLM would fetch its price list, and the libraries would print their advice to developers.
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    if not sys.warnoptions:
        warnings.simplefilter("ignore")
    configure_logging(verbose=False)
    try:
        app()
    except GuardError as error:
        report_error(str(error))
        sys.exit(1)
