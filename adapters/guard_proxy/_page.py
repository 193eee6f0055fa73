"""The try-it page, and the route that it asks through."""

from collections.abc import Sequence
from dataclasses import replace

from starlette.requests import Request
from starlette.responses import Response

from guard import Answer, Reply
from guard.language.prompt import Prompt
from guard.offline.display import CONTENT_POLICY, displayed, page_file
from guard.wire.apis import CHAT
from guard.wire.data import Json, without
from guard_proxy._exchange import Exchange
from guard_proxy._guarded import guarded

FILES = {"/": "try.html", "/page.js": "try.js", "/verdict.js": "verdict.js", "/page.css": "pages.css"}


async def page(request: Request) -> Response:
    content, kind = page_file(FILES[request.scope["path"].removeprefix(request.scope.get("root_path", ""))])
    headers = {"content-security-policy": CONTENT_POLICY, "x-content-type-options": "nosniff", "content-type": kind}
    return Response(content, headers=headers)


async def try_it(exchange: Exchange, body: Json) -> None:
    """A Chat Completion, with the model's own text beside it, since spans do not point into an edited reply."""

    def with_display(served: Json, replies: Sequence[Reply]) -> Json:
        reply, verdict = replies[0], replies[0].verdict
        is_shown = (
            verdict.withheld is None or verdict.reveal_withheld or (verdict.repaired and verdict.edit != "remove")
        )
        answer = Answer(text=reply.original, tool_calls=reply.tool_calls) if is_shown else None
        display = displayed(Prompt.of(CHAT.conversation(body)), answer, verdict)
        return {**CHAT.apply(served, replies), "display": display}

    await guarded(replace(CHAT, apply=with_display), exchange, without(body, "stream", "n"))
