"""LiteLLM's two functions for chat."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import litellm

from guard import Check, Judge, PolicyLike, ProfileLike
from guard._settings import OnVerdict, Settings
from guard_litellm._calls import aguarded, guarded
from guard_litellm._request import Request


def completion(
    *args: Any,
    policy: PolicyLike | None = None,
    profile: ProfileLike | None = None,
    on_verdict: OnVerdict | None = None,
    checks: Sequence[Check] = (),
    judge: Judge | None = None,
    **kwargs: Any,
) -> Any:
    """`litellm.completion`, with a verdict on the response or the stream. `policy="off"` skips the guard."""
    request = _request(litellm.completion, args, kwargs)
    guard = Settings(policy, profile, on_verdict, checks, judge).guard
    return guarded(guard, request, partial(litellm.completion, *args, **kwargs))


async def acompletion(
    *args: Any,
    policy: PolicyLike | None = None,
    profile: ProfileLike | None = None,
    on_verdict: OnVerdict | None = None,
    checks: Sequence[Check] = (),
    judge: Judge | None = None,
    **kwargs: Any,
) -> Any:
    """`litellm.acompletion`, with a verdict on the response or the stream. `policy="off"` skips the guard."""
    request = _request(litellm.acompletion, args, kwargs)
    guard = Settings(policy, profile, on_verdict, checks, judge).guard
    return await aguarded(guard, request, partial(litellm.acompletion, *args, **kwargs))


def _request(function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]) -> Request:
    # The two functions order their parameters differently after the first two.
    names = inspect.signature(function).parameters if len(args) > 2 else ("model", "messages")
    return Request({**dict(zip(names, args, strict=False)), **kwargs})
