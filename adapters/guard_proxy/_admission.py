"""Refusing a request at once, where it would otherwise wait for the judge in vain and go out unchecked."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from guard.judges.load import Load, Ticket, current_ticket
from guard_proxy._config import Limits
from guard_proxy._errors import HttpError
from guard_proxy._routing import Route
from guard_proxy._telemetry import Metrics


class Admission:
    """The deployments' judges share the machine, and so one backlog."""

    def __init__(self, routes: Sequence[Route], limits: Limits, metrics: Metrics) -> None:
        self._routes, self._limits, self._metrics, self._load = routes, limits, metrics, Load()
        metrics.backlog.set_function(lambda: max(map(self._backlog, routes)))

    @property
    def is_overloaded(self) -> bool:
        return any(self._excess(route) > 0 for route in self._routes)

    @contextmanager
    def admitted(self, route: Route) -> Iterator[None]:
        """Raises HttpError. What the request then has judged counts towards the backlog."""
        if (excess := self._excess(route)) > 0:
            self._metrics.refused.labels(route.deployment.name).inc()
            message = "The judge has more answers waiting than it can check in time. Try again."
            raise HttpError(503, "overloaded", message, {"retry-after": str(math.ceil(excess))})
        if route.policy.guard.policy.mode == "enforce":  # What is never refused could be promised without end.
            self._load.promise()
        token = current_ticket.set(ticket := Ticket(self._load))
        try:
            yield
        finally:
            current_ticket.reset(token)
            self._load.learn(ticket.size)

    def _backlog(self, route: Route) -> float:
        return max(self._load.backlog(), route.policy.backlog())

    def _excess(self, route: Route) -> float:
        policy = route.policy.guard.policy
        if policy.mode == "observe":  # It vouches for nothing, and must cost the app no answer.
            return 0.0
        return self._backlog(route) - (self._limits.backlog_s or policy.sampling.deadline_s / 3)
