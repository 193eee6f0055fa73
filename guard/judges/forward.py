"""Choosing a judge's forward pass. Ours reads transformers' internals, so it must first agree with the stock one."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import torch

from guard.core.errors import first_line
from guard.core.log import logger
from guard.judges.deberta import QuickDeberta, is_supported

INNER_LAYER = 4
"""Of the layers, this one best tells a vague request from a clear one."""
# Of unequal lengths, so that one is padded.
_PREMISES = ("Tom bought a car.", "After a long search in the towns of the north, Tom did not buy the red boat.")
_HYPOTHESES = ("Tom has a vehicle.", "The boat that Tom bought is red.")
# The relative error allowed. That of the default judges is under 1e-6 in float32, and under 0.02 in bfloat16.
_TOLERANCE, _HALF_TOLERANCE = 0.002, 0.08


class Stock:
    """The forward pass of transformers, for any model. It is called as `Quick` is."""

    def __init__(self, tokenizer: Any, model: Any) -> None:
        self._tokenizer, self._model = tokenizer, model

    def logits(self, encoded: Sequence[Any]) -> Any:
        return self._model(**self._padded(encoded)).logits

    def inner_states(self, encoded: Any) -> Any:
        """One row for each token of one text."""
        return self._model(**self._padded([encoded]), output_hidden_states=True).hidden_states[INNER_LAYER][0]

    def _padded(self, encoded: Sequence[Any]) -> Any:
        return self._tokenizer.pad(list(encoded), return_tensors="pt").to(self._model.device)


class Quick:
    def __init__(self, tokenizer: Any, model: Any) -> None:
        self._run = QuickDeberta(model)

    def logits(self, encoded: Sequence[Any]) -> Any:
        return self._run([pair["input_ids"] for pair in encoded])

    def inner_states(self, encoded: Any) -> Any:
        return self._run([encoded["input_ids"]], INNER_LAYER)


Forward: TypeAlias = Stock | Quick


def verified_forward(name: str, tokenizer: Any, model: Any) -> Forward:
    """Ours, if it supports the model and gives the stock results on a small batch."""
    stock = Stock(tokenizer, model)
    try:
        if not is_supported(model.config):
            return stock
        quick = Quick(tokenizer, model)
        encoded = [tokenizer(*pair) for pair in zip(_PREMISES, _HYPOTHESES, strict=True)]
        with torch.inference_mode():
            errors = [relative_error(quick.logits(encoded), stock.logits(encoded))]
            if model.config.num_hidden_layers > INNER_LAYER:
                errors += [relative_error(quick.inner_states(encoded[0]), stock.inner_states(encoded[0]))]
        if all(error <= (_TOLERANCE if model.dtype == torch.float32 else _HALF_TOLERANCE) for error in errors):
            return quick
        cause = "it gives other results"
    except Exception as error:
        cause = f"{type(error).__name__}: {first_line(error)}"
    advice = (
        f"The judge {name!r} runs on the slower forward pass of transformers, since ours does not work with the "
        f"installed release ({cause}). Verdicts are the same. Upgrade uncertainty-guard to get the speed back."
    )
    logger().warning("judge_fallback", advice=advice)
    return stock


def relative_error(found: Any, expected: Any) -> float:
    """|found - expected| / max(|expected|, 1), by the Euclidean norm; infinite if their shapes differ."""
    if found.shape != expected.shape:
        return float("inf")
    return float((found.float() - expected.float()).norm() / expected.float().norm().clamp(min=1))
