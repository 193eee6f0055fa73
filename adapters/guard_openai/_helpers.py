"""The SDK's `.stream()` helpers, made to keep the verdict.

They build their final results from dumps, and a chat's from its first chunk alone. The SDK names the classes that do
so outright and offers no hook, so their instances are moved to these subclasses.
"""

from functools import wraps
from typing import Any

from openai.lib.streaming import chat, responses

from guard.sdk.parsed import carry
from guard.wire.data import FIELD


def keep_verdicts(resource: Any) -> None:
    stream = resource.stream

    @wraps(stream)
    def keeping(*args: Any, **kwargs: Any) -> Any:
        return _moved(stream(*args, **kwargs))

    resource.stream = keeping


class _ChatState(chat.ChatCompletionStreamState[Any]):
    _judged: object = None

    def handle_chunk(self, chunk: Any) -> Any:
        if hasattr(chunk, FIELD):
            self._judged = chunk
        return super().handle_chunk(chunk)

    def get_final_completion(self) -> Any:
        return carry(self._judged, super().get_final_completion())


class _ResponseState(responses.ResponseStreamState[Any]):
    def handle_event(self, event: Any) -> Any:
        events = super().handle_event(event)
        for built in events:
            carry(event, built)
            carry(event, getattr(built, "response", None))
        return events


class _ChatManager(chat.ChatCompletionStreamManager[Any]):
    def __enter__(self) -> Any:
        return _with_moved_state(super().__enter__())


class _AsyncChatManager(chat.AsyncChatCompletionStreamManager[Any]):
    async def __aenter__(self) -> Any:
        return _with_moved_state(await super().__aenter__())


class _ResponseManager(responses.ResponseStreamManager[Any]):
    def __enter__(self) -> Any:
        return _with_moved_state(super().__enter__())


class _AsyncResponseManager(responses.AsyncResponseStreamManager[Any]):
    async def __aenter__(self) -> Any:
        return _with_moved_state(await super().__aenter__())


_SUBCLASSES = {
    subclass.__base__: subclass
    for subclass in (
        _ChatState,
        _ResponseState,
        _ChatManager,
        _AsyncChatManager,
        _ResponseManager,
        _AsyncResponseManager,
    )
}


def _moved(instance: Any) -> Any:
    # A tracing library may have wrapped it in an object of its own, which is left as it is.
    if subclass := _SUBCLASSES.get(type(instance)):
        instance.__class__ = subclass
    return instance


def _with_moved_state(stream: Any) -> Any:
    _moved(stream._state)
    return stream
