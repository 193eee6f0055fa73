"""Responses API bodies. A response is one answer, so `replies` holds one. No function changes its arguments."""

import json
import time
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from guard.core import dialects
from guard.core.answer import Completion
from guard.core.verdict import Reply
from guard.models.hosted import is_the_apps, provider_runs_tools
from guard.wire import chat, references
from guard.wire.data import Json, field_of, has_its_own_ending, mapping, objects, string, withholds, without

_CALLS = ("function_call", "custom_tool_call", "computer_call", "local_shell_call", "apply_patch_call")
_WITHOUT_ANSWER = ("queued", "in_progress", "failed", "cancelled")


def conversation(params: Mapping[str, Any]) -> list[Json]:
    """The request's instructions and input as chat messages."""
    instructions = params.get("instructions")
    system = [{"role": "system", "content": instructions}] if string(instructions) else objects(instructions)
    return [*system, *filter(None, map(_as_message, _input(params)))]


def is_call(item: Json) -> bool:
    """The app must carry it out. The provider has already made any other."""
    tool = string(item.get("type")).removesuffix("_call")
    is_eithers = tool in dialects.EITHERS_TOOLS and item["type"] != tool
    return is_the_apps({**item, "type": tool}) if is_eithers else item.get("type") in _CALLS


def conversation_id(params: Mapping[str, Any]) -> str | None:
    """The stored conversation that the request continues, and that its answer will be added to."""
    named = params.get("conversation")
    return string(named) or string(mapping(named).get("id")) or None


def after(history: Sequence[Json], params: Json) -> Json:
    """The request with its stored conversation's items written out."""
    # An id refers to stored reasoning, which a request that stores nothing may not do.
    earlier = [without(item, "id") for item in history if item.get("type") != "reasoning"]
    return {**params, "input": [*earlier, *_input(params)]}


def sample_params(params: Json) -> Json:
    """The request, such that repeating it leaves nothing on the server."""
    return {**without(params, "conversation", "background"), "store": False}


def read(body: Mapping[str, Any]) -> Completion:
    """The answer in a body. There is none if the response failed, or is still waiting, before its first item."""
    items, usage = objects(body.get("output")), mapping(body.get("usage"))
    parts = [part for item in _answering(items) for part in objects(item.get("content"))]
    choice = {
        "finish_reason": _finish_reason(body),
        "logprobs": {"content": [token for part in parts for token in objects(part.get("logprobs"))]},
        "message": {
            "content": "".join(string(part.get("text")) for part in parts if part.get("type") == "output_text"),
            "refusal": "".join(string(part.get("refusal")) for part in parts),
            "tool_calls": [_as_tool_call(item) for item in items if is_call(item)],
        },
    }
    answered = items or ("output" in body and body.get("status") not in _WITHOUT_ANSWER)
    tokens = {"prompt_tokens": usage.get("input_tokens"), "completion_tokens": usage.get("output_tokens")}
    found = chat.read({"id": body.get("id"), "usage": tokens, "choices": [choice] if answered else []})
    if provider_runs_tools({"tools": body.get("tools")}) or any(map(_is_the_providers, items)):
        return replace(
            found, answers=tuple(own.model_copy(update={"had_provider_tools": True}) for own in found.answers)
        )
    return found


def _finish_reason(body: Mapping[str, Any]) -> str:
    reason = string(mapping(body.get("incomplete_details")).get("reason")).replace("max_output_tokens", "length")
    return reason or (
        status if (status := string(body.get("status"))) in ("failed", "cancelled", "incomplete") else "stop"
    )


def _is_the_providers(item: Json) -> bool:
    return string(item.get("type")).endswith("_call") and not is_call(item)


def write(completion: Completion, model: str) -> Json:
    """The body in which a server would have sent the first answer."""
    answer, name = completion.answers[0], uuid.uuid4().hex
    part = {"type": "refusal", "refusal": answer.text} if answer.refused else _text_part(answer.text)
    output = [_message(f"msg_{name}", part)] if answer.text or not answer.tool_calls else []
    for index, call in enumerate(answer.tool_calls):
        ids = {"id": f"fc_{name}{index}", "call_id": call.id or f"call_{name}{index}"}
        called = {"name": call.name, "arguments": call.arguments}
        output.append({"type": "function_call", "status": "completed", **ids, **called})
    return {
        "id": f"resp_{name}",
        "object": "response",
        "created_at": int(time.time()),
        "model": model,
        "status": "incomplete" if answer.cut_off else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if answer.cut_off else None,
        "output": output,
        "parallel_tool_calls": True,
        "tool_choice": "auto",
        "tools": [],
    }


