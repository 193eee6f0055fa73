"""All that is drawn for one request: samples, each panelist's answers, those with blanked images, and the probe's."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Generic, TypeVar

from guard.core.meter import Meter
from guard.engine.pools import TaskPool, ThreadPool
from guard.language.prompt import Prompt
from guard.models.blank import blank_count, blank_params
from guard.models.chat import ChatModel, chat_model, source_of
from guard.models.draws import Ask, Conversation, Draw, Drawn
from guard.models.panel import connection_to, panel_params
from guard.models.params import asking
from guard.models.source import Source
from guard.policy.schema import Policy, Sampling

_Pool = TypeVar("_Pool", ThreadPool, TaskPool)


class _Sampler(Generic[_Pool]):
    _pool: Callable[[Source[Any], Sampling, Meter], _Pool]

    def __init__(self, source: Source[Any], prompt: Prompt, policy: Policy, meter: Meter) -> None:
        self._source, self._policy, self._meter = source, policy, meter
        self._pools: list[_Pool] = []
        self._own: _Pool = self._open(source)
        self._panel: list[_Pool] = [
            self._open(self._other(panelist.model, panel_params(panelist, source, prompt.messages)))
            for panelist in policy.sampling.panel
        ]
        self._blank: list[tuple[_Pool, int]] = []
        if count := blank_count(policy.wanted_signals, prompt):
            self._blank = [(self._open(replace(source, params=blank_params(source.params, prompt.messages))), count)]
        self._probes: dict[str, list[_Pool]] = {}

    def request(self, asked: Draw | Ask) -> list[tuple[_Pool, int]]:
        """Send whatever is lacking. Returns its pools, each with the count of answers that it is to have."""
        wanted: list[tuple[_Pool, int]]
        if isinstance(asked, Draw):
            wanted = [(self._own, asked.total)] + [(pool, self._policy.sampling.panel_samples) for pool in self._panel]
            wanted += self._blank
        else:
            # Each choice of one request asks the same.
            if repr(asked) not in self._probes:
                self._probes[repr(asked)] = [self._open(self._probing(turns)) for turns in asked.conversations]
            wanted = [(pool, asked.times) for pool in self._probes[repr(asked)]]
        for pool, count in wanted:
            pool.request(count)
        return wanted

    def _together(self, asked: Draw | Ask, found: list[Drawn]) -> Drawn:
        """`found` is in the order of `request`."""
        if isinstance(asked, Ask):
            return Drawn(parts=tuple(found))
        own, *others = found
        blank = others.pop() if self._blank else None
        return replace(own, parts=tuple(others), blank=blank)

    def _probing(self, conversation: Conversation) -> Source[Any]:
        if apart := self._policy.probe.apart:
            return self._other(apart.model, {"messages": conversation, **connection_to(apart, self._source)})
        return replace(self._source, params=asking(self._source.params, conversation))

    def _other(self, name: str, params: Mapping[str, Any]) -> Source[Any]:
        chat = chat_model(name)
        return source_of(chat, params, self._send(chat))

    def _open(self, source: Source[Any]) -> _Pool:
        # `use_n` speaks for the caller's own provider alone.
        sampling = self._policy.sampling
        sampling = sampling if source.key == self._source.key else sampling.model_copy(update={"use_n": False})
        self._pools.append(type(self)._pool(source, sampling, self._meter))
        return self._pools[-1]

    def _send(self, chat: ChatModel) -> Any:
        raise NotImplementedError


class ThreadSampler(_Sampler[ThreadPool]):
    _pool = ThreadPool

    def collect(self, asked: Draw | Ask) -> Drawn:
        return self._together(asked, [pool.collect(count) for pool, count in self.request(asked)])

    def _send(self, chat: ChatModel) -> Any:
        return chat.complete


class TaskSampler(_Sampler[TaskPool]):
    _pool = TaskPool

    async def collect(self, asked: Draw | Ask) -> Drawn:
        return self._together(asked, [await pool.collect(count) for pool, count in self.request(asked)])

    async def cancel(self) -> None:
        for pool in self._pools:
            await pool.cancel()

    def _send(self, chat: ChatModel) -> Any:
        return chat.acomplete
