"""guard ask"""

import json
from typing import Annotated

import typer

from guard._errors import GuardError, ModelError, first_line
from guard._guard import Guard
from guard._prompt import Messages
from guard._verdict import Reply
from guard.cli.display import show
from guard.cli.judge import guard_with_working_judge
from guard.cli.terminal import PolicyOption, ProfileOption, VerboseOption, configure_logging
from guard.sampling.faults import status_of
from guard.sampling.models import DEFAULT_MODEL

ModelOption = Annotated[str, typer.Option(help="A LiteLLM name, or local/<hub id or folder>.")]
ApiBaseOption = Annotated[str | None, typer.Option(metavar="URL", help="Where to reach the model.")]
SystemOption = Annotated[str | None, typer.Option(help="A system prompt.")]


def ask(
    question: Annotated[str, typer.Argument(help="What to ask.")],
    model: ModelOption = DEFAULT_MODEL,
    api_base: ApiBaseOption = None,
    system: SystemOption = None,
    policy: PolicyOption = "balanced",
    profile: ProfileOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the verdict, with the reply's text added.")] = False,
    verbose: VerboseOption = False,
) -> None:
    """Get one guarded answer."""
    configure_logging(verbose)
    guard = guard_with_working_judge(policy, profile)
    messages = [{"role": "system", "content": system}, {"role": "user", "content": question}] if system else question
    reply = guarded_reply(guard, messages, model, api_base)
    if as_json:
        print(json.dumps({"text": reply.text, **reply.verdict.revealed().model_dump()}))
    else:
        show(reply)


def guarded_reply(guard: Guard, messages: Messages, model: str, api_base: str | None) -> Reply:
    try:
        return guard.ask(messages, model=model, **({"api_base": api_base} if api_base else {}))
    except GuardError:
        raise
    except Exception as error:
        raise ModelError(explain_failure(error, model, api_base)) from error


def explain_failure(error: Exception, model: str, api_base: str | None) -> str:
    message, status = str(error).lower(), status_of(error)
    if "provider not provided" in message:
        return f"{model!r} names no provider. Write it as PROVIDER/NAME, such as openai/gpt-4o-mini or local/<hub id>."
    if status in {401, 403} or "api_key" in message:
        return f"{model!r} needs a key. Set its variable, such as OPENAI_API_KEY, to anything if it takes none."
    if "connect" in message or status == 408:
        return f"Cannot reach {api_base or model!r}. Check that the server is up, and --api-base."
    advice = "Check --model and --api-base." if status in {400, 404} else "Try again later."
    return f"{model!r} did not answer: {first_line(error)}. {advice}"
