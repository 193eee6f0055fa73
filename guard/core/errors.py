"""The exceptions that the guard raises. A provider's errors on the caller's own call are never wrapped."""

import traceback
from pathlib import Path

from guard.core.verdict import Verdict


class GuardError(Exception):
    """The base of every error that the guard raises."""


class PolicyError(GuardError, ValueError):
    """A policy cannot be found, read or understood."""


class ProfileError(GuardError, ValueError):
    """A profile cannot be found, read or fitted."""


class InputError(GuardError, ValueError):
    """A prompt, answer or record is malformed or past a limit."""


class ModelError(GuardError):
    """An embedded chat model or a judge cannot be loaded or used."""


class AssessmentError(GuardError):
    """All evidence about a claim failed, and the policy says `on_error: raise`."""


class Withheld(GuardError):
    """Raised in place of a withheld answer, where no reply can stand in for it, or a framework asks for it again."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict)
        self.verdict = verdict

    def __str__(self) -> str:
        how = "in part" if self.verdict.action == "forward" else f"({self.verdict.action})"
        return f"The answer was withheld {how}. {self.verdict.reason}"

    def __repr__(self) -> str:
        # LangChain logs this, and the verdict's own would quote the answer.
        return f"{type(self).__name__}({str(self)!r})"


def where_raised(error: BaseException) -> str:
    """Its type and place, without its message, which may quote a prompt or an answer."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {place.name}, at {Path(place.filename).name}:{place.lineno}"


def first_line(error: BaseException, limit: int = 240) -> str:
    """Another library's error, shortened to fit in a one-line message."""
    lines = str(error).strip().splitlines() or [type(error).__name__]
    return lines[0][:limit].rstrip(". ")
