"""guard ask"""

import json
from typing import Annotated

import typer

from guard.cli.context import ContextOption, read_documents, with_documents
from guard.cli.display import show
from guard.cli.judge import guard_with_working_judge
from guard.cli.models import ApiBaseOption, ImageOption, ModelOption, SystemOption, calling, messages_of
from guard.cli.terminal import PolicyOption, ProfileOption, VerboseOption, configure_logging


def ask(
    question: Annotated[str, typer.Argument(help="What to ask.")],
    model: ModelOption = None,
    api_base: ApiBaseOption = None,
    system: SystemOption = None,
    image: ImageOption = None,
    context: ContextOption = None,
    policy: PolicyOption = "balanced",
    profile: ProfileOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the verdict, with the reply's text added.")] = False,
    verbose: VerboseOption = False,
) -> None:
    """Get one guarded answer."""
    configure_logging(verbose)
    documents = read_documents(context or ())
    messages = messages_of(question, with_documents(system, documents), image)
    guard = guard_with_working_judge(policy, profile)
    with calling(model, api_base) as params:
        reply = guard.ask(messages, model, context=[own.text for own in documents] or None, **params)
    if as_json:
        print(json.dumps({"text": reply.text, **reply.verdict.revealed().model_dump()}))
    else:
        show(reply, verbose, documents)
