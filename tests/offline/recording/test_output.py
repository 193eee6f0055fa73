import errno
import os

import pytest

from guard.core.errors import GuardError
from guard.offline.recording.output import Output, recorded

RECORD = {"id": 1, "question": "Zoë\u2028\ud83d?", "answer": "Yes"}


def add(path):
    output = Output(path)
    try:
        output.add(RECORD)
    finally:
        output.close()


def test_a_file_cut_at_any_byte_is_mended(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    path = tmp_path / "out.jsonl"
    add(path)
    line = path.read_bytes()
    assert len(path.read_text(encoding="utf-8").splitlines()) == 1
    for size in range(len(line)):
        path.write_bytes(line + line[:size])
        kept = [record for _, record in recorded(path)]
        assert kept == [RECORD] * (2 if size == len(line) - 1 else 1)
        add(path)
        assert path.read_bytes() == line * (len(kept) + 1)


def test_a_full_disk_leaves_only_whole_lines(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "out.jsonl"
    add(path)
    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GuardError, match="No space left"):
        add(path)
    assert path.read_bytes() == before
