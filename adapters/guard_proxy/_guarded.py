"""A guarded Chat Completion, Response or message, from the caller's body to its reply."""

import re
from collections.abc import Iterable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, nullcontext
from typing import Any, TypeAlias

from opentelemetry.trace import get_current_span

from guard import AsyncAssessment, Completion, Guard, Source
from guard.core.tracing import note_completion
from guard.engine.gate import AsyncStreamGate
from guard.engine.script import current_script
from guard.models.hosted import may_hide_tools
from guard.models.params import continues_a_thread
from guard.wire import encoding, headers, references, responses, sse
from guard.wire.apis import MESSAGES, RESPONSES, Api
from guard.wire.data import Json
from guard.wire.errors import BrokenReplyError, ReportedError
from guard.wire.event_format import EventFormat
from guard.wire.sample import SampleReader
from guard.wire.synthetic import scripted_reply
from guard.wire.threads import Turn
from guard_proxy._errors import bad_request
from guard_proxy._exchange import Exchange, as_http
from guard_proxy._timeouts import IdleTimer
from guard_proxy._upstream import Served

_CONVERSATION = re.compile(r"[\w-]{1,200}", re.ASCII)
_Gate: TypeAlias = AsyncStreamGate[sse.Event]


async def guarded(api: Api, exchange: Exchange, body: Json) -> None:
    guard = exchange.route.policy.guard
    body = references.written_out(body)
    conversation = responses.conversation_id(body) if api is RESPONSES else None
    whole = await _with_history(exchange, body, conversation) if conversation and not current_script() else body
    turn = Turn.of(exchange.account, body) if api is MESSAGES else None
    whole, body = (turn.whole, turn.outgoing) if turn else (whole, body)
    messages, source = api.conversation(whole), exchange.source(api, whole)
    if not (messages or body.get("prompt") or body.get("previous_response_id")):
        raise bad_request(f"{'input' if api is RESPONSES else 'messages'!r} must hold at least one message.")
    if body.get("background"):
        raise bad_request("A background response is fetched later, where the guard would not see it. Leave that out.")
    refuse_if_unassessable(guard, source)
    async with guard.abegin(messages, source, record_id=exchange.responder.request_id) as assessment:
        # A repeat would run the provider's tools again, or add a second answer to the stored conversation.
        repeatable = not (
            source.runs_provider_tools or may_hide_tools(body) or conversation or continues_a_thread(body)
        )
        call = _ServedCall(api, exchange, body, assessment, turn)
        try:
            await exchange.retrying(call.attempt, repeatable, source.model)
        except ReportedError as error:
            await call.report(error)
            raise


def refuse_if_unassessable(guard: Guard, source: Source[Any]) -> None:
    """Otherwise a caller could get round a strict policy by naming a tool that the provider runs."""
    policy = guard.policy
    unrepeated = source.runs_provider_tools and not policy.may_repeat_provider_tools
    if (
        unrepeated
        and policy.mode == "enforce"
        and (policy.on_error != "forward" or (guard.profile and guard.profile.guarantee))
    ):
        raise bad_request("This deployment must assess every answer, and cannot with tools that the provider runs.")


async def _with_history(exchange: Exchange, body: Json, conversation: str) -> Json:
    if not _CONVERSATION.fullmatch(conversation):
        raise bad_request("'conversation' must be a conversation's id.")
    try:
        return responses.after(await exchange.history(conversation), body)
    except (ConnectionError, TimeoutError) as error:
        raise as_http(error) from None


class _ServedCall:
    def __init__(
        self, api: Api, exchange: Exchange, body: Json, assessment: AsyncAssessment, turn: Turn | None
    ) -> None:
        self._api, self._exchange, self._body, self._assessment = api, exchange, body, assessment
        self._responder, self._turn = exchange.responder, turn

    async def report(self, error: ReportedError) -> None:
        """An error inside a 200 goes to the caller as it came, without any words that nobody has judged."""
        *_, data = self._api.redact([error.data])
        if not self._body.get("stream"):
            return await self._responder.whole(self._exchange.route.without_key(encoding.encode(data)), error.headers)
        # The SDK's stream helper fails on any Responses event that comes before the opening one.
        opening = [] if self._responder.has_spoken else self._api.redact(error.before)
        content = b"".join(sse.write(own, self._api.event_name(own)) for own in (*opening, data))
        await self._responder.stream(self._exchange.route.without_key(content), error.headers)
        return await self._responder.end()

    async def attempt(self, last: bool) -> None:
        exchange = self._exchange
        gate, decoder = AsyncStreamGate(EventFormat(self._api), self._assessment), sse.Decoder()
        received, unsent = bytearray(), list[sse.Event]()
        async with AsyncExitStack() as later:
            async with exchange.timeouts.timing(adaptive=not last) as timer, self._opening() as served:
                streams = self._body.get("stream") and not served.is_json
                if streams:
                    await later.enter_async_context(exchange.kept_alive(served.headers))
                with SampleReader(self._api, served.headers) as reader:
                    async for piece in served.pieces:
                        reader.feed(piece)
                        if streams:
                            await self._pass_on(gate, decoder.feed(piece), unsent, served.headers, timer)
                        else:
                            received += piece
                        timer.progress()
                note_completion(get_current_span(), completion := reader.completion())
            if received:
                await self._reply(bytes(received), completion, served.headers)
            else:
                await self._conclude(gate, unsent, served.headers)

    async def _pass_on(
        self,
        gate: _Gate,
        events: Iterable[sse.Event],
        unsent: list[sse.Event],
        passed: dict[str, str],
        timer: IdleTimer,
    ) -> None:
        async def flush() -> None:
            # Nothing goes out before the first token that is shown, so that the call can be tried again until then.
            if unsent and gate.started and (gate.has_shown or not self._assessment.holds):
                timer.disable_adapting()
                await self._responder.stream(_joined(unsent), passed)
                unsent.clear()

        for event in events:
            unsent += gate.feed(event)
            while gate.is_due:
                await flush()
                timer.pause()
                unsent += await gate.follow()
        await flush()

    def _opening(self) -> AbstractAsyncContextManager[Served]:
        if scripted := scripted_reply(self._api, self._body):
            return nullcontext(Served.of(scripted))
        return self._exchange.opening(self._api.path, self._body)

    async def _reply(self, content: bytes, completion: Completion, passed: dict[str, str]) -> None:
        if (body := encoding.decode(content)) is None or self._body.get("stream"):  # It is not what was asked for.
            raise BrokenReplyError
        replies = [await self._assessment.finish(answer, completion.id) for answer in completion.answers]
        if self._turn:
            self._turn.answered(body, replies)
        content = encoding.encode_like(content, body, self._api.apply(body, replies))
        await self._responder.whole(content, passed | headers.summary([reply.verdict for reply in replies]))

    async def _conclude(self, gate: _Gate, unsent: list[sse.Event], passed: dict[str, str]) -> None:
        unsent += gate.end()
        if gate.pending is None:
            raise BrokenReplyError
        unsent += await gate.judge()
        if self._turn:
            self._turn.answered(EventFormat(self._api).body(gate.served), gate.replies)
        summary = headers.summary([reply.verdict for reply in gate.replies])
        await self._responder.stream(_joined(unsent), passed | summary)
        await self._responder.end()


def _joined(events: list[sse.Event]) -> bytes:
    return b"".join(event.raw for event in events)
