"""The file of verdicts. Its own lines say what is done, so there is no second file to fall out of step."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import FileIO
from pathlib import Path

from guard.core.errors import GuardError, InputError
from guard.offline.batch.inputs import Input

# A kill loses nothing that was written. A power cut loses this much, which is then scored again.
_SYNC_EVERY_S = 1.0


class Ledger:
    """Open it under the run's lock. It keeps one bit for each line of the input."""

    def __init__(self, path: Path, inputs: Sequence[Input]) -> None:
        self._path, self._sizes = path, {one.name: one.size for one in inputs}
        self._done = {one.name: bytearray() for one in inputs}
        self.count = 0
        self._synced = time.monotonic()
        with self._writing():
            whole = self._read() if path.exists() else 0
            self._file = FileIO(path, "a")
            self._file.truncate(whole)

    def has(self, file: str, line: int) -> bool:
        done = self._done[file]
        return line // 8 < len(done) and bool(done[line // 8] >> line % 8 & 1)

    def add(self, file: str, line: int, row: str) -> None:
        """A second verdict for one line, as a retried worker may give, is dropped."""
        if self.has(file, line):
            return
        rest = row.encode() + b"\n"
        with self._writing():
            while rest:
                rest = rest[self._file.write(rest) :]
            if time.monotonic() - self._synced >= _SYNC_EVERY_S:
                os.fsync(self._file.fileno())
                self._synced = time.monotonic()
        self._mark(file, line)

    def close(self) -> None:
        with self._writing(), self._file:
            os.fsync(self._file.fileno())

    def _read(self) -> int:
        """Gives the length of the whole lines. What follows them was torn by a kill."""
        whole = 0
        with self._path.open("rb") as file:
            for number, content in enumerate(file, 1):
                if not content.endswith(b"\n"):
                    break
                whole += len(content)
                if (place := self._place(content)) is None or self.has(*place):
                    raise InputError(
                        f"{self._path}, line {number}: {'repeats an earlier' if place else 'not a'} verdict of this "
                        "run. Delete that line, and run the same command again."
                    )
                self._mark(*place)
        return whole

    def _place(self, content: bytes) -> tuple[str, int] | None:
        try:
            row = json.loads(content)
            file, line = row["file"], row["line"]
            return (file, line) if isinstance(line, int) and 0 < line <= self._sizes[file] else None
        except (ValueError, KeyError, TypeError, RecursionError):
            return None

    def _mark(self, file: str, line: int) -> None:
        done = self._done[file]
        done.extend(bytes(max(0, line // 8 + 1 - len(done))))
        done[line // 8] |= 1 << line % 8
        self.count += 1

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise GuardError(
                f"Cannot write to {str(self._path)!r}: {error.strerror}. Mend that, and run the same command again."
            ) from None
