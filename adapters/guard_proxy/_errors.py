"""Errors, in the shapes that OpenAI's and Anthropic's clients read."""

from collections.abc import Mapping

from guard.wire.data import Json, mapping, string

_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}
_ANTHROPICS_TYPES = {**_TYPES, 404: "not_found_error", 413: "request_too_large", 504: "timeout_error"}
_ANTHROPICS_TYPES |= dict.fromkeys((503, 529), "overloaded_error")


class HttpError(Exception):
    """`guard.models.faults` reads `status_code`, `body` and `response.headers`, as it does of an SDK's error."""

    def __init__(
        self, status: int, code: str, message: str, headers: Mapping[str, str] = {}, served: Json | None = None
    ) -> None:
        """`served` is the upstream's own error, which goes to the caller as it is."""
        super().__init__(message)
        self.status_code, self.code, self.headers, self._is_served = status, code, dict(headers), bool(served)
        kind = _TYPES.get(status, "invalid_request_error" if status < 500 else "server_error")
        self.body: Json = served or {"error": {"message": message, "type": kind, "param": None, "code": code}}

    @property
    def response(self) -> "HttpError":
        return self

    def for_anthropic(self, request_id: str) -> Json:
        usual = "invalid_request_error" if self.status_code < 500 else "api_error"
        kind, error = _ANTHROPICS_TYPES.get(self.status_code, usual), mapping(self.body.get("error"))
        error = {"type": kind, **error} if self._is_served else {"type": kind, "message": string(error.get("message"))}
        return {"type": "error", "error": error, "request_id": request_id}


def bad_request(message: str) -> HttpError:
    return HttpError(400, "invalid_request", message)


def busy(what: str) -> HttpError:
    return HttpError(503, "overloaded", f"The proxy has too many {what} under way. Try again.", {"retry-after": "1"})
