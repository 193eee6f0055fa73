"""A pool's replicas on Ray Serve.

Serve's own HTTP proxy is not used. Its address is one setting for a whole cluster, so another application's choice
could open a pool that has no key to the network.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import ray
from ray import serve
from ray.exceptions import RayError
from ray.serve.exceptions import BackPressureError, RayServeException

from guard.cluster.front import Overloaded, ReplicaLost
from guard.cluster.joining import Share
from guard.core.errors import GuardError, ModelError, first_line
from guard.judges.pool.messages import Query, Result
from guard.judges.pool.replica import Replica
from guard.language.locales.current import ENGLISH
from guard.policy.schema import Policy

_QUERIES_A_REPLICA = 64
_QUERIES_WAITING = 256
# With this many queries at once, a replica's batches are full, and more only wait.
_TARGET_QUERIES = 8
_LOGGING = {"log_level": "ERROR", "enable_access_log": False}


@contextmanager
def deployed(
    policy: Policy, port: int, share: Share, least: int, most: int
) -> Iterator[Callable[[Query], Awaitable[Result]]]:
    """Waits until the first replicas have their models, and gives the way to ask them."""
    share.require_room_for(least)
    # A command that was killed leaves its replicas on a shared cluster. Run again, it takes their place.
    name = f"guard-judge-{ray.get_runtime_context().get_node_id()[:8]}-{port}"
    scaling = {"min_replicas": least, "max_replicas": most, "target_ongoing_requests": _TARGET_QUERIES}
    deployment = serve.deployment(
        Replica,
        autoscaling_config={**scaling, "upscale_delay_s": 10, "downscale_delay_s": 300},
        ray_actor_options={"num_cpus": share.cpus, "num_gpus": share.gpus},
        max_ongoing_requests=_QUERIES_A_REPLICA,
        max_queued_requests=_QUERIES_WAITING,
        health_check_period_s=2,
        graceful_shutdown_wait_loop_s=0.2,
        max_constructor_retry_count=2,
        logging_config=_LOGGING,
    )
    tags = set(policy.languages or [ENGLISH])
    application = deployment.bind(policy.judge, ENGLISH in tags, bool(tags - {ENGLISH}))
    logging.getLogger("ray.serve").setLevel(logging.ERROR)
    is_ours = not serve.status().proxies and not serve.status().applications
    if is_ours:
        serve.start(proxy_location="Disabled", logging_config=_LOGGING)
    try:
        try:
            handle = serve.run(application, name=name, route_prefix=None)
        except (RuntimeError, RayServeException) as error:
            raise GuardError(f"The pool's replicas did not start: {_cause(name, error)}.") from None
        yield partial(_ask, handle)
    finally:
        serve.delete(name)
        if is_ours and not serve.status().applications:
            serve.shutdown()


async def _ask(handle: Any, query: Query) -> Result:
    response = handle.answer.remote(query)
    try:
        result: Result = await response
    except asyncio.CancelledError:
        response.cancel()
        raise
    except BackPressureError:
        raise Overloaded from None
    except (RayError, RayServeException):
        raise ReplicaLost from None
    return result


def _cause(name: str, error: Exception) -> str:
    """Serve's error only says that it failed. The deployment's status holds the replica's traceback."""
    application = serve.status().applications.get(name)
    told = "".join(own.message for own in application.deployments.values()) if application else ""
    _, is_ours, message = told.rpartition(f"{ModelError.__name__}: ")
    return first_line(Exception(message if is_ours else told.strip().rpartition("\n")[2] or error), 500)
