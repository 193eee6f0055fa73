"""The arguments that the adapters share."""

from collections.abc import Callable
from typing import TypeAlias

from guard import Guard, PolicyLike, Verdict

OnVerdict: TypeAlias = Callable[[Verdict], object]

OFF = "off"


def build_guard(policy: PolicyLike | None, on_verdict: OnVerdict | None) -> Guard | None:
    """None means that the call is not guarded."""
    return None if policy == OFF else Guard(policy, on_verdict=on_verdict)
