"""Short texts as unit vectors, near each other when they mean alike."""

import hashlib
import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

from cachetools import LRUCache

from guard.core.errors import ModelError
from guard.core.meter import Deadline
from guard.core.native import native_call
from guard.models.loading import load_pretrained
from guard.models.once import Once

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
_BATCH = 16
_MAX_TOKENS = 128
_CACHED_TEXTS = 5_000


class Encoder:
    def __init__(self, name: str) -> None:
        self.load = Once(lambda: load_pretrained("AutoModel", name, "embedding model"))
        self._known: LRUCache[bytes, Any] = LRUCache(_CACHED_TEXTS)
        # A fast tokenizer cannot be shared between threads. Each holds it for one batch.
        self._lock = threading.Lock()

    def __call__(self, texts: Sequence[str], deadline: Deadline | None = None) -> Any:
        """A NumPy array with one row a text. Raises ModelError."""
        import numpy as np

        keys = {text: hashlib.blake2b(ascii(text).encode(), digest_size=16).digest() for text in texts}
        with native_call(), self._lock:
            found = {text: self._known[key] for text, key in keys.items() if key in self._known}
        new = sorted(keys.keys() - found.keys(), key=lambda text: (len(text), text))
        for batch in (new[start : start + _BATCH] for start in range(0, len(new), _BATCH)):
            if deadline and deadline.over:
                raise ModelError("The embedding model ran out of time. Raise sampling.deadline_s.")
            with native_call(), self._lock:
                found.update(zip(batch, self._embedded(batch), strict=True))
                self._known.update({keys[text]: found[text] for text in batch})
        return np.array([found[text] for text in texts])

    def _embedded(self, texts: Sequence[str]) -> Any:
        import torch

        tokenizer, model = self.load()
        valid = [text[: 8 * _MAX_TOKENS].encode(errors="replace").decode() for text in texts]
        with torch.inference_mode():
            inputs = tokenizer(valid, padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt")
            states = model(**inputs.to(model.device)).last_hidden_state.float()
            return torch.nn.functional.normalize((states * inputs["attention_mask"].unsqueeze(-1)).sum(1)).cpu().numpy()


@cache
def encoder(name: str) -> Encoder:
    return Encoder(name)
