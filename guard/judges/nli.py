"""An NLI model as the judge. The process has one copy of each, loaded on first use."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from guard.core.meter import Meter
from guard.core.native import in_forked_child, native_call
from guard.judges.protocol import Entailment, Pair
from guard.judges.queue import BatchQueue
from guard.models.once import Once

if TYPE_CHECKING:
    from guard.judges.classifier import Classifier

_BATCH_TOKENS = 768
# The cascade's thresholds for likeness were chosen for this family's word vectors.
_SCREENING = "nli-deberta-v3"

Role: TypeAlias = Literal["samples", "adapted", "answers", "checker"]
"""An NLI model as it is; with our adapter for documents; with that for answers in other languages, if it takes one; or
a model that was made to check documents."""


class NliJudge:
    def __init__(self, name: str, role: Role = "samples") -> None:
        self.name, self.role, self.reads_documents = name, role, role in {"adapted", "checker"}
        self.queue = BatchQueue(self._run_batch)
        self.load = Once(self._loaded)

    def __call__(self, pairs: Sequence[Pair], meter: Meter) -> list[Entailment]:
        keys = [hashlib.blake2b(ascii(tuple(pair)).encode(), digest_size=16).digest() for pair in pairs]
        # Pairs of like length share a batch, so that little of it is padding.
        by_length = sorted(zip(keys, pairs, strict=True), key=lambda item: sum(map(len, item[1])))
        results = self.queue.results(dict(by_length), meter.deadline)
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
        with native_call():
            takes_one = not self.reads_documents and nli_judge(self.name).load().has_adapter("adapted")
        return nli_judge(self.name, "adapted") if takes_one else self

    def _loaded(self) -> "Classifier":
        from guard.judges.classifier import Classifier

        if self.role in {"adapted", "answers"}:
            return nli_judge(self.name).load().adapted(self.role)
        return Classifier.load(self.name, self.role == "checker")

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
