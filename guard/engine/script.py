"""The outcome that `guard.testing` has put in place of every assessment."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from guard.core.answer import Answer
from guard.core.verdict import Action


@dataclass(frozen=True, eq=False)
class Script:
    action: Action
    confidence: float
    message: str | None
    answer: Answer | None
    """Stands in for the reply to the caller's own call. With None, that call is made."""


# For the whole process, since an app under test may serve its requests on other threads.
_scripts: list[Script] = []


def current_script() -> Script | None:
    return next(reversed(_scripts), None)


def scripted_answer() -> Answer | None:
    """What an adapter serves, if anything, in place of making the caller's own call."""
    script = current_script()
    return script.answer if script else None


@contextmanager
def following(script: Script) -> Iterator[None]:
    _scripts.append(script)
    try:
        yield
    finally:
        _scripts.remove(script)
