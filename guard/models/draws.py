"""What the loop asks its driver for, and what it is sent."""

from dataclasses import dataclass
from typing import Any, TypeAlias

from guard.core.answer import Completion

Conversation: TypeAlias = list[dict[str, Any]]


@dataclass(frozen=True)
class Draw:
    """A request for this many samples in all, and for the panel's answers and those with the images blanked."""

    total: int


@dataclass(frozen=True)
class Ask:
    """A request for the probe's model to answer each conversation this many times."""

    conversations: tuple[Conversation, ...]
    times: int


@dataclass(frozen=True)
class Drawn:
    """What has come of either so far."""

    completions: tuple[Completion, ...] = ()
    asked: int = 0
    """How many answers there should be."""
    failures: tuple[str, ...] = ()
    parts: tuple["Drawn", ...] = ()
    """The same for each panelist, or for each conversation."""
    blank: "Drawn | None" = None
    """The same for the request with its images blanked."""
    final: bool = False
    """Asking for more is of no use: the time is up, every request failed, or no more were recorded."""
