"""UQLM, which needs an environment of its own. `make .venv-uqlm/ready` builds it."""

import json
import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.recordings import Row, read

ROWS_A_SET = 300


def run(rows: Sequence[Row], *flags: str) -> Iterator[dict[str, float]]:
    """One result a row. The peer works only while the next result is waited for."""
    python = os.environ.get("UQLM_PYTHON", ".venv-uqlm/bin/python")
    if not Path(python).exists():
        raise SystemExit("UQLM is not installed. Run: make .venv-uqlm/ready")
    command = [python, Path(__file__).with_name("uqlm_runner.py"), *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        for row in rows:
            print(json.dumps(row), file=process.stdin, flush=True)
            yield json.loads(process.stdout.readline())


def scores(name: str, rows: Sequence[Row]) -> list[dict[str, float]]:
    """Each scorer's result for each row, kept in .cache."""
    path = Path(f".cache/uqlm-{name}.jsonl")
    path.parent.mkdir(exist_ok=True)
    path.touch()
    known = {line.pop("id"): line for line in read(path)}
    missing = [row for row in rows if row["id"] not in known]
    with path.open("a") as file:
        for row, found in zip(missing, run(missing) if missing else (), strict=True):
            print(json.dumps({"id": row["id"], **found}), file=file, flush=True)
            known[row["id"]] = found
    return [known[row["id"]] for row in rows]
