"""The opt-in log of records, which `guard calibrate` reads once they have labels."""

import json
import os
from pathlib import Path

from guard import InputError
from guard.core.log import logger
from guard.wire.data import Json


class RecordLog:
    """Several copies may share one file, and it may be moved away at any time."""

    def __init__(self, path: str) -> None:
        self._path = Path(path)
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._append(b"")
        except OSError as error:
            raise InputError(f"Cannot write records to {path!r}: {error.strerror}. Name another file.") from None

    def add(self, name: str, record: Json) -> None:
        try:
            self._append(json.dumps({"id": name, **record, "correct": None}).encode() + b"\n")
        except OSError as error:
            logger().error("record_not_written", error=error.strerror)

    def _append(self, line: bytes) -> None:
        # It holds the users' prompts, so only its owner may read it.
        descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        with open(descriptor, "ab", buffering=0) as file:
            if (written := file.write(line)) < len(line):  # The disk is full. Half a line would spoil the next one.
                file.truncate(file.tell() - written)
                raise OSError(0, "No space left")
