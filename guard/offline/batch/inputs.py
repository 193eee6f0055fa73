"""The files that a run reads."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from guard.core.errors import InputError
from guard.offline.evaluation.records import Line, lines


@dataclass(frozen=True)
class Input:
    path: Path
    name: str
    """Its place in the folder that was given, or else its own name."""
    size: int
    sha256: str

    def lines(self) -> Iterator[Line]:
        """Raises InputError if the file is no longer what was hashed, since the run would mix two versions."""
        with _reading(self.path), self.path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != self.sha256:
                raise self._changed()
            written = os.fstat(file.fileno()).st_mtime_ns
            file.seek(0)
            for line in lines(file):
                now = os.fstat(file.fileno())
                if (now.st_size, now.st_mtime_ns) != (self.size, written):
                    raise self._changed()
                yield line

    def _changed(self) -> InputError:
        return InputError(f"{self.path} changed while it was being scored. Score a copy that nothing writes to.")


def inputs_in(source: Path, out: Path) -> list[Input]:
    """The file, or each .jsonl file at any depth in the folder, except hidden ones and `out`."""
    with _reading(source):
        if source.is_dir():
            found = {path.relative_to(source).as_posix(): path for path in _within(source)}
            found = {name: path for name, path in found.items() if path.resolve() != out.resolve()}
            if not found:
                raise InputError(f"{source} holds no .jsonl file. Give a file of records, or a folder of them.")
        else:
            source.stat()
            found = {source.name: source}
    return [_hashed(found[name], name) for name in sorted(found)]


def _within(source: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    for folder, folders, names in os.walk(source, onerror=fail):
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(folder, name) for name in names if name.endswith(".jsonl") and not name.startswith("."))


def _hashed(path: Path, name: str) -> Input:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a plain file, so a run could not resume. Save the records to a file.")
    with _reading(path), path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
        return Input(path, name, file.tell(), digest)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        name = str(error.filename or path)
        raise InputError(f"Cannot read {name!r}: {error.strerror}. Give a file of records, or a folder.") from None
