"""Low-rank adapters (LoRA): a few megabytes each, which fit a default NLI model to one job."""

import copy
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file

ADAPTERS = {
    ("nli", "adapted"): Path(__file__).with_name("documents.safetensors"),
    ("multilingual", "adapted"): Path(__file__).with_name("documents-multilingual.safetensors"),
    ("multilingual", "answers"): Path(__file__).with_name("answers-multilingual.safetensors"),
}
"""By the policy's key for the model that each was trained over, and its role. `make judge` writes them."""
BASE = "base"
"""The key of a copy of the last layer of the model that it was trained over."""


def default_model(model: Any) -> str | None:
    """The policy's key for the default that has these very weights, by whatever name or folder they came."""
    theirs = getattr(getattr(model, "classifier", None), "weight", None)
    for (key, _), path in ADAPTERS.items():
        with safe_open(path, "pt") as tensors:
            ours = tensors.get_tensor(BASE).float()
        if theirs is not None and theirs.shape == ours.shape and torch.allclose(theirs.float().cpu(), ours, atol=1e-3):
            return key
    return None


def adapted(model: Any, path: Path) -> Any:
    """A copy of the model with W + up · down for each weight W that the file names, and each bias moved likewise.

    It shares all other weights with the original.
    """
    tensors = load_file(path)
    changed = copy.deepcopy(model, {id(weight): weight for weight in model.parameters()})
    for name in sorted({own.rpartition(".")[0] for own in tensors if own != BASE}):
        layer = changed.get_submodule(name)
        up, down, shift = (tensors[f"{name}.{part}"].float() for part in ("up", "down", "shift"))
        for part, change in (("weight", up @ down), ("bias", shift)):
            old = getattr(layer, part)
            setattr(layer, part, torch.nn.Parameter((old.float() + change.to(old.device)).to(old.dtype), False))
    return changed
