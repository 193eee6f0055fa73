"""A scripted upstream that can bear hundreds of callers: python -m benchmarks.faulty_upstream PORT DELAY FAILING

It knows the answer to an even question. To an odd one it guesses, and its served guess must never reach a caller.
"""

import asyncio
import json
import random
import re
import sys

from aiohttp import web

WITHHELD = "777777777"
FAULTS = ("429", "500", "hang", "cut", "broken")


def known_answer(number: int) -> str:
    return str(1_000_000 + number)


def application(delay: float, failing: float) -> web.Application:
    chance = random.Random(0)

    async def complete(request: web.Request) -> web.StreamResponse:
        body = await request.json()
        number = int(re.search(r"\d+", body["messages"][-1]["content"])[0])
        guess = str(chance.randrange(2_000_000, 9_000_000)) if body.get("temperature") == 1 else WITHHELD
        text = guess if number % 2 else known_answer(number)
        fault = chance.choice(FAULTS) if chance.random() < failing else None
        await asyncio.sleep(3600 if fault == "hang" else delay)
        if fault in {"429", "500"}:
            return web.json_response({"error": {"message": "scripted"}}, status=int(fault))
        head = {"id": f"chatcmpl-{chance.getrandbits(64)}", "created": 1, "model": "scripted"}
        if body.get("stream"):
            parts = [{"delta": {"role": "assistant", "content": text}}, {"delta": {}, "finish_reason": "stop"}]
            chunks = ({**head, "object": "chat.completion.chunk", "choices": [{"index": 0, **part}]} for part in parts)
            content = "".join(f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"])
        else:
            choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
            content = json.dumps({**head, "object": "chat.completion", "choices": [choice]})
        response = web.StreamResponse(
            headers={"content-type": "text/event-stream" if body.get("stream") else "application/json"}
        )
        await response.prepare(request)
        half = content[: content.index(text) + len(text)]
        await response.write({"cut": half, "broken": f"{half}\n\n"}.get(fault, content).encode())
        if fault == "cut":
            request.transport.close()
        return response

    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    return app


if __name__ == "__main__":
    port, *settings = sys.argv[1:]
    app = application(*map(float, settings))
    web.run_app(
        app, host="127.0.0.1", port=int(port), backlog=4096, handler_cancellation=True, print=None, shutdown_timeout=0.1
    )
