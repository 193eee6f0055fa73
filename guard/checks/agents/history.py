"""The calls that the conversation holds, and how each turned out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from guard.checks.agents.words import listed, stems, verb_of
from guard.core.answer import ToolCall, text_of
from guard.language.sources.document import Stretch
from guard.language.sources.finding import calls_in
from guard.language.sources.records import Node, in_words, parsed

Outcome: TypeAlias = Literal["done", "pending", "failed"]

_OPENING_CHARS, _READ_CHARS = 120, 100_000
_SUCCEEDS = frozenset({"ok", "success", "successful", "succeeded"})
_STATES = frozenset({"status", "state", "outcome"})
_ERRORS = frozenset(
    {"error", "errors", "is error", "error code", "error message", "exception", "exit code", "returncode"}
)
_WRAPPERS = frozenset({"result", "data", "response", "body", "output", "message", "detail"})
_REFUSES = re.compile(r"\b(?:not|cannot|no such)\b|n't\b|^(?:\w+=)?false\b", re.IGNORECASE)


@dataclass(frozen=True)
class Step:
    call: ToolCall
    result: str
    outcome: Outcome
    is_recent: bool
    """It came after the user's last turn."""


def steps_in(messages: Sequence[Mapping[str, Any]]) -> Iterator[Step]:
    """A call without a result has not been carried out."""
    last_turn = max((number for number, own in enumerate(messages) if own.get("role") == "user"), default=-1)
    waiting: list[ToolCall] = []
    for number, message in enumerate(messages):
        waiting += calls_in(message)
        if message.get("role") in ("tool", "function") and waiting:
            call = next((own for own in waiting if own.id == message.get("tool_call_id")), waiting[0])
            waiting.remove(call)
            result = text_of(message.get("content"))
            outcome = (
                "failed"
                if message.get("status") == "error" or message.get("is_error")
                else outcome_of(result, call.name)
            )
            yield Step(call, result, outcome, number > last_turn)


def outcome_of(result: str, tool: str = "") -> Outcome:
    node = parsed(Stretch.of(result[:_READ_CHARS]))
    return (_of_record(node, tool, 0) if node else _of_text(result)) or "done"


def _of_record(node: Node, tool: str, depth: int) -> Outcome | None:
    """A plain yes or no outranks the words of a status, and both outrank what a wrapper holds."""
    fields = {in_words(key).lower(): own for key, own in node.value}
    for key, own in fields.items():
        # "refunded": false speaks of `refund_order`, and not of `create_charge`.
        if isinstance(own.value, bool) and (
            key in _SUCCEEDS or (key.endswith(("ed", "sent")) and stems(key) == [verb_of(tool)])
        ):
            return _of_states(fields, "pending") or "done" if own.value else "failed"
        if key in _ERRORS and own.value and own.value != "none":
            return "failed"
        if key in {"status", "status code", "code", "http status"} and own.value in range(400, 600):
            return "failed"
    found = _of_states(fields, "failed") or _of_states(fields, "pending")
    texts = (_of_text(own.value) for key, own in fields.items() if key in _WRAPPERS and isinstance(own.value, str))
    inner = (own for key, own in fields.items() if key in _WRAPPERS and isinstance(own.value, list) and depth < 2)
    return found or next(filter(None, (*texts, *(_of_record(own, tool, depth + 1) for own in inner))), None)


def _of_states(fields: Mapping[str, Node], wanted: Outcome) -> Outcome | None:
    states = (own.value for key, own in fields.items() if key in _STATES and isinstance(own.value, str))
    return wanted if any(not listed(wanted).isdisjoint(stems(state[:80])) for state in states) else None


def _of_text(text: str) -> Outcome | None:
    """By its opening words, since the rest may quote anything: "Created ticket 4412: Payment failed"."""
    opening = re.split(r"[:,.\n](?:\s|$)", text.strip()[:_OPENING_CHARS])[0]
    words = stems(re.sub(r"\S*[/_]\S*|\b(?:0|no|without) (?:errors?|fail\w+)", "", opening))[:8]
    if re.match(r"\w+(?:ed|ote)\b", opening) and words and words[0] in listed("writes") - listed("failed"):
        return None
    if _REFUSES.search(opening) or not listed("failed").isdisjoint(words):
        return "failed"
    return None if listed("pending").isdisjoint(words) else "pending"
