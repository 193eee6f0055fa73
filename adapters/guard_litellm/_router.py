"""LiteLLM's router, guarded."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import litellm

from guard import Check, Guard, Judge, PolicyLike, ProfileLike
from guard._settings import OnVerdict, Settings
from guard_litellm._calls import aguarded, guarded
from guard_litellm._request import Request


class Router:
    """Takes `litellm.Router`'s arguments, and guards `completion` and `acompletion`.

    LiteLLM does not allow subclasses of its router, so this holds one, `unguarded`, and has all its other attributes.
    """

    unguarded: Any
    _guard_settings: Settings

    def __init__(
        self,
        *args: Any,
        policy: PolicyLike | None = None,
        profile: ProfileLike | None = None,
        on_verdict: OnVerdict | None = None,
        checks: Sequence[Check] = (),
        judge: Judge | None = None,
        **kwargs: Any,
    ) -> None:
        settings = Settings(policy, profile, on_verdict, checks, judge)
        vars(self).update(_guard_settings=settings, unguarded=litellm.Router(*args, **kwargs))

    def completion(
        self,
        model: str,
        messages: list[Any],
        *,
        policy: PolicyLike | None = None,
        profile: ProfileLike | None = None,
        on_verdict: OnVerdict | None = None,
        checks: Sequence[Check] | None = None,
        judge: Judge | None = None,
        **kwargs: Any,
    ) -> Any:
        """The guard's arguments take the place of the router's for this call; `policy="off"` skips the guard."""
        call = partial(self.unguarded.completion, model=model, messages=messages, **kwargs)
        guard = self._guard_for(policy, profile, on_verdict=on_verdict, checks=checks, judge=judge)
        return guarded(guard, Request(call.keywords, self.unguarded), call)

    async def acompletion(
        self,
        model: str,
        messages: list[Any],
        stream: bool = False,
        *,
        policy: PolicyLike | None = None,
        profile: ProfileLike | None = None,
        on_verdict: OnVerdict | None = None,
        checks: Sequence[Check] | None = None,
        judge: Judge | None = None,
        **kwargs: Any,
    ) -> Any:
        call = partial(self.unguarded.acompletion, model=model, messages=messages, stream=stream, **kwargs)
        guard = self._guard_for(policy, profile, on_verdict=on_verdict, checks=checks, judge=judge)
        return await aguarded(guard, Request(call.keywords, self.unguarded), call)

    def __getattr__(self, name: str) -> Any:
        if name == "unguarded":  # Not yet set, in a copy.
            raise AttributeError(name)
        return getattr(self.unguarded, name)

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self) or hasattr(type(self), name):
            super().__setattr__(name, value)
        else:
            setattr(self.unguarded, name, value)

    def _guard_for(self, policy: PolicyLike | None, profile: ProfileLike | None, **others: object) -> Guard | None:
        given = {name: value for name, value in others.items() if value is not None}
        return self._guard_settings.changed(policy, profile, **given).guard
