"""Where samples come from."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeAlias, TypeVar

from guard.core.answer import Completion
from guard.core.meter import Deadline
from guard.models.hosted import provider_runs_tools

_Result = TypeVar("_Result", Completion, Awaitable[Completion])


@dataclass(frozen=True)
class Source(Generic[_Result]):
    """A way to put the caller's request to its model again."""

    key: str
    """Names the endpoint and the model. Rate limits and refused parameters are remembered under it."""
    params: Mapping[str, Any]
    """The caller's own parameters. The guard takes out whatever would make samples alike."""
    send: Callable[[dict[str, Any], Deadline], _Result]
    """Sends one request with these parameters, without retries or a cache, and gives up at the deadline.

    A failure is retried by its `status_code`, and by `Retry-After` in its `response.headers`.
    """
    takes_n: bool = False
    """One request can bring several answers."""
    optional: Mapping[str, Any] = field(default_factory=dict)
    """Parameters added to each sample, such as `stream_options`, until the provider refuses them."""
    skipped: str | None = None
    """Why the adapter will not see this request's answer. It is forwarded, marked unassessed with this reason."""
    model: str | None = None
    """The model's name, as LiteLLM writes it. A profile is checked against it."""
    connection: Mapping[str, Any] = field(default_factory=dict, repr=False)
    """Holds LiteLLM's `api_base` and `api_key` for this server, which a panelist of the same provider is reached with.

    It may be all of a LiteLLM call's arguments: only those that locate the server are kept.
    """
    caches_prompt: bool = False
    """The request has a prompt cache's breakpoint that `params` do not show."""

    @property
    def runs_provider_tools(self) -> bool:
        """The provider itself would search, run code or call a server, so each repeat has effects and a price."""
        return provider_runs_tools(self.params, self.model)

    def __post_init__(self) -> None:
        given = {**self.connection, "api_base": self.connection.get("api_base") or self.connection.get("base_url")}
        kept = {name: given[name] for name in ("api_base", "api_key", "api_version") if given.get(name)}
        object.__setattr__(self, "connection", kept)


SyncSource: TypeAlias = Source[Completion]
AsyncSource: TypeAlias = Source[Awaitable[Completion]]
