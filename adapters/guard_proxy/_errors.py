"""Errors, in the shape that OpenAI's clients read."""

from collections.abc import Mapping

from guard.wire.data import Json

_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


class HttpError(Exception):
    """`guard.models.faults` reads `status_code`, `body` and `response.headers`, as it does of an SDK's error."""

    def __init__(
        self, status: int, code: str, message: str, headers: Mapping[str, str] = {}, served: Json | None = None
    ) -> None:
        """`served` is the upstream's own error, which goes to the caller as it is."""
        super().__init__(message)
        self.status_code, self.code, self.headers = status, code, dict(headers)
        kind = _TYPES.get(status, "invalid_request_error" if status < 500 else "server_error")
        self.body: Json = served or {"error": {"message": message, "type": kind, "param": None, "code": code}}

    @property
    def response(self) -> "HttpError":
        return self


def bad_request(message: str) -> HttpError:
    return HttpError(400, "invalid_request", message)


def busy(what: str) -> HttpError:
    return HttpError(503, "overloaded", f"The proxy has too many {what} under way. Try again.", {"retry-after": "1"})
