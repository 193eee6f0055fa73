"""An NLI model as the judge. The process has one copy of each, loaded on first use."""

import hashlib
import threading
import time
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from guard.core.errors import ModelError
from guard.core.meter import Meter
from guard.core.native import in_forked_child, native_call
from guard.judges.protocol import Entailment, Pair
from guard.judges.queue import BatchQueue

if TYPE_CHECKING:
    from guard.judges.classifier import Classifier

_BATCH_TOKENS = 768
# A judge that failed to load is not tried again for this long, so that requests do not each wait for the hub.
_RELOAD_AFTER_S = 60
# The cascade's thresholds for likeness were chosen for this family's word vectors.
_SCREENING = "nli-deberta-v3"

Role: TypeAlias = Literal["samples", "adapted", "checker"]
"""An NLI model as it is; the same with our adapter for documents; or a model that was made to check documents."""


class NliJudge:
    def __init__(self, name: str, role: Role = "samples") -> None:
        self.name, self.role, self.reads_documents = name, role, role != "samples"
        self.queue = BatchQueue(self._run_batch)
        self._loading = threading.Lock()
        self._classifier: Classifier | None = None
        self._failure: tuple[float, str] | None = None

    def __call__(self, pairs: Sequence[Pair], meter: Meter) -> list[Entailment]:
        keys = [hashlib.blake2b(ascii(tuple(pair)).encode(), digest_size=16).digest() for pair in pairs]
        results = self.queue.results(dict(zip(keys, pairs, strict=True)), meter.deadline)
        return [results[key] for key in keys]

    def likeness(self, first: str, second: str) -> float:
        if _SCREENING not in self.name:
            return 1.0
        with native_call():
            return self.load().likeness(first, second)

    def inner_states(self, text: str) -> list[float] | None:
        if _SCREENING not in self.name:
            return None
        with native_call():
            return self.load().inner_states(text)

    def for_documents(self) -> "NliJudge":
        """The adapter is tied to the weights that it was trained over, by whatever name or folder they came."""
        with native_call():
            return nli_judge(self.name, "adapted") if self.role == "samples" and self.load().takes_adapter else self

    def load(self) -> "Classifier":
        with native_call(), self._loading:
            if self._classifier is None:
                from guard.judges.classifier import Classifier

                if self._failure and time.monotonic() < self._failure[0]:
                    raise ModelError(self._failure[1])
                try:
                    base = nli_judge(self.name).load() if self.role == "adapted" else None
                    self._classifier = base.adapted() if base else Classifier.load(self.name, self.role == "checker")
                except ModelError as error:
                    self._failure = (time.monotonic() + _RELOAD_AFTER_S, str(error))
                    raise
            return self._classifier

    def __reduce__(self) -> Any:
        return nli_judge, (self.name, self.role)

    def _run_batch(self, waiting: Iterator[tuple[bytes, Pair]]) -> dict[bytes, Entailment]:
        batch: dict[bytes, Any] = {}
        longest = 0
        with native_call():
            classifier = self.load()
            for key, pair in waiting:
                encoded = classifier.encode(pair)
                longest = max(longest, len(encoded["input_ids"]))
                if batch and longest * (len(batch) + 1) > _BATCH_TOKENS:
                    break
                batch[key] = encoded
            return dict(zip(batch, classifier.run(list(batch.values())), strict=True)) if batch else {}

    def forget_requests(self) -> None:
        """In a forked child, where the threads that were waiting or running do not exist."""
        self.queue = BatchQueue(self._run_batch)


_judges: dict[tuple[str, Role], NliJudge] = {}


def nli_judge(name: str, role: Role = "samples") -> NliJudge:
    return _judges.setdefault((name, role), NliJudge(name, role))


@in_forked_child
def _forget_requests() -> None:
    for judge in _judges.values():
        judge.forget_requests()
