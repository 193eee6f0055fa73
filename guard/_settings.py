"""The arguments that the adapters share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

from guard._guard import Guard
from guard.core.verdict import Verdict
from guard.policy.loading import PolicyLike
from guard.scoring.profile import ProfileLike

OnVerdict: TypeAlias = Callable[[Verdict], object]

OFF = "off"


@dataclass(frozen=True)
class Settings:
    policy: PolicyLike | None = None
    profile: ProfileLike | None = None
    on_verdict: OnVerdict | None = None

    @cached_property
    def guard(self) -> Guard | None:
        """None means that the call is not guarded."""
        return None if self.policy == OFF else Guard(self.policy, profile=self.profile, on_verdict=self.on_verdict)

    def changed(self, policy: PolicyLike | None, profile: ProfileLike | None, on_verdict: OnVerdict | None) -> Self:
        """These settings, with the policy and profile that are not None. No file is read a second time."""
        if policy is None and profile is None and on_verdict is self.on_verdict:
            return self
        guard = self.guard
        if profile is None and (policy is None or self.profile is not None):
            profile = guard.profile if guard else self.profile
        own = guard.policy if guard else OFF
        return type(self)(own if policy is None else policy, profile, on_verdict)
