"""Keeping the verdict on the message that a `.stream()` helper builds.

The SDK builds it on the first event, which may have gone out before the verdict, and offers no hook.
"""

from collections.abc import AsyncIterator, Iterator
from functools import cache, wraps
from typing import Any

from guard.sdk.parsed import carry
from guard.wire.data import FIELD


def keep_verdicts(messages: Any) -> None:
    stream = messages.stream

    @wraps(stream)
    def keeping(*args: Any, **kwargs: Any) -> Any:
        manager = stream(*args, **kwargs)
        # A tracing library may have wrapped it in an object of its own, which is left as it is.
        if type(manager).__module__.startswith("anthropic."):
            manager.__class__ = _keeping(type(manager))  # type: ignore[arg-type]
        return manager

    messages.stream = keeping


@cache
def _keeping(manager: Any) -> type:
    def enter(self: Any) -> Any:
        stream = manager.__enter__(self)
        stream._iterator = _events(stream, stream._iterator)
        return stream

    async def aenter(self: Any) -> Any:
        stream = await manager.__aenter__(self)
        stream._iterator = _aevents(stream, stream._iterator)
        return stream

    entering = {"__enter__": enter} if hasattr(manager, "__enter__") else {"__aenter__": aenter}
    return type(manager.__name__, (manager,), entering)


def _events(stream: Any, events: Iterator[Any]) -> Iterator[Any]:
    for event in events:
        yield _noted(stream, event)


async def _aevents(stream: Any, events: AsyncIterator[Any]) -> AsyncIterator[Any]:
    async for event in events:
        yield _noted(stream, event)


def _noted(stream: Any, event: Any) -> Any:
    if hasattr(event, FIELD):
        carry(event, stream.current_message_snapshot)
    return event
