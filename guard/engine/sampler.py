"""All that is drawn for one request: samples, the panel's answers, repairs, and the guard's own questions."""

import asyncio
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, Generic, TypeVar

from guard.core.meter import Meter
from guard.engine.pools import TaskPool, ThreadPool
from guard.language.prompt import Prompt
from guard.models.blank import blank_count, blank_params
from guard.models.chat import ChatModel, chat_model, source_of
from guard.models.draws import Again, Ask, Draw, Drawn, Peek, Wanted
from guard.models.panel import panel_params
from guard.models.params import continued
from guard.models.questions import source_for
from guard.models.source import Source
from guard.policy.schema import Panelist, Policy, Sampling

_Pool = TypeVar("_Pool", ThreadPool, TaskPool)
_KEPT_FOR_LATER = 0.4
_LOOK_EVERY_S = 0.02


class _Sampler(Generic[_Pool]):
    _pool: Callable[[Source[Any], Sampling, Meter], _Pool]

    def __init__(self, source: Source[Any], prompt: Prompt, policy: Policy, meter: Meter) -> None:
        self._source, self._policy, self._meter = source, policy, meter
        self._pools: list[_Pool] = []
        self._own: _Pool = self._open(source)
        self._own.keeps_drafts = policy.stream == "sentences" and policy.mode == "enforce"
        self._panel: list[_Pool] = [
            self._open(self._other(panelist.model, panel_params(panelist, source, prompt.messages)))
            for panelist in policy.sampling.panel
        ]
        self._blank: list[tuple[_Pool, int]] = []
        if count := blank_count(policy.wanted_signals, prompt):
            self._blank = [(self._open(replace(source, params=blank_params(source.params, prompt.messages))), count)]
        self._messages = prompt.messages
        self._kept: dict[str, list[_Pool]] = {}

    def request(self, asked: Wanted) -> list[tuple[_Pool, int]]:
        """Send whatever is lacking. Returns its pools, each with the count of answers that it is to have."""
        wanted: list[tuple[_Pool, int]]
        if isinstance(asked, Draw):
            own = self._pools_for(asked.model)[0] if asked.model else self._own
            wanted = [(own, asked.total)] + [(pool, self._policy.sampling.panel_samples) for pool in self._panel]
            wanted += self._blank
        else:
            wanted = [(pool, asked.times if isinstance(asked, Ask) else 1) for pool in self._pools_for(asked)]
        for pool, count in wanted:
            pool.request(count)
        return wanted

    def _waits(self, peek: Peek) -> Iterator[float]:
        """Pauses, until there is more to see. The deadline's clock has not started, so the time is kept here."""
        self._own.request(peek.total)
        give_up = time.monotonic() + self._meter.sampling_deadline.remaining()
        while not (self._own.has_news(peek.after) or self._meter.deadline.over or time.monotonic() > give_up):
            yield _LOOK_EVERY_S

    def _spare(self, asked: Wanted) -> float:
        """The seconds that a slow sample must leave for a verifier or a repair. A repair's own samples leave none."""
        policy = self._policy
        follows = policy.verifier is not None or any(rule.repair for rule in policy.rules)
        return (
            _KEPT_FOR_LATER * policy.sampling.deadline_s
            if follows and isinstance(asked, Draw) and not asked.model
            else 0.0
        )

    def _together(self, asked: Wanted, found: list[Drawn]) -> Drawn:
        """`found` is in the order of `request`."""
        if isinstance(asked, Ask):
            return Drawn(parts=tuple(found))
        own, *others = found
        blank = others.pop() if self._blank and others else None
        return replace(own, parts=tuple(others), blank=blank)

    def _pools_for(self, asked: Ask | Again | Panelist) -> list[_Pool]:
        """Kept, since each choice of one request may ask the same."""
        if repr(asked) not in self._kept:
            self._kept[repr(asked)] = [self._open(source, self._temperature(asked)) for source in self._sources(asked)]
        return self._kept[repr(asked)]

    def _sources(self, asked: Ask | Again | Panelist) -> list[Source[Any]]:
        own = self._source
        if isinstance(asked, Ask):
            return [source_for(asked, turns, own, self._send) for turns in asked.conversations]
        if isinstance(asked, Panelist):
            return [self._other(asked.model, panel_params(asked, own, self._messages))]
        if asked.model:
            return self._sources(asked.model)
        return [replace(own, params=continued(own.params, self._messages, asked.turns))]

    def _temperature(self, asked: Ask | Again | Panelist) -> float | None:
        """An answer that may be served is drawn as the caller's was."""
        if isinstance(asked, Again):
            return self._source.params.get("temperature")
        return asked.temperature if isinstance(asked, Ask) else None

    def _other(self, name: str, params: Mapping[str, Any]) -> Source[Any]:
        chat = chat_model(name)
        return source_of(chat, params, self._send(chat))

    def _open(self, source: Source[Any], temperature: float | None = None) -> _Pool:
        # `use_n` and `params` speak for the caller's own provider alone.
        sampling = self._policy.sampling
        sampling = (
            sampling if source.key == self._source.key else sampling.model_copy(update={"use_n": False, "params": {}})
        )
        sampling = sampling if temperature is None else sampling.model_copy(update={"temperature": temperature})
        self._pools.append(type(self)._pool(source, sampling, self._meter))
        return self._pools[-1]

    def _send(self, chat: ChatModel) -> Any:
        raise NotImplementedError


class ThreadSampler(_Sampler[ThreadPool]):
    _pool = ThreadPool

    def collect(self, asked: Wanted) -> Drawn:
        return self._together(asked, [pool.collect(count, self._spare(asked)) for pool, count in self.request(asked)])

    def peek(self, peek: Peek) -> Drawn:
        for pause in self._waits(peek):
            time.sleep(pause)
        return self._own.so_far()

    def _send(self, chat: ChatModel) -> Any:
        return chat.complete


def answered_apart(ask: Ask, sampling: Sampling, meter: Meter) -> Drawn:
    """By the model that `ask` names, where there is no caller's model and no deadline but a sample's."""
    sampling = sampling.model_copy(update={"temperature": ask.temperature or 0.0, "use_n": False, "params": {}})
    sources = (source_for(ask, turns, None, lambda chat: chat.complete) for turns in ask.conversations)
    patient = (replace(source, params={**source.params, "timeout": sampling.deadline_s}) for source in sources)
    return Drawn(parts=tuple(ThreadPool(source, sampling, meter).collect(ask.times) for source in patient))


class TaskSampler(_Sampler[TaskPool]):
    _pool = TaskPool

    async def collect(self, asked: Wanted) -> Drawn:
        return self._together(
            asked, [await pool.collect(count, self._spare(asked)) for pool, count in self.request(asked)]
        )

    async def peek(self, peek: Peek) -> Drawn:
        for pause in self._waits(peek):
            await asyncio.sleep(pause)
        return self._own.so_far()

    async def cancel(self) -> None:
        for pool in self._pools:
            await pool.cancel()

    def _send(self, chat: ChatModel) -> Any:
        return chat.acomplete
