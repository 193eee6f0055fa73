"""Bodies of Anthropic's Messages API. A message is one answer, so `replies` holds one.

No function changes its arguments.
"""

import uuid
from collections.abc import Mapping, Sequence
from typing import Any

from guard.core.answer import Completion, choice_of, text_of
from guard.core.verdict import Reply
from guard.wire import chat, encoding
from guard.wire.data import Json, field_of, has_its_own_ending, integer, mapping, objects, string, withholds, without

_ENVELOPE = ("id", "type", "role", "model", "usage", "stop_reason", "stop_sequence", "stop_details", "container")
_PROMPT_TOKENS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")
# These belong to the caller's own call. An answer of a fallback model is no sample of this one.
_CALLERS_OWN = ("fallbacks", "fallback_credit_token", "diagnostics", "resumption")
_USUAL_LIMIT = 4096


def conversation(params: Mapping[str, Any]) -> list[Json]:
    """The system prompt and the messages. `Prompt` reads their blocks."""
    system = [{"role": "system", "content": params["system"]}] if params.get("system") else []
    return [*system, *objects(params.get("messages"))]


def sample_params(params: Json) -> Json:
    starts_a_thread = mapping(params.get("thread")).get("type") == "create"
    return without(params, *_CALLERS_OWN, *(["thread"] if starts_a_thread else []))


def outgoing(params: Mapping[str, Any]) -> Json:
    """A request of the guard's own, which may be written as for Chat Completions, as this API takes it."""
    body, turns = (
        {"max_tokens": _USUAL_LIMIT, **without(params, "n", "logprobs", "store")},
        objects(params.get("messages")),
    )
    if "temperature" in body:
        body["temperature"] = min(body["temperature"], 1.0)
    if turns and turns[0].get("role") == "system" and not body.get("system"):
        body |= {"system": text_of(turns[0].get("content")), "messages": turns[1:]}
    return body


def read(body: Mapping[str, Any]) -> Completion:
    usage = mapping(body.get("usage"))
    tokens = {
        "prompt_tokens": sum(integer(usage.get(name)) for name in _PROMPT_TOKENS),
        "completion_tokens": usage.get("output_tokens"),
    }
    message = {"type": "message", "content": objects(body.get("content")), "stop_reason": _ending(body)}
    choices = [choice_of(message)] if isinstance(body.get("content"), list) else []
    return chat.read({"id": body.get("id"), "usage": tokens, "choices": choices})


def write(completion: Completion, model: str) -> Json:
    """The body in which a server would have sent the first answer."""
    answer, name = completion.answers[0], uuid.uuid4().hex
    calls = [
        {
            "type": "tool_use",
            "id": call.id or f"toolu_{name}{index}",
            "name": call.name,
            "input": encoding.decode(call.arguments.encode()) or {},
        }
        for index, call in enumerate(answer.tool_calls)
    ]
    ended = "refusal" if answer.refused else "max_tokens" if answer.cut_off else "tool_use" if calls else "end_turn"
    return {
        "id": f"msg_{name}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [*([text_block(answer.text)] if answer.text else []), *calls],
        "stop_reason": ended,
        "stop_sequence": None,
        "usage": {"input_tokens": completion.prompt_tokens, "output_tokens": completion.completion_tokens},
    }


def apply(body: Json, replies: Sequence[Reply]) -> Json:
    """The body that the caller gets, with the verdict on the top level."""
    (reply,), (answer,) = replies, read(body).answers
    if withholds(reply):
        body = {key: body[key] for key in _ENVELOPE if key in body} | _stand_in(body, reply)
    elif reply.text != answer.text:
        body = {**body, "content": _reworded(objects(body["content"]), answer.text, reply.text)}
    return {**body, **field_of(replies)}


def changes(body: Json, reply: Reply) -> bool:
    return any(chat.changes(answer, reply) for answer in read(body).answers)


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def is_text(block: Json) -> bool:
    return block.get("type") == "text"


def _ending(body: Mapping[str, Any]) -> str:
    """Only a stream that broke off has none."""
    return string(body.get("stop_reason")) or "incomplete"


def _stand_in(body: Json, reply: Reply) -> Json:
    if reply.refusal is not None:  # The SDK parses every text block, so there must be none.
        details = {"type": "refusal", "category": None, "explanation": reply.refusal}
        return {"content": [], "stop_reason": "refusal", "stop_sequence": None, "stop_details": details}
    ending = {"stop_reason": "end_turn", "stop_sequence": None, "stop_details": None}
    return {
        "content": [text_block(reply.text)],
        **(ending if has_its_own_ending(reply, _ending(body)) else {}),
    }


def _reworded(blocks: Sequence[Json], served: str, text: str) -> list[Json]:
    places = [place for place, block in enumerate(blocks) if is_text(block)]
    if text.startswith(served):
        # Many apps read only the first text block. One with citations must say no more than they do.
        grows = places and not (last := blocks[places[-1]]).get("citations")
        if not grows:
            return [*blocks, text_block(text.removeprefix(served))]
        grown = {**last, "text": string(last.get("text")) + text.removeprefix(served)}
        return [grown if block is last else block for block in blocks]
    # Citations point into the documents, so they outlive an edit, though not their places in the text.
    cited = [own for place in places for own in objects(blocks[place].get("citations"))]
    merged = text_block(text) | ({"citations": cited} if cited else {})
    return [merged if at == places[0] else own for at, own in enumerate(blocks) if at not in places[1:]]
