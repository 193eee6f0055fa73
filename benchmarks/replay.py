"""A capable model's replies to the guard's own requests, replayed from a loopback server.

A request that has no reply yet is added to .cache/unanswered.jsonl. Have a model answer those without sight of any
label, write one {"key": ..., "reply": ...} a line, and give that file to this command.
"""

import argparse
import hashlib
import json
import os
import threading
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from benchmarks.recordings import Row, read
from guard.models.prices import CHARS_A_TOKEN

REPLIES = Path(__file__).parent / "data/replies.jsonl"
UNANSWERED = Path(".cache/unanswered.jsonl")
MODEL = "openai/replayed"
# A stretch of the request of this length is kept as its offsets, so that no recording's text is stored.
_COPIED = 12

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"


def text_of(messages: Sequence[Row]) -> str:
    return "\n".join(str(message.get("content") or "") for message in messages)


def key_of(messages: Sequence[Row]) -> str:
    return hashlib.sha256(text_of(messages).encode()).hexdigest()[:12]


class Replies:
    """Call it with a request's body. A request with several replies gets them in turn."""

    def __init__(self) -> None:
        self.missing: set[str] = set()
        self._stored: dict[str, list[list]] = {}
        self._turns, self._lock = Counter[str](), threading.Lock()
        for row in read(REPLIES):
            self._stored.setdefault(row["key"], []).append(row["reply"])

    def __call__(self, body: Row) -> str | None:
        key, request = key_of(body["messages"]), text_of(body["messages"])
        with self._lock:
            self._turns[key] += 1
            if stored := self._stored.get(key):
                pieces = stored[self._turns[key] % len(stored)]
                return "".join(own if isinstance(own, str) else request[own[0] : own[1]] for own in pieces)
            if key not in self.missing:
                with UNANSWERED.open("a") as file:
                    print(json.dumps({"key": key, "messages": body["messages"]}), file=file)
            self.missing.add(key)
        return None


@contextmanager
def serving(reply_to: Callable[[Row], str | None]) -> Iterator[str]:
    """A Chat Completions server, and its address. It counts tokens from characters."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            text = reply_to(body)
            sizes = {"prompt_tokens": len(text_of(body["messages"])), "completion_tokens": len(text or "")}
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}}
            usage = {name: round(size / CHARS_A_TOKEN) for name, size in sizes.items()}
            content = json.dumps({"id": uuid.uuid4().hex, "choices": [choice], "usage": usage}).encode()
            self.send_response(404 if text is None else 200)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()


@contextmanager
def answering() -> Iterator[Replies]:
    """Figures are void if a reply was missing, so that stops the benchmark."""
    yield (replies := Replies())
    if replies.missing:
        raise SystemExit(f"{len(replies.missing)} requests have no reply. See python -m benchmarks.replay --help.")


@contextmanager
def replaying() -> Iterator[Row]:
    """The keys with which a policy names the replayed model."""
    with answering() as replies, serving(replies) as address:
        yield {"model": MODEL, "api_base": address}


def in_pieces(reply: str, request: str) -> list[str | list[int]]:
    pieces: list[str | list[int]] = [""]
    while reply:
        size = 0
        while size < len(reply) and reply[: max(_COPIED, size + 1)] in request and len(reply) >= _COPIED:
            size = max(_COPIED, size + 1)
        if size:
            start = request.index(reply[:size])
            pieces += [[start, start + size], ""]
        else:
            pieces[-1] += reply[0]
        reply = reply[size or 1 :]
    return [piece for piece in pieces if piece]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    requests = {row["key"]: text_of(row["messages"]) for row in read(UNANSWERED)}
    with REPLIES.open("a") as file:
        for row in read(parser.parse_args().file):
            stored = {"key": row["key"], "reply": in_pieces(row["reply"], requests[row["key"]])}
            print(json.dumps(stored, ensure_ascii=False, separators=(",", ":")), file=file)


if __name__ == "__main__":
    main()
