"""Chat Completions bodies. `replies` are always one a choice, in the order of `read(body).answers`.

No function changes its arguments.
"""

import time
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from guard.core.answer import Answer, Completion, finish_reason_of, tokens_of
from guard.core.verdict import Reply
from guard.wire.data import Json, field_of, has_its_own_ending, integer, mapping, objects, string, withholds, without

# Servers add fields that quote the answer (citations, token ids, debug output), so only these go with a withheld one.
_ENVELOPE = frozenset(
    {"id", "object", "created", "model", "usage", "service_tier", "system_fingerprint", "prompt_filter_results"}
)
_CAUSES = ("error", "native_finish_reason", "content_filter_results")


def conversation(params: Mapping[str, Any]) -> list[Json]:
    """The request's messages. Malformed ones are left for the provider to object to."""
    return objects(params.get("messages"))


def sample_params(params: Json) -> Json:
    """OpenAI takes metadata only for a completion that it stores."""
    return without(params, "metadata") if params.get("store") else params


def read(body: Mapping[str, Any]) -> Completion:
    """The answers in a body. Unlike `Completion.from_chat`, it takes a field of the wrong type as absent."""
    usage = mapping(body.get("usage"))
    found = Completion.from_chat(
        {
            "id": string(body.get("id")) or None,
            "usage": {name: integer(usage.get(name)) for name in ("prompt_tokens", "completion_tokens")},
            "choices": [_well_formed(choice) for choice in objects(body.get("choices"))],
        }
    )
    return replace(found, tokens=tokens_of(body))


def write(completion: Completion, model: str) -> Json:
    """The body in which a server would have sent these answers."""
    tokens = {"prompt_tokens": completion.prompt_tokens, "completion_tokens": completion.completion_tokens}
    return {
        "id": f"chatcmpl-{uuid.uuid4().hex}",
        "object": "chat.completion",
        "created": int(time.time()),
        "model": model,
        "choices": [{"index": index, **_written(answer)} for index, answer in enumerate(completion.answers)],
        "usage": {**tokens, "total_tokens": sum(tokens.values())},
    }


def apply(body: Json, replies: Sequence[Reply]) -> Json:
    """The body that the caller gets: each choice as its reply has it, and the verdicts on the top level."""
    served = zip(objects(body.get("choices")), read(body).answers, replies, strict=True)
    choices = [_replied(choice, answer, reply) for choice, answer, reply in served]
    return {**envelope(body, replies), "choices": choices, **field_of(replies)}


def envelope(data: Json, replies: Sequence[Reply]) -> Json:
    """As much of a body's or a chunk's top level as may go out with these replies."""
    return bare_envelope(data) if any(map(withholds, replies)) else data


def bare_envelope(data: Json) -> Json:
    return {key: data[key] for key in data if key in _ENVELOPE}


def changes(answer: Answer, reply: Reply) -> bool:
    return withholds(reply) or reply.text != answer.text


def stand_in(reply: Reply) -> Json:
    """The fields of the message that takes a withheld one's place."""
    return {"content": reply.text if reply.refusal is None else None, "refusal": reply.refusal}


def finish_reason(choice: Json, reply: Reply) -> Any:
    """An answer that was cut off still is when it has been edited."""
    return "stop" if has_its_own_ending(reply, choice.get("finish_reason")) else choice.get("finish_reason")


def text_field(message: Json) -> str:
    """Where the served text is, and so where its replacement goes."""
    return "refusal" if message.get("refusal") and not message.get("content") else "content"


def _written(answer: Answer) -> Json:
    calls = [
        {
            "id": call.id or f"call_{uuid.uuid4().hex}",
            "type": "function",
            "function": {"name": call.name, "arguments": call.arguments},
        }
        for call in answer.tool_calls
    ]
    message = {
        "role": "assistant",
        "content": None if answer.refused or (calls and not answer.text) else answer.text,
        "refusal": answer.text if answer.refused else None,
        **({"tool_calls": calls} if calls else {}),
    }
    return {"message": message, "finish_reason": answer.finish_reason or ("tool_calls" if calls else "stop")}


def _replied(choice: Json, answer: Answer, reply: Reply) -> Json:
    if not changes(answer, reply):
        return choice
    if withholds(reply):
        message = {"role": "assistant", **stand_in(reply)}
        ended = finish_reason(choice, reply)
        causes = {key: choice[key] for key in _CAUSES if key in choice and ended != "stop"}
        if isinstance(causes.get("error"), dict):  # Its metadata may quote the answer.
            causes["error"] = {key: own for key, own in causes["error"].items() if key in ("code", "type", "message")}
        return {"index": choice.get("index", 0), "message": message, "finish_reason": ended, "logprobs": None, **causes}
    message = mapping(choice.get("message"))
    message = {**message, text_field(message): reply.text}
    if reply.text.startswith(answer.text):
        return {**choice, "message": message}
    # These spell out, or point into, text that is no longer there.
    message = without(message, "annotations", "audio")
    return {**without(choice, "token_ids"), "message": message, "logprobs": None}


def _well_formed(choice: Json) -> Json:
    message = mapping(choice.get("message"))
    logprobs = [token.get("logprob") for token in objects(mapping(choice.get("logprobs")).get("content"))]
    finite = all(isinstance(logprob, int | float) and -1e300 < logprob < 1e300 for logprob in logprobs)
    refusal = message.get("refusal") or mapping(message.get("provider_specific_fields")).get("refusal")
    calls = objects(message.get("tool_calls") or [message.get("function_call")])
    return {
        "finish_reason": finish_reason_of(choice),
        "logprobs": logprobs if finite else None,
        "message": {
            "content": message.get("content") or mapping(message.get("audio")).get("transcript"),
            "refusal": string(refusal),
            "tool_calls": [_well_formed_call(call) for call in calls],
        },
    }


def _well_formed_call(call: Json) -> Json:
    called = mapping(call.get("function") or call.get("custom")) or call
    arguments = called.get("arguments") or called.get("input")
    return {"id": string(call.get("id")) or None, "name": string(called.get("name")), "arguments": arguments}
