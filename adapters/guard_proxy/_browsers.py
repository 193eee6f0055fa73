"""Letting the pages of listed origins call the proxy (CORS)."""

from collections.abc import Mapping, Sequence

from guard_proxy._errors import HttpError
from guard_proxy._routing import Route


def sharing(routes: Sequence[Route], headers: Mapping[str, str]) -> dict[str, str]:
    """The headers that let a page read a reply, if one of these deployments lists its origin."""
    origin = headers.get("origin", "")
    if not any(route.welcomes(origin) for route in routes):
        return {}
    return {"access-control-allow-origin": origin, "access-control-expose-headers": "*", "vary": "origin"}


def preflight(routes: Sequence[Route], headers: Mapping[str, str]) -> dict[str, str]:
    """A browser sends no key with it, so any deployment's list will do. Raises HttpError."""
    if not sharing(routes, headers):
        raise HttpError(403, "origin_not_allowed", "No deployment lists this page's origin under 'origins'.")
    return {
        "access-control-allow-methods": "GET, POST",
        "access-control-allow-headers": headers.get("access-control-request-headers", ""),
        "access-control-max-age": "600",
    }
