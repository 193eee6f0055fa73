"""An NLI model as the judge."""

import hashlib
import threading
import time
from collections.abc import Iterator, MutableMapping, Sequence
from typing import Any

from cachetools import LRUCache

from guard._errors import ModelError, first_line
from guard._meter import Meter
from guard._torch import load_pretrained
from guard.meaning.deberta import read_only_needed_positions
from guard.meaning.judge import Entailment, Pair

_MAX_TOKENS = 512
# No token is longer than this on average, so cutting here only spares the tokenizer.
_MAX_CHARS = 8 * _MAX_TOKENS
_BATCH_TOKENS = 1024
_CACHED_PAIRS = 20_000
# A judge that failed to load is not tried again for this long, so that requests do not each wait for the hub.
_RELOAD_AFTER_S = 60


class NliJudge:
    """Loads on first use, and serves one batch at a time: a fast tokenizer cannot be shared between threads."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.cache: MutableMapping[bytes, Entailment] = LRUCache(_CACHED_PAIRS)
        self._lock = threading.Lock()
        self._loading = threading.Lock()
        self._tokenizer: Any = None
        self._model: Any = None
        self._labels: tuple[int, int | None] = (0, None)
        self._failure: tuple[float, str] | None = None

    def load(self) -> None:
        with self._loading:
            if self._model is not None:
                return
            if self._failure and time.monotonic() < self._failure[0]:
                raise ModelError(self._failure[1])
            try:
                self._tokenizer, model = load_pretrained("AutoModelForSequenceClassification", self.name, "judge")
                self._labels = self._find_labels(model.config.id2label)
            except ModelError as error:
                self._failure = (time.monotonic() + _RELOAD_AFTER_S, str(error))
                raise
            read_only_needed_positions(model)
            self._model = model

    def read(self, pairs: Sequence[Pair], meter: Meter) -> list[Entailment]:
        keys = [hashlib.blake2b(ascii(tuple(pair)).encode(), digest_size=16).digest() for pair in pairs]
        with self._lock:
            known = {key: self.cache[key] for key in keys if key in self.cache}
            missing = {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in known}
            encoded = {key: self._encode(pair) for key, pair in missing.items()}
        for batch in _batches(encoded):
            with self._lock:
                if meter.deadline.over:
                    raise ModelError("The judge ran out of time. Raise sampling.deadline_s.")
                results = dict(zip(batch, self._run([encoded[key] for key in batch]), strict=True))
                self.cache.update(results)
            known.update(results)
        return [known[key] for key in keys]

    def _find_labels(self, names: dict[int, str]) -> tuple[int, int | None]:
        index = {name.lower()[:6]: number for number, name in names.items()}
        if "entail" not in index:
            raise ModelError(
                f"{self.name!r} is not an NLI model: its labels are {', '.join(names.values())}. "
                "Set judge.nli to a model that has an entailment label."
            )
        return index["entail"], index.get("contra")

    def _encode(self, pair: Pair) -> Any:
        sides = (f"{pair.question} {side[:_MAX_CHARS]}".strip() for side in (pair.premise, pair.hypothesis))
        valid = (side.encode(errors="replace").decode() for side in sides)
        # A model's text must not be read as the judge's own separator tokens.
        return self._tokenizer(*valid, truncation=True, max_length=_MAX_TOKENS, split_special_tokens=True)

    def _run(self, encoded: list[Any]) -> list[Entailment]:
        import torch

        try:
            inputs = self._tokenizer.pad(encoded, return_tensors="pt").to(self._model.device)
            with torch.inference_mode():
                rows = self._model(**inputs).logits.float().softmax(-1).tolist()
        except (RuntimeError, ValueError, IndexError) as error:
            raise ModelError(f"The judge {self.name!r} failed: {first_line(error)}.") from error
        entails, contradicts = self._labels
        # A model with two labels cannot tell contradiction from silence; take the worse.
        return [Entailment(row[entails], 1 - row[entails] if contradicts is None else row[contradicts]) for row in rows]


def _batches(encoded: dict[bytes, Any]) -> Iterator[list[bytes]]:
    """Group pairs of like length, so that little of a batch is padding."""
    batch: list[bytes] = []
    for key in sorted(encoded, key=lambda key: len(encoded[key]["input_ids"])):
        length = len(encoded[key]["input_ids"])
        padding = sum(length - len(encoded[other]["input_ids"]) for other in batch)
        if batch and (length * (len(batch) + 1) > _BATCH_TOKENS or padding > _BATCH_TOKENS // 8):
            yield batch
            batch = []
        batch.append(key)
    if batch:
        yield batch
