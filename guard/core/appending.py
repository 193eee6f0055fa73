"""Files of JSON lines that several processes add to, and that may be moved away at any time."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any


def append(path: str | Path, *rows: Mapping[str, Any], durably: bool = False) -> None:
    """All of them in one write, or none. With no rows, it only makes the file. Raises OSError."""
    content = b"".join(json.dumps(row).encode() + b"\n" for row in rows)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    # It may hold users' prompts, so only its owner may read it.
    descriptor = os.open(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600)
    with open(descriptor, "ab+", buffering=0) as file:
        if content and file.seekable() and file.seek(0, os.SEEK_END):
            file.seek(-1, os.SEEK_END)
            content = content if file.read(1) == b"\n" else b"\n" + content  # A writer was killed in mid-line.
        if (written := file.write(content)) < len(content):  # The disk is full. Half a line would spoil the next one.
            file.truncate(file.tell() - written)
            raise OSError(0, "No space left")
        if durably:
            os.fsync(descriptor)
