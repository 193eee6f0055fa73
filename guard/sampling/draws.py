"""All that is drawn for one request: its own model's samples, and each panelist's answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Generic, TypeVar

from guard._meter import Meter
from guard.policy.schema import Sampling
from guard.sampling.models import ChatModel, chat_model, source_of
from guard.sampling.panel import panel_params
from guard.sampling.pools import Drawn, TaskPool, ThreadPool
from guard.sampling.source import Source

_Pool = TypeVar("_Pool", ThreadPool, TaskPool)


class _Draws(Generic[_Pool]):
    _pool: Callable[[Source[Any], Sampling, Meter], _Pool]

    def __init__(
        self, source: Source[Any], messages: Sequence[Mapping[str, Any]], sampling: Sampling, meter: Meter
    ) -> None:
        self._own: _Pool = type(self)._pool(source, sampling, meter)
        self._each = sampling.panel_samples
        self._panel: list[_Pool] = []
        for panelist in sampling.panel:
            chat, params = chat_model(panelist.model), panel_params(panelist, source, messages)
            theirs = source_of(chat, params, self._send(chat))
            # `use_n` speaks for the caller's own provider alone.
            self._panel.append(type(self)._pool(theirs, sampling.model_copy(update={"use_n": False}), meter))

    def request(self, total: int) -> None:
        self._own.request(total)
        for pool in self._panel:
            pool.request(self._each)

    def _send(self, chat: ChatModel) -> Any:
        raise NotImplementedError


class ThreadDraws(_Draws[ThreadPool]):
    _pool = ThreadPool

    def collect(self, total: int) -> Drawn:
        self.request(total)
        return replace(self._own.collect(total), panel=tuple(pool.collect(self._each) for pool in self._panel))

    def _send(self, chat: ChatModel) -> Any:
        return chat.complete


class TaskDraws(_Draws[TaskPool]):
    _pool = TaskPool

    async def collect(self, total: int) -> Drawn:
        self.request(total)
        own = await self._own.collect(total)
        return replace(own, panel=tuple([await pool.collect(self._each) for pool in self._panel]))

    async def cancel(self) -> None:
        for pool in (self._own, *self._panel):
            await pool.cancel()

    def _send(self, chat: ChatModel) -> Any:
        return chat.acomplete
