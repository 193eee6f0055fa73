"""Replies that are no answer, though their status was 200."""

from collections.abc import Mapping, Sequence

from guard.core import dialects
from guard.wire.data import Json, mapping, string


class BrokenReplyError(ConnectionError):
    """A reply failed or stopped part of the way. As a ConnectionError, it is tried again."""


class ReportedError(BrokenReplyError):
    """The provider gave an error in a body or an event. `guard.models.faults` reads it as it does an SDK's."""

    def __init__(self, data: Json, headers: Mapping[str, str], before: Sequence[Json] = ()) -> None:
        """`before` are the events that led up to it."""
        given = data.get("error") or mapping(data.get("response")).get("error") or data
        self.data, self.headers, self.before = data, dict(headers), before
        self.body = given if isinstance(given, dict) else {"message": given}
        self.status_code = _status(self.body)
        super().__init__(string(self.body.get("message")))

    @property
    def response(self) -> "ReportedError":
        return self


def _status(error: Json) -> int:
    code = str(error.get("code") or "")
    if code.isdecimal() and len(code) == 3 and 400 <= int(code) < 600:
        return int(code)
    names = [name for name in (code, string(error.get("type"))) if name]
    known = [dialects.ERROR_STATUS[name] for name in names if name in dialects.ERROR_STATUS]
    # A Responses event has the type "error" whatever its code.
    blames_the_request = code and code not in dialects.ERROR_STATUS and error.get("type") == "error"
    return 400 if blames_the_request or (names and not known) else known[0] if known else 502
