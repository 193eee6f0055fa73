"""The Messages API for the scripted provider, as Anthropic, Bedrock and Vertex serve it."""

import base64
import itertools
import json
import struct
import zlib

from tests.provider import Fail, Raw, Say, event

_numbers = itertools.count()
_ENDINGS = {"stop": "end_turn", "length": "max_tokens", "tool_calls": "tool_use", "content_filter": "refusal"}


def is_called(path):
    return path.endswith(("/messages", "/invoke", "/invoke-with-response-stream", "awPredict"))


def reply(request, said):
    """`said` is text, a Say, or a list of content blocks."""
    body = request.body
    if not isinstance(body.get("max_tokens"), int) or {"n", "logprobs", "store", "stream_options"} & body.keys():
        return Fail(400, "The request has a field too many or too few.")
    if body.get("temperature", 1) > 1 or body["messages"][0]["role"] != "user":
        return Fail(400, "The request is not valid.")
    message = message_of(said)
    if request.path.endswith("response-stream"):
        return Raw(list(map(framed, events_of(message))), {"content-type": "application/vnd.amazon.eventstream"})
    return Raw(list(map(named, events_of(message))) if body.get("stream") else message)


def message_of(said):
    say = Say(said) if isinstance(said, str) else Say(None) if isinstance(said, list) else said
    blocks = list(said) if isinstance(said, list) else []
    if thought := say.message.get("reasoning_content"):
        blocks.append({"type": "thinking", "thinking": thought, "signature": "signed"})
    if say.text:
        blocks.append({"type": "text", "text": say.text})
    for call in say.message.get("tool_calls", ()):
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        blocks.append({"type": "tool_use", "id": call["id"], "name": name, "input": arguments})
    return {
        "id": f"msg_{next(_numbers)}",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": blocks,
        "stop_reason": _ENDINGS.get(say.finish_reason, say.finish_reason),
        "stop_sequence": None,
        "usage": {"input_tokens": 7, "output_tokens": 3},
    }


def events_of(message):
    yield {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}}
    yield {"type": "ping"}
    for index, block in enumerate(message["content"]):
        empty, deltas = _in_pieces(block)
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 3}}
    yield {"type": "message_stop"}


def _in_pieces(block):
    def pieces(kind, key, text):
        return [{"type": kind, key: text[start : start + 4]} for start in range(0, len(text), 4)]

    if block["type"] == "text":
        cited = [{"type": "citations_delta", "citation": own} for own in block.get("citations", ())]
        empty = {"type": "text", "text": "", **({"citations": []} if cited else {})}
        return empty, cited + pieces("text_delta", "text", block["text"])
    if block["type"] == "thinking":
        signed = {"type": "signature_delta", "signature": block["signature"]}
        empty = {"type": "thinking", "thinking": "", "signature": ""}
        return empty, [*pieces("thinking_delta", "thinking", block["thinking"]), signed]
    return {**block, "input": {}}, pieces("input_json_delta", "partial_json", json.dumps(block["input"]))


def named(data):
    return f"event: {data['type']}\n".encode() + event(data)


def framed(data):
    """AWS's event stream: two lengths and their checksum, the headers, the payload, and a checksum of it all."""
    fields = {b":event-type": b"chunk", b":content-type": b"application/json", b":message-type": b"event"}
    headers = b"".join(bytes([len(key)]) + key + struct.pack(">BH", 7, len(own)) + own for key, own in fields.items())
    payload = json.dumps({"bytes": base64.b64encode(json.dumps(data).encode()).decode()}).encode()
    lengths = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    frame = lengths + struct.pack(">I", zlib.crc32(lengths)) + headers + payload
    return frame + struct.pack(">I", zlib.crc32(frame))
