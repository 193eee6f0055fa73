"""LiteLLM's router, guarded."""

from functools import partial
from typing import Any

import litellm

from guard import Guard, PolicyLike, ProfileLike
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
        **kwargs: Any,
    ) -> None:
        settings = Settings(policy, profile, on_verdict)
        _ = settings.guard  # A bad policy or profile is reported now, not on the first call.
        vars(self).update(_guard_settings=settings, unguarded=litellm.Router(*args, **kwargs))

    def completion(
        self,
        model: str,
        messages: list[Any],
        *,
        policy: PolicyLike | None = None,
        profile: ProfileLike | None = None,
        on_verdict: OnVerdict | None = None,
        **kwargs: Any,
    ) -> Any:
        """The guard's arguments take the place of the router's for this call; `policy="off"` skips the guard."""
        call = partial(self.unguarded.completion, model=model, messages=messages, **kwargs)
        return guarded(self._guard_for(policy, profile, on_verdict), Request(call.keywords, self.unguarded), call)

    async def acompletion(
        self,
        model: str,
        messages: list[Any],
        stream: bool = False,
        *,
        policy: PolicyLike | None = None,
        profile: ProfileLike | None = None,
        on_verdict: OnVerdict | None = None,
        **kwargs: Any,
    ) -> Any:
        call = partial(self.unguarded.acompletion, model=model, messages=messages, stream=stream, **kwargs)
        return await aguarded(
            self._guard_for(policy, profile, on_verdict), Request(call.keywords, self.unguarded), call
        )

    def __getattr__(self, name: str) -> Any:
        if name == "unguarded":  # Not yet set, in a copy.
            raise AttributeError(name)
        return getattr(self.unguarded, name)

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self) or hasattr(type(self), name):
            super().__setattr__(name, value)
        else:
            setattr(self.unguarded, name, value)

    def _guard_for(
        self, policy: PolicyLike | None, profile: ProfileLike | None, on_verdict: OnVerdict | None
    ) -> Guard | None:
        return self._guard_settings.changed(policy, profile, on_verdict or self._guard_settings.on_verdict).guard
