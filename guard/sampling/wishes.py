"""What the loop asks its driver for, and what it is sent."""

from dataclasses import dataclass
from typing import TypeAlias

from guard._answer import Completion

Conversation: TypeAlias = list[dict[str, str]]


@dataclass(frozen=True)
class Draw:
    """A wish for this many samples in all, and for the panel's answers."""

    total: int


@dataclass(frozen=True)
class Ask:
    """A wish for the probe's model to answer each conversation this many times."""

    conversations: tuple[Conversation, ...]
    times: int


@dataclass(frozen=True)
class Drawn:
    """What has come of a wish so far."""

    completions: tuple[Completion, ...] = ()
    asked: int = 0
    """How many answers there should be."""
    failures: tuple[str, ...] = ()
    parts: tuple["Drawn", ...] = ()
    """The same for each panelist, or for each conversation."""
    final: bool = False
    """Asking for more is of no use: the time is up, every request failed, or no more were recorded."""
