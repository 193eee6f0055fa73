"""The Responses API for the scripted provider: what a script says in Chat Completions' terms, said in this API's."""

import itertools
import json

from tests.adapters.anthropic import messages_api
from tests.provider import Fail, Raw, Say, event

_numbers = itertools.count()


def every_api(script):
    def scripted(request):
        said, path = script(request), request.path.partition("?")[0]
        if isinstance(said, Fail | Raw):
            return said
        if not path.endswith("/responses"):
            return messages_api.reply(request, said) if messages_api.is_called(path) else said
        body = response_of(said)
        return Raw([named(data) for data in events_of(body)] if request.body.get("stream") else body)

    return scripted


def calling(name, **arguments):
    call = {"id": f"call_{next(_numbers)}", "type": "function"}
    call["function"] = {"name": name, "arguments": json.dumps(arguments)}
    return Say(None, "tool_calls", message={"tool_calls": [call]})


def response_of(said):
    say = Say(said) if isinstance(said, str) else said
    number = next(_numbers)
    output = []
    if thought := say.message.get("reasoning_content"):
        output.append(
            {"id": f"rs_{number}", "type": "reasoning", "summary": [{"type": "summary_text", "text": thought}]}
        )
    if say.text is not None:
        logprobs = [{"token": say.text, "logprob": p, "bytes": [], "top_logprobs": []} for p in say.logprobs or ()]
        part = {"type": "output_text", "text": say.text, "annotations": [], "logprobs": logprobs}
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "status": "completed"}
        output.append({**message, "content": [part]})
    for call in say.message.get("tool_calls", ()):
        item = {"id": f"fc_{call['id']}", "type": "function_call", "call_id": call["id"], "status": "completed"}
        output.append(item | call["function"])
    cut = say.finish_reason == "length"
    return {
        "id": f"resp_{number}",
        "object": "response",
        "created_at": 1,
        "model": "scripted",
        "status": "incomplete" if cut else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
        "error": None,
        "output": output,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
        "usage": {
            "input_tokens": 7,
            "output_tokens": 3,
            "total_tokens": 10,
            "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        },
    }


def events_of(body):
    opening = {**body, "status": "in_progress", "output": [], "usage": None}
    events = [{"type": f"response.{stage}", "response": opening} for stage in ("created", "in_progress")]
    for index, item in enumerate(body["output"]):
        events += [{**data, "output_index": index} for data in _item_events(item)]
    events.append({"type": f"response.{body['status']}", "response": body})
    return [{**data, "sequence_number": number} for number, data in enumerate(events)]


def named(data):
    return f"event: {data['type']}\n".encode() + event(data)


def _item_events(item):
    blank = {"message": {"content": []}, "function_call": {"arguments": ""}, "reasoning": {"summary": []}}
    yield {"type": "response.output_item.added", "item": item | blank[item["type"]]}
    place = {"item_id": item["id"]}
    for index, part in enumerate(item.get("content", ())):
        place["content_index"] = index
        yield {"type": "response.content_part.added", **place, "part": {**part, "text": "", "logprobs": []}}
        yield from _written("output_text", "text", part["text"], {**place, "logprobs": []})
        yield {"type": "response.content_part.done", **place, "part": part}
    for index, part in enumerate(item.get("summary", ())):
        yield from _written("reasoning_summary_text", "text", part["text"], {**place, "summary_index": index})
    if "arguments" in item:
        yield from _written("function_call_arguments", "arguments", item["arguments"], {**place, "name": item["name"]})
    yield {"type": "response.output_item.done", "item": item}


def _written(kind, key, text, place):
    for start in range(0, len(text), 4):
        yield {"type": f"response.{kind}.delta", **place, "delta": text[start : start + 4]}
    yield {"type": f"response.{kind}.done", **place, key: text}
