"""Which deployment a request belongs to."""

import hmac
import os
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from guard import Check, InputError, Judge
from guard_proxy._config import Deployment
from guard_proxy._embedded import EmbeddedUpstream
from guard_proxy._errors import HttpError, bad_request
from guard_proxy._passing import passed_headers, passed_query
from guard_proxy._policies import LivePolicy, calls_other_models
from guard_proxy._telemetry import Metrics
from guard_proxy._upstream import RemoteUpstream, Upstream, is_loopback

_ANTHROPIC_VERSION = "2023-06-01"


class Route:
    """A deployment, with its secrets read and its files open."""

    def __init__(self, deployment: Deployment, metrics: Metrics, checks: Sequence[Check], judge: Judge | None) -> None:
        self.deployment = deployment
        self.client_keys = [key for name in deployment.client_keys_env for key in _secrets(name, deployment)]
        self._key = _secrets(deployment.upstream_key_env, deployment)[0] if deployment.upstream_key_env else None
        self.is_embedded = deployment.upstream.startswith("local/")
        self.upstream: Upstream = (
            EmbeddedUpstream(deployment.upstream)
            if self.is_embedded
            else RemoteUpstream(deployment.upstream, self._key)
        )
        self.policy = LivePolicy(deployment, metrics, checks, judge)

    @property
    def spends_for_anyone(self) -> bool:
        return not self.client_keys and bool(self._key or calls_other_models(self.policy.guard.policy))

    def admits(self, headers: Mapping[str, str]) -> bool:
        if self.client_keys:
            scheme, _, token = headers.get("authorization", "").partition(" ")
            given = (
                token.strip() * (scheme.lower() == "bearer"),
                headers.get("api-key", ""),
                headers.get("x-api-key", ""),
            )
            return any(hmac.compare_digest(own.encode(), key.encode()) for key in self.client_keys for own in given)
        # Any web page could otherwise make a browser spend this machine's key.
        origin = headers.get("origin")
        return not self.spends_for_anyone or origin is None or _is_local_page(origin) or self.welcomes(origin)

    def welcomes(self, origin: str) -> bool:
        """A * does not hold where any page could then spend this machine's keys."""
        listed = self.deployment.origins
        return bool(origin) and (
            origin.lower() in set(listed) - {"*"} or ("*" in listed and not self.spends_for_anyone)
        )

    def serves(self, model: str) -> bool:
        return any(fnmatchcase(model, pattern) for pattern in self.deployment.models)

    def upstream_headers(self, headers: Mapping[str, str], as_anthropic: bool) -> dict[str, str]:
        passed = passed_headers(headers, self.deployment.headers, self._passes_key)
        if as_anthropic:
            return {
                "anthropic-version": _ANTHROPIC_VERSION,
                **passed,
                **({"x-api-key": self._key} if self._key else {}),
            }
        return passed | ({"authorization": f"Bearer {self._key}"} if self._key else {})

    def upstream_query(self, query: str) -> str:
        return passed_query(query, self._passes_key)

    def without_key(self, content: bytes) -> bytes:
        return content.replace(self._key.encode(), b"[key]") if self._key else content

    @property
    def _passes_key(self) -> bool:
        return not (self._key or self.client_keys)


def admitting(routes: Sequence[Route], headers: Mapping[str, str]) -> list[Route]:
    """A caller with a key has that key's deployments alone, so it cannot slip into an open one by a model's name."""
    found = [route for route in routes if route.admits(headers)]
    if not found:
        raise HttpError(401, "invalid_api_key", "The key is missing, or is not one of this proxy's client keys.")
    return [route for route in found if route.client_keys] or found


def serving(routes: Sequence[Route], model: str) -> Route:
    for route in routes:
        if route.serves(model):
            return route
    if not model:
        raise bad_request("'model' is missing.")
    raise HttpError(404, "model_not_found", f"No deployment for this key serves the model {model[:80]!r}.")


def _secrets(variable: str, deployment: Deployment) -> list[str]:
    keys = [key.strip() for key in os.environ.get(variable, "").split(",") if key.strip()]
    if not keys or not all(key.isascii() and key.isprintable() for key in keys):
        # What was given may be the key itself, so only what looks like a variable's name is quoted.
        named = variable if variable.replace("_", "").isalnum() and variable.isupper() else "that it names"
        raise InputError(f"The deployment {deployment.name!r} needs a key in the environment variable {named}. Set it.")
    return keys


def _is_local_page(origin: str) -> bool:
    try:
        return is_loopback(urlsplit(origin).hostname or "")
    except ValueError:
        return False
