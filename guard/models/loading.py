"""Loading a transformers model onto the best device that the machine has."""

import os
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from guard.core.errors import ModelError, first_line
from guard.core.native import in_forked_child, native_call

_Loaded = TypeVar("_Loaded")
# transformers switches torch's global default dtype while it loads, so two loads must not overlap.
_loading = threading.Lock()
_loaded = threading.Event()
_PINNED = re.compile(r"(\w[\w.-]*(?:/[\w.-]+)?)@(\w[\w./-]*)")
_COMMIT = re.compile(r"[0-9a-f]{40}")
# By the name that each model was loaded under. The hub's cache may move on while the process keeps its copy.
_commits: dict[str, str | None] = {}


def split_revision(name: str) -> tuple[str, str | None]:
    """`id@revision` as the hub id and its commit, tag or branch. A folder has no revision, whatever its name."""
    pinned = _PINNED.fullmatch(name)
    if pinned and not (os.path.isdir(name) or os.path.isdir(pinned[1])):
        return pinned[1], pinned[2]
    return name, None


def commit_of(name: str, loaded_only: bool = False) -> str | None:
    """The hub's commit that was loaded under this name, or else that would be. It loads nothing and asks no hub.

    None for a folder, and for a model that is neither in the cache nor pinned to a commit.
    """
    if name in _commits or loaded_only:
        return _commits.get(name)
    source, revision = split_revision(name)
    return revision if revision and _COMMIT.fullmatch(revision) else _cached_commit(source, revision)


def _cached_commit(source: str, revision: str | None) -> str | None:
    if os.path.isdir(os.path.expanduser(source)):
        return None
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError, OSError):  # The first is for a name that is no hub id.
        if isinstance(path := try_to_load_from_cache(source, "config.json", revision=revision), str):
            return Path(path).parent.name
    return None


def load_pretrained(auto_class: str, name: str, role: str) -> tuple[Any, Any]:
    """The tokenizer and model for a hub id, `id@revision` or folder. The hub draws a progress bar on first download."""

    def load(transformers: Any, source: str, **where: Any) -> tuple[Any, Any, Any]:
        auto, dtype = getattr(transformers, auto_class), placement()[1]
        model, report = auto.from_pretrained(source, dtype=dtype, output_loading_info=True, **where)
        return transformers.AutoTokenizer.from_pretrained(source, **where), model, report

    tokenizer, model, report = _fetched(name, role, load)
    if report["missing_keys"]:
        raise ModelError(f"{name!r} was not trained as a {role}: it lacks some weights. Name another model.")
    _loaded.set()
    _commits[name] = _cached_commit(*split_revision(name))
    return tokenizer, model.to(placement()[0]).eval()


def takes_images(name: str) -> bool:
    def load(transformers: Any, source: str, **where: Any) -> bool:
        config = transformers.AutoConfig.from_pretrained(source, **where)
        return type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING

    return _fetched(name, "chat model", load)


def load_processor(name: str) -> Any:
    def load(transformers: Any, source: str, **where: Any) -> Any:
        return transformers.AutoProcessor.from_pretrained(source, **where)

    return _fetched(name, "image processor of", load)


def _fetched(name: str, role: str, load: Callable[..., _Loaded]) -> _Loaded:
    """From the cache if it is there, with no word to the hub; and otherwise only from a hub that answers."""
    source, revision = split_revision(str(Path(name).expanduser()) if name.startswith("~") else name)
    try:
        with suppress(Exception), _with_transformers() as transformers:
            return load(transformers, source, revision=revision, local_files_only=True)
        _require_the_hub(source, revision)
        with _with_transformers() as transformers:
            return load(transformers, source, revision=revision)
    except Exception as error:
        raise ModelError(
            f"Cannot load the {role} {name!r}: {first_line(error)}. "
            f"Check the name{', the revision' * bool(revision)} and the connection to huggingface.co, "
            "or give a folder that holds the model."
        ) from error


def _require_the_hub(source: str, revision: str | None) -> None:
    """Its client would wait for each file in turn, and try each again, for minutes in all."""
    import huggingface_hub as hub

    if not (Path(source).is_absolute() or Path(source).exists() or hub.constants.HF_HUB_OFFLINE):
        url = hub.hf_hub_url(source, "config.json", revision=revision)
        hub.get_hf_file_metadata(url, timeout=hub.constants.HF_HUB_ETAG_TIMEOUT)


@contextmanager
def _with_transformers() -> Iterator[Any]:
    with native_call(), _loading:
        # In bfloat16 on a CPU, oneDNN keeps megabytes for each shape of batch that it has seen, up to gigabytes.
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
        os.environ.setdefault("LRU_CACHE_CAPACITY", "64")
        # Its pool of threads takes no work once the interpreter exits, when a verdict in the background may be due.
        os.environ.setdefault("HF_DEACTIVATE_ASYNC_LOAD", "1")
        import transformers

        # That leaves the hub's download bar, and hides the one for reading weights that are already on disk.
        apps_hook = transformers.utils.logging.set_tqdm_hook(_without_bar)
        try:
            yield transformers
        finally:
            transformers.utils.logging.set_tqdm_hook(apps_hook)


@in_forked_child
def _use_one_thread() -> None:
    """OpenMP's workers do not survive a fork, and a child that hands them work waits for ever."""
    if _loaded.is_set():
        import torch

        torch.set_num_threads(1)


def _without_bar(factory: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    return factory(*args, **{**kwargs, "disable": True})


def placement() -> tuple[str, Any]:
    import torch

    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float32
    if torch.backends.mps.is_available():
        return "mps", torch.float32
    # Without these instructions bfloat16 is emulated, and slower than float32.
    features = torch.cpu.get_capabilities()
    return "cpu", torch.bfloat16 if features.get("avx512_bf16") or features.get("amx_bf16") else torch.float32
