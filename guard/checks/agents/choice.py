"""The choice of action is a claim too: whether the samples take the same step."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from guard.checks.agents.words import is_output, listed, only_reads, stems, synonyms, verb_of
from guard.core.answer import Answer
from guard.language.kind import declines
from guard.language.prompt import Prompt
from guard.language.tools import Tool
from guard.language.words import STOP_WORDS


class Choice(NamedTuple):
    """Samples that differ harmlessly are in neither count."""

    same: int = 0
    other: int = 0
    is_a_call: bool = False
    """The served answer acts, and is no reply to the user."""

    @property
    def chance(self) -> float:
        """Jeffreys' estimate, as for a value."""
        return (self.same + 0.5) / (self.same + self.other + 1)


def choice_of(served: Answer, samples: Sequence[Answer], prompt: Prompt) -> Choice:
    """For several calls, that of the least shared. Samples that decline are counted with the values."""
    spoken = [own for own in samples if own.tool_calls or not declines(own, prompt)]
    made = [_actions(own, prompt) for own in spoken]
    if not (ours := _actions(served, prompt)):
        return Choice(sum(not own for own in made), sum(map(bool, made)))
    found = [
        Choice(
            sum(tool in own for own in made),
            sum(tool not in own and _is_against(tool, own, ours, prompt) for own in made),
            True,
        )
        for tool in sorted(ours)
    ]
    return min(found, key=lambda choice: (not choice.other, choice.chance))


def _actions(answer: Answer, prompt: Prompt) -> frozenset[str]:
    return frozenset(call.name for call in answer.tool_calls if not is_output(call.name, prompt.tools))


def _is_against(tool: str, theirs: frozenset[str], ours: frozenset[str], prompt: Prompt) -> bool:
    """A look-up does no harm unless it is beside the point. Two actions that the user wants may come in any order."""
    if only_reads(tool):
        return (
            bool(theirs)
            and not theirs & ours
            and not _is_asked_for(tool, prompt)
            and all(_is_asked_for(own, prompt) for own in theirs)
            and all(map(only_reads, theirs))
        )
    also_wanted = any(own in ours or (not only_reads(own) and _is_asked_for(own, prompt)) for own in theirs)
    return not (also_wanted and _is_asked_for(tool, prompt))


def _is_asked_for(tool: str, prompt: Prompt) -> bool:
    wanted = re.sub(r"(?i)\b(?:not|don['’]t|never|no|without|instead of)\b[^,.;]*", "", prompt.request[-2000:])
    asked, verb = set(stems(wanted)), verb_of(tool)
    if verb in listed("writes"):
        return not asked.isdisjoint(synonyms(verb or ""))
    described = (prompt.tools[tool] or Tool(tool)).description
    return not asked.isdisjoint(set(stems(f"{tool} {described}")) - listed("reads") - set(stems(" ".join(STOP_WORDS))))
