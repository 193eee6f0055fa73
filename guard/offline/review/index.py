"""Where each record lies in its file, in a few bytes a record. The file may still be growing."""

import math
import os
import threading
from array import array
from collections.abc import Mapping
from typing import Any, get_args

from guard.core.errors import InputError
from guard.core.verdict import Action, Edit
from guard.offline.evaluation.label_file import key_of
from guard.offline.evaluation.labels import LabelledRecord
from guard.offline.evaluation.records import Line, lines

OUTCOMES = (None, *get_args(Action), *get_args(Edit))
"""The first is of a record that has no verdict."""
_LABELS = (None, True, False)


class Index:
    """It keeps the file open, so that a log may be rotated meanwhile."""

    first_fault: str | None
    _read_to: int
    _lines: int

    def __init__(self, path: str) -> None:
        """Raises InputError."""
        try:
            self._file = open(path, "rb")  # noqa: SIM115
        except OSError as error:
            raise InputError(f"Cannot read {path!r}: {error.strerror}. Give a file of records.") from None
        if not self._file.seekable():
            raise InputError(f"{path} is not a plain file. Save the records, and name that file.")
        self._lock = threading.Lock()
        self._start_over()
        self.refresh()
        if not self.keys:
            self.close()
            raise InputError(f"{path} holds no records{f' ({self.first_fault})' if self.first_fault else ''}.")

    def close(self) -> None:
        self._file.close()

    def refresh(self) -> None:
        """Take in what has been added. A last line that is not whole yet is left for later."""
        with self._lock:
            if os.fstat(self._file.fileno()).st_size < self._read_to:
                self._start_over()
            self._file.seek(self._read_to)
            for line in lines(self._file, self._lines):
                try:
                    self._add(line.data(), self._file.tell() - len(line.content))
                except InputError as error:
                    if not line.content.endswith(b"\n") and not self._file.read(1):
                        return
                    self.skipped += 1
                    self.first_fault = self.first_fault or f"line {line.number}: {error}"
                self._read_to, self._lines = self._file.tell(), line.number

    def key(self, number: int) -> str:
        return f"{self.keys[number]:016x}"

    def own_label(self, number: int) -> bool | None:
        return _LABELS[self.own_labels[number]]

    def record(self, number: int) -> LabelledRecord:
        """Raises InputError."""
        with self._lock:
            self._file.seek(self._offsets[number])
            line = next(lines(self._file), Line(0, b""))
        if key_of(line.data()) != self.key(number):
            raise InputError("the file has been rewritten. Start `guard review` again.")
        return line.record(LabelledRecord)

    def _start_over(self) -> None:
        self.keys, self._offsets, self.confidences = array("Q"), array("Q"), array("f")
        self.prompts = array("q")
        self.outcomes, self.own_labels, self.are_claims = bytearray(), bytearray(), bytearray()
        self._read_to = self._lines = self.skipped = 0
        self.first_fault = None

    def _add(self, data: Mapping[str, Any], offset: int) -> None:
        if data.get("answer") is None or not (data.get("messages") or data.get("question") is not None):
            raise InputError("the record needs an 'answer', and a 'question' or 'messages'.")
        verdict = own if isinstance(own := data.get("verdict"), dict) else {}
        outcome, confidence = (
            verdict.get("edit") or verdict.get("would") or verdict.get("action"),
            verdict.get("confidence"),
        )
        self._offsets.append(offset)
        self.prompts.append(hash(repr(data.get("messages") or data.get("question"))))
        self.outcomes.append(OUTCOMES.index(outcome) if outcome in OUTCOMES else 0)
        self.confidences.append(confidence if isinstance(confidence, float) else math.nan)
        self.own_labels.append(_LABELS.index(LabelledRecord.label_in(data.get("correct"))))
        self.are_claims.append(verdict.get("kind", "claim") == "claim")
        self.keys.append(int(key_of(data), 16))
