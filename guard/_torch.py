"""Loading a transformers model onto the best device that the machine has."""

import os
import threading
from pathlib import Path
from typing import Any

from guard._errors import ModelError, first_line

# transformers switches torch's global default dtype while it loads, so two loads must not overlap.
_loading = threading.Lock()


def load_pretrained(auto_class: str, name: str, role: str) -> tuple[Any, Any]:
    """The tokenizer and model for a hub id or folder. The hub draws a progress bar on first download."""
    source = str(Path(name).expanduser()) if name.startswith("~") else name
    with _loading:
        # In bfloat16 on a CPU, oneDNN keeps megabytes for each shape of batch that it has seen, up to gigabytes.
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
        os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
        import torch
        import transformers

        device, dtype = _placement(torch)
        # That leaves the hub's download bar, and hides the one for reading weights that are already on disk.
        apps_hook = transformers.utils.logging.set_tqdm_hook(_without_bar)
        try:
            model, report = getattr(transformers, auto_class).from_pretrained(
                source, dtype=dtype, output_loading_info=True
            )
            tokenizer = transformers.AutoTokenizer.from_pretrained(source)
        except Exception as error:
            raise ModelError(
                f"Cannot load the {role} {name!r}: {first_line(error)}. "
                "Check the name and the connection to huggingface.co, or give a folder that holds the model."
            ) from error
        finally:
            transformers.utils.logging.set_tqdm_hook(apps_hook)
        if report["missing_keys"]:
            raise ModelError(f"{name!r} was not trained as a {role}: it lacks some weights. Name another model.")
        return tokenizer, model.to(device).eval()


def _without_bar(factory: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    return factory(*args, **{**kwargs, "disable": True})


def _placement(torch: Any) -> tuple[str, Any]:
    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    # Without these instructions bfloat16 is emulated, and slower than float32.
    features = torch.cpu.get_capabilities()
    return "cpu", torch.bfloat16 if features.get("avx512_bf16") or features.get("amx_bf16") else torch.float32
