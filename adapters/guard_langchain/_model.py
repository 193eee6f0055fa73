"""The guarded chat model."""

from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import aclosing, closing
from dataclasses import replace
from typing import Any

from langchain_core.callbacks import AsyncCallbackManagerForLLMRun, CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from pydantic import Field

from guard import Check, Guard, Judge, PolicyLike, ProfileLike, Reply
from guard._settings import OnVerdict
from guard.engine.gate import AsyncStreamGate, StreamGate
from guard_langchain import _scripted, _untraced
from guard_langchain._call import Call
from guard_langchain._chunks import ChunkFormat, not_last
from guard_langchain._reading import answer_of, response_id, structured_withholding
from guard_langchain._runnables import with_models_replaced
from guard_langchain._structured import WithheldOutput, raising_when_withheld, reporting_when_withheld
from guard_langchain._wrapper import Wrapper
from guard_langchain._writing import replied


class GuardedChatModel(Wrapper):
    """Any chat model, with a verdict on each reply and withheld replies replaced.

    Callbacks, traces and streams see one run, this model's, so a withheld answer reaches none of them.
    """

    guard: Guard = Field(exclude=True, repr=False)
    parsed: bool = Field(default=False, repr=False)
    """A parser follows this model."""
    in_agent: bool = Field(default=False, repr=False)
    """The middleware ends the run on an abstention, so nothing parses one and it can be the message's content."""
    approvable: frozenset[str] = Field(default=frozenset(), repr=False)
    """The middleware puts a doubtful call of these tools to a person, so it is kept, and `would` has the action."""

    def __init__(
        self,
        model: Runnable[LanguageModelInput, BaseMessage],
        policy: PolicyLike | None = None,
        *,
        profile: ProfileLike | None = None,
        on_verdict: OnVerdict | None = None,
        checks: Sequence[Check] = (),
        judge: Judge | None = None,
        **fields: Any,
    ) -> None:
        """`model` may have tools or keywords bound. Other keywords are a chat model's own, such as `tags`."""
        guard = fields.pop("guard", None) or Guard(
            policy, profile=profile, on_verdict=on_verdict, checks=checks, judge=judge
        )
        super().__init__(model, guard=guard, **fields)

    def with_structured_output(
        self, schema: Any = None, *, include_raw: bool = False, **kwargs: Any
    ) -> Runnable[LanguageModelInput, Any]:
        """The wrapped model's own method and parser.

        An abstention raises `guard.Withheld`, or with `include_raw=True` is returned as `parsing_error`.
        """
        guarded: list[BaseChatModel] = []

        def guarding(model: BaseChatModel) -> Runnable[Any, Any]:
            guarded.append(self.model_copy(update={"wrapped": model, "parsed": True}))
            return guarded[-1] if include_raw else guarded[-1] | raising_when_withheld()

        own = self.wrapped.with_structured_output(schema, include_raw=include_raw, **kwargs)
        chain = with_models_replaced(own, guarding)
        if not guarded:
            # The model is out of reach inside its own chain, so LangChain's general one, of a tool call, is used.
            general = BaseChatModel.with_structured_output(self.wrapped, schema, include_raw=include_raw)
            chain = with_models_replaced(general, guarding)
        return chain | reporting_when_withheld() if include_raw else chain

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> ChatResult:
        keywords = self._keywords(stop, kwargs)
        with self._call(messages, keywords).begin(self.guard) as assessment:
            with _untraced.outside_the_run():
                served = _scripted.result(keywords) or self.wrapped._generate_with_cache(messages, **keywords)
            replies = [assessment.finish(answer_of(each), response_id(served)) for each in served.generations]
        return replied(served, [self._worded(reply) for reply in replies])

    async def _agenerate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: AsyncCallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> ChatResult:
        keywords = self._keywords(stop, kwargs)
        async with self._call(messages, keywords).abegin(self.guard) as assessment:
            with _untraced.outside_the_run():
                served = _scripted.result(keywords) or await self.wrapped._agenerate_with_cache(messages, **keywords)
            replies = [await assessment.finish(answer_of(each), response_id(served)) for each in served.generations]
        return replied(served, [self._worded(reply) for reply in replies])

    def _stream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> Iterator[ChatGenerationChunk]:
        keywords = self._keywords(stop, kwargs)
        scripted = _scripted.result(keywords)
        served = _scripted.stream(scripted) if scripted else _untraced.stream(self.wrapped, messages, keywords)
        with self._call(messages, keywords).begin(self.guard, streams=True) as assessment:
            gate = StreamGate(ChunkFormat(self.wrapped, self._worded), assessment)
            with closing(gate.relay(served)) as chunks:
                for chunk in chunks:
                    yield chunk if gate.settled else not_last(chunk)

    async def _astream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: AsyncCallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> AsyncIterator[ChatGenerationChunk]:
        keywords = self._keywords(stop, kwargs)
        scripted = _scripted.result(keywords)
        served = _scripted.astream(scripted) if scripted else _untraced.astream(self.wrapped, messages, keywords)
        async with self._call(messages, keywords).abegin(self.guard, streams=True) as assessment:
            gate = AsyncStreamGate(ChunkFormat(self.wrapped, self._worded), assessment)
            async with aclosing(gate.relay(served)) as chunks:
                async for chunk in chunks:
                    yield chunk if gate.settled else not_last(chunk)

    def _call(self, messages: list[BaseMessage], keywords: dict[str, Any]) -> Call:
        # An agent that did not get its structured response asks again at once, and would until an answer slipped by.
        asks_again = messages and keywords.get("tool_choice") and not (self.in_agent or self.parsed)
        if asks_again and (verdict := structured_withholding(messages[-1])):
            raise WithheldOutput(verdict)
        return Call(self.wrapped, messages, keywords, parsed=self.parsed)

    def _worded(self, reply: Reply) -> Reply:
        calls = reply.verdict.withheld_calls
        if calls and self.approvable.issuperset(call.name for call in calls):
            kept = {"action": "forward", "would": reply.verdict.action, "withheld": None, "withheld_calls": ()}
            return Reply(reply.original, reply.verdict.model_copy(update=kept), None, calls, reply.original)
        return replace(reply, text=reply.refusal) if self.in_agent and reply.refusal else reply
