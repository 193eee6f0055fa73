"""A Ray cluster of two nodes on this machine, the commands that run on it, and ways to kill their parts."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from guard.cluster.joining import kept_to_this_machine

_PATIENCE_S = 600


@contextmanager
def two_nodes() -> Iterator[Any]:
    """Each has one core. Commands that start inside inherit the cluster's token."""
    with kept_to_this_machine():
        from ray.cluster_utils import Cluster

        cluster = Cluster()
        try:
            cluster.add_node(include_dashboard=False)
            cluster.add_node()
            yield cluster
        finally:
            cluster.shutdown()


def actors(cluster: Any, kind: str) -> list[dict[str, Any]]:
    """The living ones whose class's name has `kind` in it."""
    found = cluster.global_state.actor_table(None).values()
    return [actor for actor in found if actor["State"] == "ALIVE" and kind in actor["ActorClassName"]]


def kill_one(cluster: Any, kind: str) -> None:
    os.kill(actors(cluster, kind)[0]["Pid"], signal.SIGKILL)


@contextmanager
def command(*arguments: object) -> Iterator[subprocess.Popen[str]]:
    words = [sys.executable, "-m", "guard", *map(str, arguments)]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.communicate()


@contextmanager
def pool(address: str, *arguments: object) -> Iterator[str]:
    """Gives its URL."""
    with command("serve-judge", "--ray", address, "--port", 0, *arguments) as process:
        assert process.stdout
        if not (line := process.stdout.readline()):
            raise RuntimeError("guard serve-judge did not start.")
        yield line.split()[-1]


def wait_until(holds: Callable[[], object], process: subprocess.Popen[str]) -> None:
    ends = time.monotonic() + _PATIENCE_S
    while not holds():
        if process.poll() is not None or time.monotonic() > ends:
            raise RuntimeError("The command ended or stalled before it came that far.")
        time.sleep(0.02)


def written(path: Path) -> int:
    return path.read_bytes().count(b"\n") if path.exists() else 0


def verdicts(path: Path) -> list[dict[str, Any]]:
    """In the order of the input, and without the time that each took."""
    rows = [json.loads(line) for line in path.read_bytes().splitlines()]
    return sorted((row | {"cost": row["cost"] | {"seconds": 0}} for row in rows), key=lambda r: (r["file"], r["line"]))


def distance(first: Any, second: Any) -> float:
    """The largest difference between two figures in the same place; infinite if anything else differs."""
    if isinstance(first, dict) and isinstance(second, dict) and first.keys() == second.keys():
        return max((distance(first[key], second[key]) for key in first), default=0.0)
    if isinstance(first, list | tuple) and isinstance(second, list | tuple) and len(first) == len(second):
        return max(map(distance, first, second), default=0.0)
    if isinstance(first, float) and isinstance(second, float):
        return abs(first - second)
    return 0.0 if first == second else float("inf")
