"""A low-rank adapter (LoRA): a few megabytes that turn an NLI model into a judge of claims against documents."""

import copy
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file

ADAPTER = Path(__file__).with_name("documents.safetensors")
"""`python -m benchmarks.train_judge` writes it."""
BASE = "base"
"""The key of a copy of the last layer of the model that it was trained over."""


def fits(model: Any) -> bool:
    with safe_open(ADAPTER, "pt") as tensors:
        ours, theirs = tensors.get_tensor(BASE).float(), getattr(getattr(model, "classifier", None), "weight", None)
    return theirs is not None and theirs.shape == ours.shape and torch.allclose(theirs.float().cpu(), ours, atol=1e-3)


def adapted(model: Any) -> Any:
    """A copy of the model with W + up · down for each weight W that the file names, and each bias moved likewise.

    It shares all other weights with the original, which goes on judging samples.
    """
    tensors = load_file(ADAPTER)
    changed = copy.deepcopy(model, {id(weight): weight for weight in model.parameters()})
    for name in sorted({key.rpartition(".")[0] for key in tensors if key != BASE}):
        layer = changed.get_submodule(name)
        up, down, shift = (tensors[f"{name}.{part}"].float() for part in ("up", "down", "shift"))
        for part, change in (("weight", up @ down), ("bias", shift)):
            old = getattr(layer, part)
            setattr(layer, part, torch.nn.Parameter((old.float() + change.to(old.device)).to(old.dtype), False))
    return changed
