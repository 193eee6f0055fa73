"""Guarded streams. Each owns its assessment, and ends it however the stream ends."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterable, Generator, Iterable
from contextlib import aclosing, closing, suppress
from typing import Any

from litellm import CustomStreamWrapper

from guard.core.threads import in_thread
from guard.engine.gate import AsyncStreamGate, StreamGate
from guard_litellm._assessor import Assessor, AsyncAssessor
from guard_litellm._chunks import Chunk, ChunkFormat


def relayed(chunks: Iterable[Any], assessor: Assessor) -> Generator[Any, None, None]:
    def followed() -> Generator[Chunk, None, None]:
        for chunk in chunks:
            assessor.begin_for(chunk)
            yield Chunk.of(chunk)

    with closing(StreamGate(ChunkFormat(), assessor).relay(followed())) as played:
        for chunk in played:
            yield chunk.native


async def arelayed(chunks: AsyncIterable[Any], assessor: AsyncAssessor) -> AsyncGenerator[Any, None]:
    async def followed() -> AsyncGenerator[Chunk, None]:
        async for chunk in chunks:
            await assessor.begin_for(chunk)
            yield Chunk.of(chunk)

    async with aclosing(AsyncStreamGate(ChunkFormat(), assessor).relay(followed())) as played:
        async for chunk in played:
            yield chunk.native


class _Stream(CustomStreamWrapper):  # type: ignore[misc]
    """LiteLLM's own type, which frameworks test for. Its state is the served stream's, apart from a held one's text."""

    def __init__(self, served: Any, holds: bool) -> None:
        self._served, self._holds = served, holds
        self._left = False
        if holds:  # Apps build the whole response from these, and the served stream's have the withheld text.
            self.chunks: list[Any] = []
            self.response_uptil_now = ""

    def _given(self, chunk: Any) -> Any:
        if self._holds:
            self.chunks.append(chunk)
            self.response_uptil_now += "".join(choice.delta.content or "" for choice in chunk.choices[:1])
        return chunk

    def __getattr__(self, name: str) -> Any:
        if name == "_served":  # Not yet set, in a copy.
            raise AttributeError(name)
        return getattr(self._served, name)


class GuardedStream(_Stream):
    def __init__(self, served: Any, assessor: Assessor) -> None:
        super().__init__(served, assessor.holds)
        self._assessor = assessor
        self._relayed = relayed(served, assessor)

    def __next__(self) -> Any:
        chunk = None if self._left else next(self._relayed, None)
        # Another thread may have closed the stream meanwhile, and so cancelled the evidence for this chunk.
        if chunk is None or self._left:
            raise StopIteration
        return self._given(chunk)

    async def __anext__(self) -> Any:
        """LiteLLM lets the stream of a blocking call be awaited too."""
        chunk = await in_thread(next, self, None)
        if chunk is None:
            raise StopAsyncIteration
        return chunk

    def close(self) -> None:
        self._left = True
        self._assessor.close()
        with suppress(ValueError):  # Another thread is reading.
            self._relayed.close()
        if close := getattr(self._served, "close", None):  # Earlier releases have only `aclose`.
            close()

    async def aclose(self) -> None:
        self.close()


class AsyncGuardedStream(_Stream):
    def __init__(self, served: Any, assessor: AsyncAssessor) -> None:
        super().__init__(served, assessor.holds)
        self._assessor = assessor
        self._relayed = arelayed(served, assessor)
        self._loop = asyncio.get_running_loop()

    def __next__(self) -> Any:
        raise TypeError("The stream of acompletion must be read with `async for`.")

    async def __anext__(self) -> Any:
        try:
            chunk = None if self._left else await anext(self._relayed, None)
        except asyncio.CancelledError:
            await self.aclose()
            raise
        if chunk is None or self._left:
            raise StopAsyncIteration
        return self._given(chunk)

    def close(self) -> None:
        self._left = True
        if not self._loop.is_closed():
            self._closing = asyncio.run_coroutine_threadsafe(self.aclose(), self._loop)

    async def aclose(self) -> None:
        self._left = True
        try:
            await self._assessor.aclose()
            with suppress(RuntimeError):  # Another task is reading.
                await self._relayed.aclose()
        finally:
            await self._served.aclose()
