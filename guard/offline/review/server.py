"""The review page's server. It listens on loopback, and answers only that page."""

import json
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Literal

from pydantic import BaseModel, NonNegativeInt, ValidationError

from guard.core.errors import GuardError, InputError
from guard.offline.display import CONTENT_POLICY, page_file
from guard.offline.review.desk import Desk, View

_FILES = {"/": "review.html", **{f"/{name}": name for name in ("review.js", "verdict.js", "pages.css")}}
_MOST_BYTES = 4096
_HEADERS = {
    "content-security-policy": CONTENT_POLICY,
    "x-content-type-options": "nosniff",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-store",
}


class _Find(BaseModel):
    view: View
    start: int = 0
    step: Literal[-1, 1] = 1


class _Mark(BaseModel):
    view: View
    number: NonNegativeInt
    key: str
    label: Literal["right", "wrong", "unsure"]


class ReviewServer(ThreadingHTTPServer):
    def __init__(self, desk: Desk, port: int) -> None:
        """Port 0 takes any free one. Raises InputError."""
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise InputError(f"Cannot listen on port {port}: {error.strerror}. Choose another --port.") from None
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.actions: dict[str, Callable[[bytes], Any]] = {
            "/find": lambda body: desk.find(**dict(_Find.model_validate_json(body))),
            "/label": lambda body: desk.label(**dict(_Mark.model_validate_json(body))),
            "/undo": lambda body: desk.undo(),
        }


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        if self._is_refused():
            return
        if name := _FILES.get(self.path.partition("?")[0]):
            self._send(200, *page_file(name))
        else:
            self._reply(404, {"error": "No such page."})

    def do_POST(self) -> None:
        """Records go out only this way, which no link or form of another site can take."""
        if self._is_refused():
            return None
        length, action = self.headers.get("content-length", ""), self.server.actions.get(self.path)
        is_json = self.headers.get_content_type() == "application/json"
        if not (action and is_json and length.isdecimal() and len(length) < 9 and int(length) <= _MOST_BYTES):
            return self._reply(400, {"error": "That is not a request of the review page."})
        try:
            return self._reply(200, action(self.rfile.read(int(length))) or {})
        except ValidationError:
            return self._reply(400, {"error": "That is not a request of the review page."})
        except GuardError as error:
            return self._reply(409, {"error": str(error)})

    def _is_refused(self) -> bool:
        """Another site can point its own name at this address, so the host must be loopback's, on any port."""
        host = self.headers.get("host", "")
        is_ours = host.rpartition(":")[0] in ("127.0.0.1", "localhost")
        if is_ours and self.headers.get("origin", f"http://{host}") == f"http://{host}":
            return False
        self._reply(403, {"error": f"Only the page at {self.server.url} may ask."})
        return True

    def _reply(self, status: int, data: object) -> None:
        self._send(status, json.dumps(data).encode(), "application/json")

    def _send(self, status: int, content: bytes, kind: str) -> None:
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in {**_HEADERS, "content-type": kind, "content-length": str(len(content))}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_: object) -> None:
        pass