def apply(body: Json, replies: Sequence[Reply]) -> Json:
    """The body that the caller gets, with the verdict on the top level."""
    (reply,) = replies
    if not changes(body, reply):
        return {**body, **field_of(replies)}
    items = objects(body.get("output"))
    changed: Json = {"output": [_stand_in(body, reply)]}
    if has_its_own_ending(reply, _finish_reason(body)):
        changed |= {"status": "completed", "incomplete_details": None}
    elif not withholds(reply):
        changed["output"] = _reworded(items, read(body).answers[0].text, reply.text) or [*items, *changed["output"]]
    # The SDK computes `output_text`, but some servers send it too.
    return {**body, **changed, **({"output_text": reply.text} if "output_text" in body else {}), **field_of(replies)}


def changes(body: Json, reply: Reply) -> bool:
    return any(chat.changes(answer, reply) for answer in read(body).answers)


def emptied(body: Json) -> Json:
    """The body without what the model wrote."""
    return {**without(body, "output_text"), "output": []} if body.get("output") or body.get("output_text") else body


def _input(params: Mapping[str, Any]) -> list[Json]:
    given = params.get("input")
    return [{"role": "user", "content": given}] if isinstance(given, str) else objects(given)


def _as_message(item: Json) -> Json | None:
    kind = string(item.get("type"))
    if "role" in item:
        return {"role": item["role"], "content": item.get("content")}
    if is_call(item):
        return {"role": "assistant", "content": None, "tool_calls": [_as_tool_call(item)]}
    if kind.endswith("_call_output") or (kind == "tool_search_output" and item.get("execution") == "client"):
        return {"role": "tool", "tool_call_id": item.get("call_id"), "content": _result(item)}
    return None


def _result(item: Json) -> Any:
    """A shell gives its streams and exit code as objects, and a search for tools their definitions."""
    output = item.get("output", item.get("tools"))
    is_data = item["type"] == "tool_search_output" or any("stdout" in part for part in objects(output))
    return json.dumps(output[0] if len(output) == 1 else output) if is_data and isinstance(output, list) else output


def _as_tool_call(item: Json) -> Json:
    action = item.get("action") or item.get("actions") or item.get("operation") or {}
    arguments = item.get("arguments") or item.get("input") or json.dumps(action)
    name = ".".join(filter(None, [string(item.get("namespace")), string(item.get("name"))])) or item["type"]
    return {"id": item.get("call_id"), "type": "function", "function": {"name": name, "arguments": arguments}}


def _answering(items: Sequence[Json]) -> list[Json]:
    """The messages that are the answer. Commentary on the way to it would spoil the comparison of JSON."""
    messages = [item for item in items if item.get("type") == "message"]
    return [message for message in messages if message.get("phase") != "commentary"] or messages


def _text_part(text: str) -> Json:
    return {"type": "output_text", "text": text, "annotations": [], "logprobs": []}


def _stand_in(body: Json, reply: Reply) -> Json:
    part = _text_part(reply.text) if reply.refusal is None else {"type": "refusal", "refusal": reply.refusal}
    # Not the withheld message's id: sent back as history, that would stand for the stored original.
    return _message(references.name_for(string(body.get("id")), reply.refusal or reply.text), part)


def _message(name: str, part: Json) -> Json:
    return {"id": name, "type": "message", "role": "assistant", "status": "completed", "content": [part]}


def _reworded(items: Sequence[Json], served: str, text: str) -> list[Json] | None:
    messages = _answering(items)
    if not messages:
        return None
    last = messages[-1]
    parts = objects(last.get("content"))
    if text.startswith(served) and parts and parts[-1].get("type") == "output_text":
        # Citations point into the text by offset, so they stay true when it only grows.
        grown = {**parts[-1], "text": string(parts[-1].get("text")) + text.removeprefix(served)}
        return [{**item, "content": [*parts[:-1], grown]} if item is last else item for item in items]
    refuses = bool(parts) and all(part.get("type") == "refusal" for part in parts)
    part = {"type": "refusal", "refusal": text} if refuses else _text_part(text)
    kept = [item for item in items if item is last or not any(item is message for message in messages)]
    return [{**item, "content": [part]} if item is last else item for item in kept]
