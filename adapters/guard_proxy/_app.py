"""The ASGI application: the gateway, and the routes for those who run it."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette import routing
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from guard import Check, GuardError, Judge, embedded_completion
from guard.core.log import logger
from guard.core.threads import in_thread
from guard.engine.script import current_script
from guard_proxy import _page
from guard_proxy._config import Config
from guard_proxy._errors import HttpError
from guard_proxy._gateway import Gateway
from guard_proxy._routing import Route
from guard_proxy._telemetry import Metrics, flush_spans

_LOOK_EVERY_S = 0.5
_LOAD_AGAIN_S = 30


def create_app(config: Config, *, checks: Sequence[Check] = (), judge: Judge | None = None) -> Starlette:
    """For any ASGI server. Raises a GuardError if a secret, a policy or a profile cannot be read.

    `checks` and `judge` are `guard.Guard`'s, and serve every deployment.
    """
    metrics = Metrics()
    routes = [Route(deployment, metrics, checks, judge) for deployment in config.deployments]
    loaded, gateway = asyncio.Event(), Gateway(routes, config.limits, metrics, config.playground)

    async def ready(_: Request) -> Response:
        broken = [route.deployment.name for route in routes if route.policy.error]
        status = "loading" if not loaded.is_set() else "overloaded" if gateway.admission.is_overloaded else "ready"
        return JSONResponse({"status": status, "policies_not_reloaded": broken}, 200 if status == "ready" else 503)

    async def alive(_: Request) -> Response:
        return JSONResponse({"status": "ok"})

    async def scrape(_: Request) -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        tasks = [asyncio.create_task(_load(routes, loaded)), asyncio.create_task(_keep_fresh(routes))]
        yield
        for task in tasks:
            task.cancel()
        # Under `background`, verdicts are still due after their replies have gone.
        await asyncio.gather(*(t for t in asyncio.all_tasks() if t.get_name() == "guard"), return_exceptions=True)
        for route in routes:
            await route.upstream.aclose()
        flush_spans()

    app = Starlette(
        routes=[
            routing.Route("/v1/{path:path}", gateway),
            *(routing.Route(path, alive) for path in ("/healthz", "/health")),
            *(routing.Route(path, ready) for path in ("/readyz", "/ready")),
            routing.Route("/metrics", scrape),
            *(routing.Route(path, _page.page) for path in _page.FILES if config.playground),
        ],
        exception_handlers={HTTPException: _not_here},
        lifespan=lifespan,
    )
    app.state.routes = routes
    return app


async def _load(routes: Sequence[Route], loaded: asyncio.Event) -> None:
    log = logger()
    while not loaded.is_set():
        try:
            for route in () if current_script() else routes:
                await in_thread(route.policy.guard.warm_up)
                if route.is_embedded:
                    greeting = {"messages": [{"role": "user", "content": "Hello"}], "max_tokens": 1}
                    await embedded_completion(route.deployment.upstream, greeting)
            loaded.set()
            log.info("ready")
        except GuardError as error:
            log.error("not_ready", error=str(error))
            await asyncio.sleep(_LOAD_AGAIN_S)


async def _keep_fresh(routes: Sequence[Route]) -> None:
    while True:
        await asyncio.sleep(_LOOK_EVERY_S)
        for route in routes:
            try:
                await in_thread(route.policy.refresh)
            except Exception as error:  # One fault must not end all reloading.
                logger().error("policy_not_reloaded", error=type(error).__name__)


async def _not_here(_: Request, error: Exception) -> Response:
    status = getattr(error, "status_code", 404)
    return JSONResponse(
        HttpError(
            status, "unknown_url", "No such route. A client's base URL ends in /v1, and the page needs --playground."
        ).body,
        status,
    )
