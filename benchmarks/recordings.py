"""The public recordings, split so that nothing is measured on a question that it was fitted on."""

import argparse
import hashlib
import json
import logging
import sqlite3
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from functools import cache
from itertools import permutations, product
from pathlib import Path
from typing import Any

from guard import Guard, Policy, Verdict
from guard.judges.adapter import ADAPTERS
from guard.judges.nli import nli_judge
from guard.judges.protocol import Entailment

Row = dict[str, Any]


def data_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of recordings")
    return parser


def measuring_parser(description: str | None) -> argparse.ArgumentParser:
    parser = data_parser(description)
    parser.add_argument("--fitting-half", dest="held", action="store_false", help="look at the half that is fitted on")
    return parser


def print_parts(description: str | None, *parts: Callable[[Guard, Path, bool], str]) -> None:
    """The command of a benchmark that has several tables, each measured under `balanced`."""
    named = {own.__name__: own for own in parts}
    parser = measuring_parser(description)
    parser.add_argument("--only", nargs="+", choices=named, default=list(named))
    arguments = parser.parse_args()
    remember_judged_pairs()
    for name in arguments.only:
        print(named[name](Guard("balanced"), arguments.data, arguments.held), end="\n\n", flush=True)


def untouched(verdict: Verdict) -> bool:
    """Under a preset: forwarded by no rule, by the one that changes nothing, or for want of evidence."""
    return verdict.action == "forward" and verdict.rule in {None, "confident", "on_error"}


def share(flags: Sequence[bool]) -> str:
    return f"{sum(flags) / len(flags):.1%}"


def read(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def part(path: Path, *, held: bool) -> list[Row]:
    """An id is a hash of the question, so its parity puts a question on the same side in every file."""
    return [row for row in read(path) if int(row["id"], 16) % 2 == held]


def own_rows(name: str, *, held: bool) -> list[Row]:
    """Of the model-written data in this folder."""
    return [row for row in read(Path(__file__).parent / f"data/{name}.jsonl") if (row["part"] == "held") == held]


def sample_sets(data: Path, *, held: bool) -> dict[str, list[Row]]:
    paths = sorted((data / "samples").glob("*.jsonl"))
    if not paths:
        raise SystemExit(f"{data}/samples holds no recordings. docs/benchmark-data.md says how to get them.")
    return {path.stem: part(path, held=held) for path in paths}


def with_panels(sets: dict[str, list[Row]]) -> dict[str, list[Row]]:
    """The questions that both Llama 2 and Mistral answered, each with the other's samples as its panel."""
    found = {}
    for topic, (own, other) in product(("nq", "triviaqa"), permutations(("llama2-7b", "mistral-7b"))):
        theirs = {row["id"]: row["samples"] for row in sets[f"{topic}-{other}"]}
        rows = sets[f"{topic}-{own}"]
        found[f"{topic}-{own}"] = [{**row, "panel": {other: theirs[row["id"]]}} for row in rows if row["id"] in theirs]
    return found


def table(header: list[str], rows: list[list[Any]]) -> str:
    cells = [[f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in [header, ["---"] * len(header), *cells])


def remember_judged_pairs() -> None:
    """Keep the default judges' results in .cache, so that a second run takes seconds."""
    logging.getLogger("guard").setLevel(logging.ERROR)  # Each answer without samples would be a warning.
    settings = Policy().judge
    judge = nli_judge(settings.nli)
    judge.queue.cache, judge.likeness = _StoredPairs(settings.nli), cache(judge.likeness)
    for (key, role), adapter in ADAPTERS.items():
        stored = _StoredPairs(hashlib.sha256(adapter.read_bytes()).hexdigest())
        nli_judge(getattr(settings, key), role).queue.cache = stored


class _StoredPairs(MutableMapping[bytes, Entailment]):
    def __init__(self, judge: str) -> None:
        Path(".cache").mkdir(exist_ok=True)
        self._judge = judge
        self._db = sqlite3.connect(".cache/pairs.sqlite", timeout=60, isolation_level=None, check_same_thread=False)
        self._db.executescript(
            "pragma journal_mode = wal; pragma synchronous = off;"
            "create table if not exists pairs (judge, key, entails, contradicts, primary key (judge, key))"
        )
        rows = self._db.execute("select key, entails, contradicts from pairs where judge = ?", (judge,))
        self._known = {key: Entailment(*result) for key, *result in rows}

    def __getitem__(self, key: bytes) -> Entailment:
        return self._known[key]

    def __setitem__(self, key: bytes, result: Entailment) -> None:
        self._known[key] = result
        self._db.execute("replace into pairs values (?, ?, ?, ?)", (self._judge, key, *result))

    def __delitem__(self, key: bytes) -> None:
        del self._known[key]

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._known)

    def __len__(self) -> int:
        return len(self._known)
