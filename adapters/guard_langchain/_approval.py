"""Putting a doubtful tool call to a person, in the format of LangChain's own human-in-the-loop middleware."""

from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage
from langgraph.types import interrupt

from guard import InputError
from guard.wire.data import FIELD, mapping

_DECISIONS = ["approve", "edit", "reject"]


def put_to_a_person(messages: Sequence[BaseMessage]) -> list[BaseMessage]:
    """The step as they left it, and an answer to each call that they rejected. Empty if nothing was in doubt.

    It runs in a node of its own, so that resuming does not ask the model again.
    """
    step = next((message for message in reversed(messages) if isinstance(message, AIMessage)), None)
    verdict = mapping(step.response_metadata.get(FIELD)) if step else {}
    answered = {message.tool_call_id for message in messages[-1:] if isinstance(message, ToolMessage)}
    calls = [call for call in step.tool_calls if call["id"] not in answered] if step else []
    if not (step and calls and verdict.get("would") in {"abstain", "clarify"}):
        return []
    response = interrupt(
        {
            "action_requests": [
                {"name": own["name"], "args": own["args"], "description": verdict["reason"]} for own in calls
            ],
            "review_configs": [{"action_name": own["name"], "allowed_decisions": _DECISIONS} for own in calls],
            FIELD: dict(verdict),
        }
    )
    decisions = mapping(response).get("decisions")
    if not isinstance(decisions, list) or [mapping(own).get("type") in _DECISIONS for own in decisions] != [True] * len(
        calls
    ):
        raise InputError(
            f'Resume with {{"decisions": [...]}}: {len(calls)} in all, each of "type" approve, edit or reject.'
        )
    decided = {call["id"]: decision for call, decision in zip(calls, decisions, strict=True)}
    edited = step.model_copy(
        update={"tool_calls": [_edited(own, decided.get(own["id"], {})) for own in step.tool_calls]}
    )
    return [edited, *(_refusal(call, decided[call["id"]]) for call in calls if decided[call["id"]]["type"] == "reject")]


def _edited(call: ToolCall, decision: Mapping[str, Any]) -> ToolCall:
    if decision.get("type") != "edit":
        return call
    action = mapping(decision.get("edited_action"))
    if not isinstance(action.get("args"), dict):
        raise InputError('An edit needs "edited_action": {"name": ..., "args": {...}}.')
    return ToolCall(type="tool_call", id=call["id"], name=action.get("name", call["name"]), args=action["args"])


def _refusal(call: ToolCall, decision: Mapping[str, Any]) -> ToolMessage:
    """A provider accepts a call in the history only with an answer to it."""
    text = f"Rejected by a person, and not carried out. {decision.get('message') or ''}".strip()
    return ToolMessage(text, name=call["name"], tool_call_id=call["id"], status="error")
