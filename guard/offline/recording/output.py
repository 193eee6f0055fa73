"""The file of records. It is only ever added to, a whole line at a time, and by one run."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from guard.core.errors import GuardError, InputError
from guard.offline.evaluation.records import Line, Record

# Every line starts so, which tells one that a kill tore from the end of somebody else's file.
_OPENING = b'{"id": '


def check_target(path: Path, questions: Path) -> None:
    if path.exists() and path.samefile(questions):
        raise InputError(f"--out is the list of questions, {questions}. Name another file.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not a plain file, so a run could not resume from it. Name a file for --out.")


def recorded(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """The whole records that are there, with their lines. Raises InputError at anything else but a torn last line."""
    try:
        with path.open("rb") as file:
            for number, content in enumerate(file, 1):
                if content.strip() and not _is_torn(content):
                    yield number, _record(path, Line(number, content))
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}. Name another --out.") from None


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The system drops the lock of a process that dies, so none is ever left to clear."""
    real = path.resolve()
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(real.with_name(f".{real.name}.lock"), blocking=False))
        except Timeout:
            raise GuardError(f"Another run is writing to {path}. Wait for it, or name another --out.") from None
        except OSError as error:
            raise _unwritable(path, error) from None
        yield


class Output:
    """Open it under the lock, once `recorded` has read the file to its end."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._file = FileIO(path, "a+")
            self._mend()
        except OSError as error:
            raise _unwritable(path, error) from None

    def add(self, record: dict[str, Any]) -> None:
        # Half of a surrogate pair becomes its JSON escape again.
        line = json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace")
        # Other programs split lines at these.
        for separator in "\x85\u2028\u2029":
            line = line.replace(separator.encode(), b"\\u%04x" % ord(separator))
        size, rest = self._file.seek(0, os.SEEK_END), line + b"\n"
        try:
            while rest:
                rest = rest[self._file.write(rest) :]
            os.fsync(self._file.fileno())
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(size)
            raise _unwritable(self._path, error) from None

    def close(self) -> None:
        self._file.close()

    def _mend(self) -> None:
        last = b"\n"
        with self._path.open("rb") as file:
            for line in file:
                last = line
        if _is_torn(last):
            self._file.truncate(self._file.seek(0, os.SEEK_END) - len(last))
        elif not last.endswith(b"\n"):
            self._file.write(b"\n")


def _is_torn(content: bytes) -> bool:
    if content.endswith(b"\n") or not _OPENING.startswith(content[: len(_OPENING)]):
        return False
    with suppress(ValueError, RecursionError):
        json.JSONDecoder().raw_decode(content.decode(errors="replace"))
        return False
    return True


def _record(path: Path, line: Line) -> dict[str, Any]:
    try:
        line.record(Record)
    except InputError:
        raise InputError(
            f"{path}, line {line.number}: not a record, so the file was left as it is. Name another --out, "
            "or mend that line."
        ) from None
    record: dict[str, Any] = json.loads(line.content)
    return record


def _unwritable(path: Path, error: OSError) -> GuardError:
    return GuardError(f"Cannot write to {str(path)!r}: {error.strerror}. Mend that, and run the same command again.")
