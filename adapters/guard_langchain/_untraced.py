"""Calling a chat model where no callback, trace or agent's stream sees what it says."""

from collections.abc import AsyncGenerator, Generator, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_core.runnables.config import var_child_runnable_config

from guard_langchain._reading import metadata_of


@contextmanager
def outside_the_run() -> Iterator[None]:
    """A model that is built on other runnables would hand them the callbacks of the run that it is called in."""
    config = var_child_runnable_config.get()
    token = var_child_runnable_config.set(config and {**config, "callbacks": None})
    try:
        yield
    finally:
        var_child_runnable_config.reset(token)


def stream(
    model: BaseChatModel, messages: list[BaseMessage], keywords: Mapping[str, Any]
) -> Generator[ChatGenerationChunk, None, None]:
    if model.rate_limiter:
        model.rate_limiter.acquire()
    chunks = iter(model._stream(messages, **keywords))
    try:
        while True:
            with outside_the_run():
                chunk = next(chunks, None)
            if chunk is None:
                return
            yield _with_metadata(chunk)
    finally:
        if isinstance(chunks, Generator):
            chunks.close()


async def astream(
    model: BaseChatModel, messages: list[BaseMessage], keywords: Mapping[str, Any]
) -> AsyncGenerator[ChatGenerationChunk, None]:
    if model.rate_limiter:
        await model.rate_limiter.aacquire()
    chunks = aiter(model._astream(messages, **keywords))
    try:
        while True:
            with outside_the_run():
                chunk = await anext(chunks, None)
            if chunk is None:
                return
            yield _with_metadata(chunk)
    finally:
        if isinstance(chunks, AsyncGenerator):
            await chunks.aclose()


def _with_metadata(chunk: ChatGenerationChunk) -> ChatGenerationChunk:
    """As `BaseChatModel.stream` would have it."""
    chunk.message.response_metadata = metadata_of(chunk)
    return chunk
