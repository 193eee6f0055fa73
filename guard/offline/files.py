"""Writing a result so that a reader, or a crash, sees the old file or the new one and never a part."""

import os
import tempfile
from pathlib import Path

from guard.core.errors import InputError


def check_writable(path: Path, *inputs: str | None) -> None:
    """To be called before the work, so that none is wasted."""
    if any(name and os.path.realpath(name) == os.path.realpath(path) for name in inputs):
        raise InputError(f"{path} is also an input, and would be overwritten. Name another file.")
    if path.is_dir() or (path.exists() and not path.is_file()):
        raise InputError(f"{path} is not a plain file. Name the file to write.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"Cannot write {path}: {folder} is not a folder that you may write to.")


def write_atomically(path: Path, text: str) -> None:
    target = Path(os.path.realpath(path))
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".guard-") as folder:
            draft = Path(folder, target.name)
            with draft.open("w", encoding="utf-8", errors="replace") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. What was there is unchanged.") from None
