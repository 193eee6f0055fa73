"""The labels that `guard review` keeps beside a file of records, which it never writes to."""

import hashlib
import json
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, TypeAlias

from pydantic import BaseModel, ConfigDict, ValidationError

from guard.core.appending import append
from guard.core.errors import InputError

Chosen: TypeAlias = Literal["random", "browsing", "filtered"]


class Label(BaseModel):
    """One line. For each record, the last by a person and the last by a model hold."""

    model_config = ConfigDict(frozen=True)

    record: str
    label: Literal["right", "wrong", "unsure"] | None
    """Null takes the one before it back."""
    by: Literal["person", "model"] = "person"
    model: str | None = None
    chosen: Chosen = "random"
    """How the record came to be labelled: dealt blind, met in the file's order, or picked by the guard's opinion."""

    @property
    def correct(self) -> bool | None:
        return {"right": True, "wrong": False}.get(self.label or "")


def key_of(data: Mapping[str, Any]) -> str:
    """By what was asked and answered, so that a label outlives the sorting or cutting of its file."""
    parts = [data.get(name) for name in ("id", "question", "messages", "answer")]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


class LabelFile:
    def __init__(self, records: str) -> None:
        """Raises InputError."""
        self.path = Path(f"{records}.labels")
        self.by_person: dict[str, Label] = {}
        self.by_model: dict[str, Label] = {}
        self.unreadable = 0
        try:
            with suppress(FileNotFoundError), self.path.open("rb") as file:
                for line in filter(bytes.strip, file):
                    try:
                        self._take(Label.model_validate_json(line.decode("utf-8-sig")))
                    except (ValidationError, UnicodeDecodeError):  # A kill can leave half a line.
                        self.unreadable += 1
        except OSError as error:
            raise InputError(f"Cannot read the labels in {self.path}: {error.strerror}.") from None

    def add(self, *labels: Label) -> None:
        """They are on the disk when it returns. Raises InputError."""
        time = datetime.now(UTC).isoformat(timespec="seconds")
        rows = ({**own.model_dump(exclude=None if own.model else {"model"}), "time": time} for own in labels)
        try:
            append(self.path, *rows, durably=True)
        except OSError as error:
            raise InputError(f"Cannot save labels in {self.path}: {error.strerror}.") from None
        for label in labels:
            self._take(label)

    def _take(self, label: Label) -> None:
        kept = self.by_person if label.by == "person" else self.by_model
        kept.pop(label.record, None)
        if label.label:
            kept[label.record] = label
