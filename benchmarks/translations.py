"""The meaning pairs and forty app turns in each shipped language. The translations are model-written."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.recordings import Row, read

_FOLDER = Path(__file__).parent / "data/translations"


@cache
def _file(tag: str) -> dict[str, list[str]]:
    return json.loads((_FOLDER / f"{tag}.json").read_bytes())


def pairs_in(tag: str, held: bool) -> list[Row]:
    rows = read(_FOLDER.parent / "pairs.jsonl")
    if tag != "en":
        texts = (dict(zip(("question", "a", "b"), own.split("\t"), strict=True)) for own in _file(tag)["pairs"])
        rows = [row | own for row, own in zip(rows, texts, strict=True)]
    return [row for row in rows if (row["part"] == "held") == held]


def turns_in(tag: str, data: Path) -> list[Row]:
    """Translated line by line, so in every language a fault is the whole line that holds it. Tool results stay."""
    lines = dict(zip(_file("en")["lines"], _file(tag)["lines"], strict=True))

    def translated(said: Any) -> Any:
        if isinstance(said, dict):
            return said if said.get("role") == "tool" else said | {"content": translated(said.get("content"))}
        return said and "\n".join(lines.get(line, line) for line in said.split("\n"))

    def faulty_line(case: Row) -> str | None:
        said = case["answer"].split("\n") if case.get("mark") else []
        return translated(next((line for line in said if case["mark"] in line), None))

    return [
        case
        | {key: list(map(translated, case[key])) for key in ("messages", "samples")}
        | {"answer": translated(case["answer"]), "mark": faulty_line(case)}
        for case in read(data / "cases/app-turns.jsonl")
        if case["id"] in _file("en")["turns"]
    ]
