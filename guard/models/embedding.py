"""Short texts as unit vectors, near each other when they mean alike."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

from guard.core.native import native_call
from guard.models.loading import load_pretrained

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
_BATCH = 64
_MAX_TOKENS = 128

# A fast tokenizer cannot be shared between threads.
_lock = threading.Lock()


@cache
def _embedder() -> tuple[Any, Any]:
    return load_pretrained("AutoModel", EMBEDDER, "embedding model")


def embed(texts: Sequence[str]) -> Any:
    """A NumPy array with one row a text. Raises ModelError."""
    with native_call(), _lock:
        return _embedded(texts)


def _embedded(texts: Sequence[str]) -> Any:
    import torch

    rows, (tokenizer, model) = [], _embedder()
    with torch.inference_mode():
        for start in range(0, len(texts), _BATCH):
            batch = list(texts[start : start + _BATCH])
            inputs = tokenizer(batch, padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt")
            states = model(**inputs.to(model.device)).last_hidden_state.float()
            rows.append((states * inputs["attention_mask"].unsqueeze(-1)).sum(1))
        return torch.nn.functional.normalize(torch.cat(rows)).cpu().numpy()
