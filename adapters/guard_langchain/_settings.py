"""The arguments that the model, the middleware and the callback share."""

from collections.abc import Callable
from typing import TypeAlias

from guard import Guard, PolicyLike, Verdict

OnVerdict: TypeAlias = Callable[[Verdict], object]


def build_guard(policy: PolicyLike | None, on_verdict: OnVerdict | None) -> Guard:
    return Guard(policy, on_verdict=on_verdict)
