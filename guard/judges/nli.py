"""An NLI model as the judge: loading it, remembering its results, and sharing it between requests."""

import hashlib
import threading
import time
from collections import deque
from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from cachetools import LRUCache

from guard.core.errors import ModelError
from guard.core.meter import Deadline, Meter
from guard.judges.protocol import Entailment, Pair

if TYPE_CHECKING:
    from guard.judges.classifier import Classifier

_BATCH_TOKENS = 768
_CACHED_PAIRS = 20_000
# A judge that failed to load is not tried again for this long, so that requests do not each wait for the hub.
_RELOAD_AFTER_S = 60
# The screen's threshold was chosen for this family's word vectors.
_SCREENING = "nli-deberta-v3"


@dataclass(eq=False)
class _Wish:
    """One request's pairs."""

    waiting: dict[bytes, Pair]
    deadline: Deadline
    results: dict[bytes, Entailment] = field(default_factory=dict)
    error: ModelError | None = None


class NliJudge:
    """Loads on first use. Whichever thread has the model fills a batch with the pairs of every waiting request."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.cache: MutableMapping[bytes, Entailment] = LRUCache(_CACHED_PAIRS)
        self._wishes: deque[_Wish] = deque()
        self._changed = threading.Condition()
        self._running = False
        self._loading = threading.Lock()
        self._tokenizing = threading.Lock()
        self._classifier: Classifier | None = None
        self._failure: tuple[float, str] | None = None

    def load(self) -> None:
        self._loaded()

    def likeness(self, first: str, second: str) -> float:
        if _SCREENING not in self.name:
            return 1.0
        with self._tokenizing:
            return self._loaded().likeness(first, second)

    def read(self, pairs: Sequence[Pair], meter: Meter) -> list[Entailment]:
        keys = [hashlib.blake2b(ascii(tuple(pair)).encode(), digest_size=16).digest() for pair in pairs]
        with self._changed:
            known = {key: self.cache[key] for key in keys if key in self.cache}
            wish = _Wish({key: pair for key, pair in zip(keys, pairs, strict=True) if key not in known}, meter.deadline)
            self._wishes.append(wish)
        try:
            while self._take_turn(wish):
                self._run_batch()
        finally:
            with self._changed:
                self._wishes.remove(wish)
        return [known.get(key) or wish.results[key] for key in keys]

    def _take_turn(self, wish: _Wish) -> bool:
        """Wait until the wish is met, which gives False, or until this thread has the model."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._running and wish.waiting), wish.deadline.remaining())
            if wish.error:
                raise wish.error
            if wish.waiting and (self._running or wish.deadline.over):
                raise ModelError("The judge ran out of time. Raise sampling.deadline_s.")
            self._running |= bool(wish.waiting)
            return bool(wish.waiting)

    def _run_batch(self) -> None:
        batch: dict[bytes, Any] = {}
        results, failure = {}, None
        try:
            batch = self._next_batch()
            results = dict(zip(batch, self._loaded().run(list(batch.values())), strict=True)) if batch else {}
        except ModelError as error:
            failure = error
        finally:
            with self._changed:
                self.cache.update(results)
                for wish in self._wishes:
                    if failure and not (batch and wish.waiting.keys().isdisjoint(batch)):
                        wish.error, wish.waiting = failure, {}
                    for key in wish.waiting.keys() & results.keys():
                        wish.results[key] = results[key]
                        del wish.waiting[key]
                self._running = False
                self._changed.notify_all()

    def _next_batch(self) -> dict[bytes, Any]:
        """The requests with the fewest pairs left go first, so that one long answer holds no short one up."""
        with self._changed:
            wishes = sorted((wish for wish in self._wishes if not wish.deadline.over), key=lambda w: len(w.waiting))
        batch: dict[bytes, Any] = {}
        longest = 0
        for key, pair in (item for wish in wishes for item in wish.waiting.items()):
            with self._tokenizing:
                encoded = self._loaded().encode(pair)
            longest = max(longest, len(encoded["input_ids"]))
            if batch and longest * (len(batch) + 1) > _BATCH_TOKENS:
                break
            batch[key] = encoded
        return batch

    def _loaded(self) -> "Classifier":
        with self._loading:
            if self._classifier is None:
                from guard.judges.classifier import Classifier

                if self._failure and time.monotonic() < self._failure[0]:
                    raise ModelError(self._failure[1])
                try:
                    self._classifier = Classifier(self.name)
                except ModelError as error:
                    self._failure = (time.monotonic() + _RELOAD_AFTER_S, str(error))
                    raise
            return self._classifier
