"""What the loop asks its driver for, and what it is sent."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from guard.core.answer import Completion
from guard.policy.schema import Panelist

Conversation: TypeAlias = list[dict[str, Any]]


@dataclass(frozen=True)
class Draw:
    """A request for this many samples in all, and for the panel's answers and those with the images blanked."""

    total: int
    model: Panelist | None = None
    """The samples are to be this model's, and not the caller's."""


@dataclass(frozen=True)
class Ask:
    """A request for so many answers to each of the guard's own conversations."""

    conversations: tuple[Conversation, ...]
    times: int
    model: Panelist | None = None
    """By default, the caller's."""
    max_tokens: int | None = None
    temperature: float | None = None
    """By default, that of the samples."""
    logprobs: bool = False


@dataclass(frozen=True)
class Again:
    """A request for one more answer to the caller's own request: with these turns after it, or from this model."""

    turns: tuple[dict[str, Any], ...] = ()
    model: Panelist | None = None


@dataclass(frozen=True)
class Peek:
    """A request for this many samples in all, and for what has been written of them so far."""

    total: int
    after: int | None = None
    """Wait until their `progress` is past this."""


Wanted: TypeAlias = Draw | Ask | Again


@dataclass(frozen=True)
class Drawn:
    """What has come of one of those so far."""

    completions: tuple[Completion, ...] = ()
    asked: int = 0
    """How many answers there should be."""
    failures: tuple[str, ...] = ()
    parts: tuple["Drawn", ...] = ()
    """The same for each panelist, or for each conversation."""
    blank: "Drawn | None" = None
    """The same for the request with its images blanked."""
    final: bool = False
    """Asking for more is of no use: the time is up, every request failed, or no more were recorded.

    After a `Peek`: all that were asked for have ended.
    """
    progress: int = 0
