"""What each route under /v1 does with a request."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field, ValidationError

from guard import Answer
from guard.wire import encoding, headers
from guard.wire.apis import CHAT
from guard.wire.data import Json, mapping, objects, string, without
from guard.wire.errors import BrokenReplyError
from guard_proxy._errors import bad_request
from guard_proxy._exchange import Exchange
from guard_proxy._guarded import refuse_if_unassessable
from guard_proxy._routing import Route


class _ToAssess(BaseModel):
    question: str | None = None
    messages: list[dict[str, Any]] | None = None
    answer: Answer
    samples: Annotated[list[Answer], Field(max_length=32)] | None = None
    context: str | list[str] | None = None


async def assess(exchange: Exchange, body: Json) -> None:
    """The verdict on an answer that the caller has. The body's other keys go to the model, for the samples."""
    try:
        given = _ToAssess.model_validate(body)
    except ValidationError as error:
        problem = error.errors()[0]
        raise bad_request(f"{problem['loc'][0]!r}: {problem['msg']}.") from None
    if not (given.messages or given.question):
        raise bad_request("Give the 'question', or the 'messages', that the answer is to.")
    messages, guard = given.messages or [{"role": "user", "content": given.question}], exchange.route.policy.guard
    source = exchange.source(CHAT, {**without(body, *_ToAssess.model_fields, "stream"), "messages": messages})
    if given.samples is not None:
        model = source.model if body.get("model") else None
        verdict = await guard.ascore(
            messages, given.answer, given.samples, context=given.context, tools=body.get("tools"), model=model
        )
    else:
        refuse_if_unassessable(guard, source)
        async with guard.abegin(
            messages, source, context=given.context, repair=False, record_id=exchange.responder.request_id
        ) as assessment:
            verdict = (await assessment.finish(given.answer, wait=True)).verdict
    await exchange.responder.whole(verdict.model_dump_json().encode(), headers.summary([verdict]))


async def pass_through(path: str, routes: Sequence[Route], exchange: Exchange, body: Json | None) -> None:
    async def attempt(last: bool) -> None:
        content, passed = await exchange.fetch(path, body, last)
        if (reply := encoding.decode(content)) is None:
            raise BrokenReplyError
        await exchange.responder.whole(_own_models(routes, content, reply) if path == "models" else content, passed)

    await exchange.retrying(attempt)


def _own_models(routes: Sequence[Route], content: bytes, listing: Json) -> bytes:
    """A caller is shown only the names that it may ask for."""
    if all("*" in route.deployment.models for route in routes):
        return content
    found = {string(mapping(model).get("id")): model for model in objects(listing.get("data"))}
    named = [name for route in routes for name in route.deployment.models if not set(name) & set("*?[")]
    found = {name: {"id": name, "object": "model", "created": 0, "owned_by": "guard"} for name in named} | found
    served = [model for name, model in found.items() if any(route.serves(name) for route in routes)]
    return encoding.encode({**listing, "data": served})
