"""The guard for `create_agent`."""

import warnings
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse, hook_config
from langchain.agents.structured_output import StructuredOutputValidationError

from guard import Check, Guard, Judge, PolicyLike, ProfileLike
from guard._settings import OnVerdict
from guard.wire.data import FIELD
from guard_langchain._approval import put_to_a_person
from guard_langchain._model import GuardedChatModel
from guard_langchain._reading import structured_withholding, withholding


class GuardMiddleware(AgentMiddleware[AgentState[Any], Any, Any]):
    """Judges each step of an agent. A withheld step calls no tool, and ends the run with the abstention.

    List it last, so that it guards the model that other middleware has chosen.
    """

    def __init__(
        self,
        policy: PolicyLike | None = None,
        *,
        profile: ProfileLike | None = None,
        on_verdict: OnVerdict | None = None,
        checks: Sequence[Check] = (),
        judge: Judge | None = None,
        approval: bool = False,
    ) -> None:
        """With `approval`, a tool call that would be withheld raises LangGraph's interrupt, for a person to decide."""
        super().__init__()
        self.guard = Guard(policy, profile=profile, on_verdict=on_verdict, checks=checks, judge=judge)
        self._approval = approval and self.guard.policy.mode == "enforce"

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        try:
            return _checked(handler(self._guarded(request)))
        except StructuredOutputValidationError as error:
            return _abstention_in(error)

    async def awrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]]
    ) -> ModelResponse[Any]:
        try:
            return _checked(await handler(self._guarded(request)))
        except StructuredOutputValidationError as error:
            return _abstention_in(error)

    @hook_config(can_jump_to=["end"])
    def after_model(self, state: AgentState[Any], runtime: Any) -> dict[str, Any] | None:
        """An agent that lacks its structured response would otherwise ask again for ever."""
        messages = state["messages"]
        if self._approval and (decided := put_to_a_person(messages)):
            return {"messages": decided}
        return {"jump_to": "end"} if messages and structured_withholding(messages[-1]) else None

    @hook_config(can_jump_to=["end"])
    async def aafter_model(self, state: AgentState[Any], runtime: Any) -> dict[str, Any] | None:
        return self.after_model(state, runtime)

    def _guarded(self, request: ModelRequest[Any]) -> ModelRequest[Any]:
        # Judging the handler's result instead would be too late: by then its tokens have been streamed.
        names = frozenset(tool.name for tool in request.tools if self._approval and not isinstance(tool, dict))
        return request.override(
            model=GuardedChatModel(request.model, guard=self.guard, in_agent=True, approvable=names)
        )


def _checked(response: ModelResponse[Any]) -> ModelResponse[Any]:
    if not any(FIELD in message.response_metadata for message in response.result):
        warnings.warn(
            "A reply was not guarded, because a later middleware replaced the model or its reply. "
            "List GuardMiddleware last.",
            RuntimeWarning,
            stacklevel=1,
        )
    return response


def _abstention_in(error: StructuredOutputValidationError) -> ModelResponse[Any]:
    """`ProviderStrategy` parses every reply, an abstention too."""
    if withholding(error.ai_message) is None:
        raise error
    return ModelResponse(result=[error.ai_message])
