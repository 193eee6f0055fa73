"""LiteLLM's router, guarded."""

from functools import partial
from typing import Any

import litellm

from guard import Guard, PolicyLike
from guard_litellm._calls import aguarded, guarded
from guard_litellm._request import Request
from guard_openai._settings import OFF, OnVerdict, build_guard


class Router:
    """Takes `litellm.Router`'s arguments, and guards `completion` and `acompletion`.

    LiteLLM does not allow subclasses of its router, so this holds one, `unguarded`, and has all its other attributes.
    """

    unguarded: Any
    _guard: Guard | None
    _on_verdict: OnVerdict | None

    def __init__(
        self, *args: Any, policy: PolicyLike | None = None, on_verdict: OnVerdict | None = None, **kwargs: Any
    ) -> None:
        guard = build_guard(policy, on_verdict)
        vars(self).update(_guard=guard, _on_verdict=on_verdict, unguarded=litellm.Router(*args, **kwargs))

    def completion(
        self,
        model: str,
        messages: list[Any],
        *,
        policy: PolicyLike | None = None,
        on_verdict: OnVerdict | None = None,
        **kwargs: Any,
    ) -> Any:
        """`policy` and `on_verdict` take the place of the router's for this call; `policy="off"` skips the guard."""
        call = partial(self.unguarded.completion, model=model, messages=messages, **kwargs)
        return guarded(self._guard_for(policy, on_verdict), Request(call.keywords, self.unguarded), call)

    async def acompletion(
        self,
        model: str,
        messages: list[Any],
        stream: bool = False,
        *,
        policy: PolicyLike | None = None,
        on_verdict: OnVerdict | None = None,
        **kwargs: Any,
    ) -> Any:
        call = partial(self.unguarded.acompletion, model=model, messages=messages, stream=stream, **kwargs)
        return await aguarded(self._guard_for(policy, on_verdict), Request(call.keywords, self.unguarded), call)

    def __getattr__(self, name: str) -> Any:
        if name == "unguarded":  # Not yet set, in a copy.
            raise AttributeError(name)
        return getattr(self.unguarded, name)

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self) or hasattr(type(self), name):
            super().__setattr__(name, value)
        else:
            setattr(self.unguarded, name, value)

    def _guard_for(self, policy: PolicyLike | None, on_verdict: OnVerdict | None) -> Guard | None:
        if policy is None and on_verdict is None:
            return self._guard
        own = self._guard.policy if self._guard else OFF
        return build_guard(own if policy is None else policy, on_verdict or self._on_verdict)
