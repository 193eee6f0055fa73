"""Joining a Ray cluster, or starting one that stays on this machine."""

import importlib.util
import logging
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Self
from unittest import mock

from guard.core.errors import GuardError, InputError, first_line

LOCAL = "local"
_NEEDED = ("ray", "pyarrow", "pandas", "starlette", "uvicorn", "fastapi")
# A process with the English judges stays below this.
_BYTES_A_WORKER = 2 * 2**30


def require_ray() -> None:
    for name in _NEEDED:
        if importlib.util.find_spec(name) is None:
            raise InputError(f"Running on Ray needs {name}. Install uncertainty-guard with its 'ray' extra.")


@contextmanager
def joined(address: str) -> Iterator[None]:
    """A cluster that this starts ends with it."""
    require_ray()
    if address.startswith("ray://"):
        raise InputError("Ray Client's ray:// addresses do not work here. On one of the nodes, give auto or HOST:PORT.")
    with kept_to_this_machine() if address == LOCAL else nullcontext():
        import ray

        try:
            ray.init(address, include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
            raise GuardError(
                f"Cannot use the Ray cluster {address!r}: {first_line(error)}. "
                "Give local, or on a node of a running cluster, auto or HOST:PORT."
            ) from None
        try:
            yield
        finally:
            ray.shutdown()


@contextmanager
def kept_to_this_machine() -> Iterator[None]:
    """Nodes that start inside listen on loopback, take only a token made for them, and report to nobody."""
    settings = {
        # Despite its name, this is the switch on every system for Ray to take loopback as the node's address.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
    }
    with (
        mock.patch.dict(os.environ, settings),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even without a dashboard and with usage statistics off, this process asks the clouds' metadata addresses
        # where it runs. Ray has no setting for that, and neither Serve nor Data needs the process.
        mock.patch("ray._private.node.Node.start_api_server"),
    ):
        yield


@dataclass(frozen=True)
class Share:
    """What one worker or replica takes of the cluster, and how many such fit in it now."""

    cpus: float
    gpus: float
    fitting: int

    @classmethod
    def of_cluster(cls, cpus: float, gpus: float | None) -> Self:
        """By default each takes a GPU, if the cluster has any."""
        import ray

        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        if gpus is None:
            gpus = 1 if any(node.get("GPU") for node in nodes) else 0
        wanted = {name: amount for name, amount in {"CPU": cpus, "GPU": gpus}.items() if amount}
        fitting = sum(
            int(min(max(1, node.get("memory", 0) / _BYTES_A_WORKER), *(node.get(n, 0) / a for n, a in wanted.items())))
            for node in nodes
        )
        return cls(cpus, gpus, fitting)

    def require_room_for(self, count: int) -> None:
        """Ray would wait for ever for one that does not fit."""
        if count > self.fitting:
            raise InputError(
                f"The cluster has room for {self.fitting} processes with {self.cpus:g} CPUs, {self.gpus:g} GPUs and "
                f"{_BYTES_A_WORKER // 2**30} GiB each, and {count} must start. Ask for less, or add nodes."
            )
