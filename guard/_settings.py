"""The arguments that the adapters share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self, TypeAlias

from guard._guard import Guard
from guard.checks.protocol import Check
from guard.core.verdict import Verdict
from guard.judges.protocol import Judge
from guard.policy.loading import PolicyLike
from guard.scoring.profile import ProfileLike

OnVerdict: TypeAlias = Callable[[Verdict], object]

OFF = "off"


@dataclass
class Settings:
    """`Guard`'s arguments, and the guard that they make. Raises a GuardError if a file cannot be read."""

    policy: PolicyLike | None = None
    profile: ProfileLike | None = None
    on_verdict: OnVerdict | None = None
    checks: Sequence[Check] = ()
    judge: Judge | None = None
    guard: Guard | None = field(init=False, default=None)
    """None means that the call is not guarded."""

    def __post_init__(self) -> None:
        if self.policy != OFF:
            self.guard = Guard(
                self.policy, profile=self.profile, on_verdict=self.on_verdict, checks=self.checks, judge=self.judge
            )

    def changed(self, policy: PolicyLike | None = None, profile: ProfileLike | None = None, **others: Any) -> Self:
        """These settings, with the others and with a policy or profile that is not None. No file is read again."""
        if policy is None and profile is None and all(getattr(self, name) is new for name, new in others.items()):
            return self
        guard = self.guard
        if profile is None and (policy is None or self.profile is not None):
            profile = guard.profile if guard else self.profile
        own = guard.policy if guard else OFF
        return replace(self, policy=own if policy is None else policy, profile=profile, **others)
