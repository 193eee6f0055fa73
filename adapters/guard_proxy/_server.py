"""Running the proxy with uvicorn."""

import signal
import socket
from collections.abc import Sequence

import uvicorn

from guard import Check, InputError, Judge
from guard.core.log import logger
from guard_proxy._app import create_app
from guard_proxy._config import Config
from guard_proxy._telemetry import configure_logging, configure_tracing
from guard_proxy._upstream import is_loopback

# Longer than the 60 s for which most load balancers keep a connection, so that they never reuse one that we closed.
_KEEP_ALIVE_S = 75


def serve(
    config: Config,
    host: str = "127.0.0.1",
    port: int = 8000,
    *,
    checks: Sequence[Check] = (),
    judge: Judge | None = None,
) -> None:
    """Returns after SIGTERM or Ctrl-C, once the requests under way are done. Port 0 takes any free one."""
    configure_logging()
    configure_tracing()
    app = create_app(config, checks=checks, judge=judge)
    for route in app.state.routes if not is_loopback(host) else ():
        route.policy.open_to_anyone = not route.client_keys
        if route.spends_for_anyone:
            raise InputError(
                f"On {host}, anyone could spend the keys of the deployment {route.deployment.name!r}. "
                "Give it client keys (--client-keys-env, or client_keys_env), or bind to 127.0.0.1."
            )
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    logger().info("listening", base_url=f"{address}/v1", page=address if config.playground else None)
    settings = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_S,
        timeout_graceful_shutdown=config.limits.shutdown_s,
    )
    # uvicorn raises the signal again when it has drained. A stop that was asked for is no failure.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: None)
    uvicorn.Server(settings).run([listener])
    logger().info("stopped")
