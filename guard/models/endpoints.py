"""What is remembered of each endpoint between requests: what it refuses, its rate limit, whether it samples."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from guard.core.answer import Answer
from guard.core.log import logger
from guard.models.faults import retry_after, status_of
from guard.models.source import Source

_DEFAULT_PAUSE_S = 1.0
_LONGEST_PAUSE_S = 120.0
# Rate limits are mostly counted by the minute.
_CAUTION_S = 60.0
_REFUSAL_S = 600.0
# A model that takes a temperature may refuse it when it is told to reason.
_MODES = ("reasoning_effort", "reasoning", "thinking")
# A model that samples seldom writes this much twice, unless it recites. So many different answers are no recitals.
_LONG_CHARS, _ALWAYS = 150, 3
_GREEDY = (
    "Long samples from {} are always identical, so their agreement means nothing. Check for a cache, or for greedy "
    "defaults: for vLLM, set sampling.params to {{top_k: -1, top_p: 1}}."
)


@dataclass
class Endpoint:
    _refused: dict[str, float] = field(default_factory=dict)
    _resume_at: float = 0.0
    _cautious_until: float = 0.0
    _repeated: set[int] = field(default_factory=set)
    _is_known: bool = False

    @property
    def refused(self) -> frozenset[str]:
        """Parameters to leave out. They are tried again now and then, since samples without them vary less."""
        return frozenset(name for name, until in list(self._refused.items()) if time.monotonic() < until)

    def refuses(self, names: Iterable[str]) -> None:
        self._refused.update(dict.fromkeys(names, time.monotonic() + _REFUSAL_S))

    def note(self, error: BaseException) -> None:
        """Learn from a failed call, the caller's own or a sample."""
        if status_of(error) == 429:
            asked = retry_after(error)
            pause = _DEFAULT_PAUSE_S if asked is None else min(asked, _LONGEST_PAUSE_S)
            self._resume_at = max(self._resume_at, time.monotonic() + pause)
            self._cautious_until = self._resume_at + _CAUTION_S

    def note_samples(self, samples: Sequence[Answer], model: str | None) -> None:
        """Warn once, unless it has been seen to vary."""
        texts = [sample.shown for sample in samples if not sample.cut_off or sample.ending == "cut"]
        if self._is_known or len(texts) < 2:
            return
        self._is_known = len(set(texts)) > 1
        if not self._is_known and len(texts[0]) >= _LONG_CHARS:
            self._repeated.add(hash(texts[0]))
            self._is_known = len(self._repeated) >= _ALWAYS
            if self._is_known:
                logger().warning("samples_identical", advice=_GREEDY.format(model or "this model"))

    @property
    def pause(self) -> float:
        """Seconds for which no sample may be sent."""
        return max(0.0, self._resume_at - time.monotonic())

    @property
    def recently_limited(self) -> bool:
        """The limit was hit lately, so samples wait until their caller's own call is through."""
        return time.monotonic() < self._cautious_until


@lru_cache(maxsize=1024)
def endpoint(key: str) -> Endpoint:
    return Endpoint()


def endpoint_of(source: Source[Any]) -> Endpoint:
    modes = [source.params[name] for name in _MODES if source.params.get(name)]
    return endpoint(f"{source.key} {str(modes)[:200]}" if modes else source.key)
