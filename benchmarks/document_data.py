"""The labelled answers from documents, in three parts that share no document."""

import hashlib
from pathlib import Path
from typing import Literal, NamedTuple

from benchmarks.recordings import Row, read

Part = Literal["training", "fitting", "held"]
"""The judge is trained on the first, the weights beside it are fitted on the second, and the third is measured."""

MEASURED = ("modern-qa", "modern-summary", "ragtruth-data2txt", "summedits", "lfqa")


class Item(NamedTuple):
    row: Row
    labels: Row

    @property
    def answer(self) -> str:
        return self.labels["answer"]

    @property
    def faithful(self) -> bool:
        return self.labels.get("faithful", not self.labels.get("unsupported"))


def part_of(identifier: str) -> Part:
    """An id is a hash of the document, so a document is in the same part in every set."""
    number = int(identifier, 16)
    return "held" if number % 2 else "training" if number % 8 else "fitting"


def rows_of(data: Path, name: str, *parts: Part) -> list[Row]:
    return [row for row in read(data / f"documents/{name}.jsonl") if part_of(row["id"]) in parts]


def items_of(data: Path, name: str, part: Part, most: int | None = None) -> list[Item]:
    """`most` limits the faithful answers, and the others, to as many each. A hash of the answer chooses them."""
    items = [Item(row, labels) for row in rows_of(data, name, part) for labels in row["answers"]]
    items.sort(key=lambda item: hashlib.sha256(item.answer.encode()).digest())
    chosen = [item for side in (True, False) for item in [own for own in items if own.faithful == side][:most]]
    return sorted(chosen, key=lambda item: item.row["id"])
