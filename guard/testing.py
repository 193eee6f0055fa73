"""For an app's own tests: make every guard forward, abstain or clarify at once, with no model and no network.

    with testing.abstain():
        assert my_app.answer("When was it built?") == "I can't answer that reliably."

Each also decorates a test, plain or async. It holds for the whole process, and the innermost one wins.

`answer` stands in for the model's reply: text, an `Answer`, or a mapping such as
`{"tool_calls": [{"name": "search", "arguments": {"query": "Varn"}}]}`. With `answer=None`, the caller's own call is
made, for a test that mocks the model itself.
"""

import inspect
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from typing import Any, TypeVar, cast

from guard.core.errors import InputError
from guard.core.verdict import Action
from guard.engine.recorded import AnswerLike, as_answer
from guard.engine.script import Script, following

__all__ = ["PLACEHOLDER", "Scripted", "abstain", "clarify", "forward"]

PLACEHOLDER = "This is a scripted answer from guard.testing."

_Test = TypeVar("_Test", bound=Callable[..., Any])


class Scripted:
    """A context manager and a decorator. It may be used again, also inside itself."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._entered: list[ExitStack] = []

    def __enter__(self) -> None:
        stack = ExitStack()
        stack.enter_context(following(self._script))
        self._entered.append(stack)

    def __exit__(self, *_: object) -> None:
        self._entered.pop().close()

    def __call__(self, test: _Test) -> _Test:
        if inspect.isclass(test) or inspect.isgeneratorfunction(test) or inspect.isasyncgenfunction(test):
            raise InputError(f"{test.__name__} would run after the script has ended. Use a `with` block inside it.")

        @wraps(test)
        def plain(*args: Any, **kwargs: Any) -> Any:
            with self:
                return test(*args, **kwargs)

        @wraps(test)
        async def awaited(*args: Any, **kwargs: Any) -> Any:
            with self:
                return await test(*args, **kwargs)

        return cast(_Test, awaited if inspect.iscoroutinefunction(test) else plain)


def forward(answer: AnswerLike | None = PLACEHOLDER, confidence: float = 1.0) -> Scripted:
    """The answer is forwarded, with this confidence."""
    if not 0 <= confidence <= 1:
        raise InputError(f"confidence must be from 0 to 1, not {confidence!r}.")
    return _scripted("forward", confidence, None, answer)


def abstain(message: str | None = None, answer: AnswerLike | None = PLACEHOLDER) -> Scripted:
    """The answer is withheld, and `message`, or else the usual abstention, takes its place."""
    return _scripted("abstain", 0.0, message, answer)


def clarify(question: str | None = None, answer: AnswerLike | None = PLACEHOLDER) -> Scripted:
    """The answer is withheld, and `question`, or else the usual one, takes its place."""
    return _scripted("clarify", 0.0, question, answer)


def _scripted(action: Action, confidence: float, message: str | None, answer: AnswerLike | None) -> Scripted:
    if callable(message) or callable(answer):
        raise InputError(f"Call it to get the decorator: @testing.{action}()")
    return Scripted(Script(action, confidence, message, None if answer is None else as_answer(answer)))
