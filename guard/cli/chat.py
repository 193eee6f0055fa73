"""guard chat"""

import sys

from guard.cli.display import show
from guard.cli.judge import guard_with_working_judge
from guard.cli.models import ApiBaseOption, ModelOption, SystemOption, calling
from guard.cli.terminal import PolicyOption, ProfileOption, report_error
from guard.core.errors import InputError, ModelError

_WELCOME = """Ask anything. /new starts a new conversation, and /quit or Ctrl-D leaves. To see all three actions, try:
  Who is the president?   (then say which)
  What is the capital of Japan?
  In which year was the Skerryvore lighthouse's lens replaced?"""


def chat(
    model: ModelOption = None,
    api_base: ApiBaseOption = None,
    system: SystemOption = None,
    policy: PolicyOption = "balanced",
    profile: ProfileOption = None,
) -> None:
    """Hold a guarded conversation."""
    guard = guard_with_working_judge(policy, profile)
    opening = [{"role": "system", "content": system}] if system else []
    history = opening
    readings: tuple[str, ...] = ()
    print(_WELCOME, file=sys.stderr)
    while (line := _next_line()) not in {None, "/quit", "/exit", "quit", "exit"}:
        if line == "/new":
            history, readings = opening, ()
        elif line:
            # The readings on offer are numbered, so a number picks one.
            text = dict(zip("123", readings, strict=False)).get(line, line)
            asked = [*history, {"role": "user", "content": text}]
            try:
                with calling(model, api_base) as params:
                    reply = guard.ask(asked, model, **params)
            except (InputError, ModelError) as error:
                report_error(str(error))
                continue
            show(reply)
            # The history holds what the user saw, and never a withheld answer.
            history, readings = [*asked, {"role": "assistant", "content": reply.text}], reply.verdict.readings


def _next_line() -> str | None:
    print("\n> ", end="", file=sys.stderr, flush=True)
    try:
        return input().strip()
    except (EOFError, KeyboardInterrupt):
        return None
