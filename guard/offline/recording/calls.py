"""The requests of one question, and what they cost."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from guard.core.answer import Answer, Completion
from guard.core.meter import Deadline, Meter
from guard.engine.pools import ThreadPool
from guard.engine.recorded import independent_answers
from guard.models.chat import chat_model, source_of
from guard.models.prices import with_cost
from guard.models.providers import provider_of
from guard.models.retries import Attempts
from guard.models.source import SyncSource
from guard.policy.schema import Sampling

# As long as the OpenAI SDK waits for a caller's own answer.
_PATIENCE_S = 600


class CallError(Exception):
    """A model gave no answer, even after the policy's retries."""

    def __init__(self, model: str, api_base: str | None, cause: Exception) -> None:
        super().__init__(model)
        self.model, self.api_base, self.cause = model, api_base, cause


@dataclass
class Route:
    """The way to one model. It keeps the errors, of which a pool tells only the kind."""

    model: str
    params: Mapping[str, Any]
    errors: list[Exception] = field(default_factory=list)

    @property
    def source(self) -> SyncSource:
        return source_of(chat_model(self.model), self.params, self._send)

    def failure(self, cause: Exception) -> CallError:
        return CallError(self.model, self.params.get("api_base"), cause)

    def _send(self, params: dict[str, Any], deadline: Deadline) -> Completion:
        try:
            return with_cost(chat_model(self.model).complete(params, deadline), self.model, params["messages"])
        except Exception as error:
            self.errors.append(error)
            raise


class Calls:
    def __init__(self, sampling: Sampling) -> None:
        self._sampling = sampling
        self._meters: list[Meter] = []
        self._cancelled = False

    @property
    def usd(self) -> float:
        return sum(meter.cost().usd or 0 for meter in self._meters)

    def cancel(self) -> None:
        self._cancelled = True
        for meter in self._meters:
            meter.cancel()

    def once(self, route: Route) -> Completion:
        """One request with its parameters as they are."""
        meter, source = self._meter(_PATIENCE_S), route.source
        try:
            return Attempts(source, route.params, self._sampling.retries, meter, meter.deadline).run(source)
        except Exception as error:
            raise route.failure(error) from error

    def samples(self, wanted: Sequence[tuple[Route, int]], served: Completion) -> list[list[Answer | None]]:
        """So many from each model, all sent at once. A model that gives none fails the question."""
        pools = []
        for route, count in wanted:
            # The deadline is a provider's. An embedded model takes as long as this machine needs.
            meter = self._meter(_PATIENCE_S if provider_of(route.model) == "local" else self._sampling.deadline_s)
            pools.append(pool := ThreadPool(route.source, self._sampling, meter))
            pool.request(count)
        drawn = [pool.collect(count) for pool, (_, count) in zip(pools, wanted, strict=True)]
        for (route, count), result in zip(wanted, drawn, strict=True):
            if count and not result.completions:
                raise route.failure(route.errors[-1] if route.errors else TimeoutError("; ".join(result.failures)))
        return [independent_answers(result, served) for result in drawn]

    def judging(self) -> Meter:
        """A chat model that judges is paid for under the cap too."""
        return self._meter(_PATIENCE_S)

    def _meter(self, seconds: float) -> Meter:
        self._meters.append(meter := Meter(seconds))
        meter.start()
        if self._cancelled:
            meter.cancel()
        return meter
