"""A scripted OpenAI-compatible provider on a real loopback socket."""

import itertools
import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    headers: dict
    body: dict

    @property
    def is_sample(self):
        """Every preset samples at temperature 1, and no test's own call does."""
        return self.body.get("temperature") == 1


@dataclass
class Say:
    """One choice."""

    text: str | None
    finish_reason: str = "stop"
    logprobs: list | None = None
    message: dict = field(default_factory=dict)


@dataclass
class Fail:
    status: int
    message: str = "scripted failure"
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    """A reply written as given: JSON, or an iterable of server-sent events' bytes."""

    body: object
    headers: dict = field(default_factory=dict)
    status: int = 200


class Provider:
    """`script(request)` returns text, a Say, a list of either (one a choice), a Fail or a Raw."""

    def __init__(self):
        self.script = lambda request: "Paris"
        self.requests = []
        self.response_id = None
        self.released = threading.Event()
        self._numbers = itertools.count()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.params = {"model": "openai/scripted", "api_base": self.url, "api_key": "sk-test"}
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def answers(self, served, samples):
        """Give the caller's own call `served`, and the samples each of `samples` in turn."""
        turns = itertools.cycle(samples)
        self.script = lambda request: next(turns) if request.is_sample else served

    def hang(self):
        """For a script: do not answer before the test ends."""
        self.released.wait(60)
        return Fail(500)

    @property
    def samples(self):
        return [request for request in self.requests if request.is_sample]

    def close(self):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()

    def completion(self, says):
        choices = [
            {
                "index": index,
                "message": {"role": "assistant", "content": say.text, **say.message},
                "finish_reason": say.finish_reason,
                "logprobs": say.logprobs
                and {
                    "content": [{"token": "t", "logprob": p, "bytes": None, "top_logprobs": []} for p in say.logprobs]
                },
            }
            for index, say in enumerate(Say(say) if isinstance(say, str) else say for say in says)
        ]
        return {
            "id": self.response_id or f"chatcmpl-{next(self._numbers):08}",
            "object": "chat.completion",
            "created": 1,
            "model": "scripted",
            "choices": choices,
            "usage": {"prompt_tokens": 7, "completion_tokens": 3, "total_tokens": 10},
        }


def event(data):
    return f"data: {json.dumps(data)}\n\n".encode()


def chunks_of(completion, with_usage=False):
    """A completion as a stream's chunks: a few characters at a time, with the choices interleaved."""
    head = {**completion, "object": "chat.completion.chunk", "usage": None}
    for turn in itertools.zip_longest(*map(_choice_chunks, completion["choices"])):
        yield from ({**head, "choices": [choice]} for choice in turn if choice)
    if with_usage:
        yield {**head, "choices": [], "usage": completion["usage"]}


def _choice_chunks(choice):
    message = choice["message"]
    deltas = [{"role": "assistant", "content": None if message["content"] is None else ""}]
    for name in ("reasoning_content", "content", "refusal"):
        deltas += [{name: piece} for piece in _pieces(message.get(name))]
    for index, call in enumerate(message.get("tool_calls") or ()):
        opening = {**call, "index": index, "function": {**call["function"], "arguments": ""}}
        parts = [{"index": index, "function": {"arguments": part}} for part in _pieces(call["function"]["arguments"])]
        deltas += [{"tool_calls": [part]} for part in [opening, *parts]]
    yield from ({"index": choice["index"], "delta": delta, "finish_reason": None} for delta in deltas)
    yield {"index": choice["index"], "delta": {}, "finish_reason": choice["finish_reason"]}


def _pieces(text):
    return [text[start : start + 4] for start in range(0, len(text or ""), 4)]


class _Server(ThreadingHTTPServer):
    request_queue_size = 4096
    block_on_close = False


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        threading.current_thread().name = "provider"
        with suppress(ConnectionError):  # A cancelled sample hangs up.
            super().handle()

    def do_POST(self):
        provider = self.server.provider
        content = self.rfile.read(int(self.headers.get("content-length", 0)))
        body = {"bytes": content} if "protobuf" in self.headers.get("content-type", "") else json.loads(content or "{}")
        request = Request(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        provider.requests.append(request)
        result = provider.script(request)
        if isinstance(result, Fail):
            error = {"error": {"message": result.message, "type": "error", "param": None, "code": None}}
            return self._send(result.status, error, result.headers)
        if isinstance(result, Raw):
            return self._send(result.status, result.body, result.headers)
        completion = provider.completion(result if isinstance(result, list) else [result])
        if not body.get("stream"):
            return self._send(200, completion, {})
        chunks = chunks_of(completion, (body.get("stream_options") or {}).get("include_usage"))
        return self._send(200, [*map(event, chunks), b"data: [DONE]\n\n"], {})

    do_GET = do_POST

    def _send(self, status, body, headers):
        streamed = not isinstance(body, dict)
        content = b"" if streamed else json.dumps(body).encode()
        framing = {"transfer-encoding": "chunked"} if streamed else {"content-length": len(content)}
        self.send_response(status)
        kind = "text/event-stream" if streamed else "application/json"
        for name, value in {"content-type": kind, **framing, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        for piece in body if streamed else ():
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
        self.wfile.write(b"0\r\n\r\n" if streamed else content)

    def log_message(self, *_):
        pass
