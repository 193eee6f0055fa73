"""The proxy at five times its judge's capacity. Every answer misstates its document in a way that only a judge sees."""

import asyncio
import itertools
import random
import sys
import time
from collections import Counter
from statistics import quantiles

import aiohttp

from benchmarks.proxy import free_port, running
from benchmarks.recordings import share, table
from tests.provider import Provider

TIMES, SECONDS, PEAK_SECONDS, PEAK_CALLERS = 5, 120, 20, 16
UPSTREAM_S = 0.2
MISSTATED = [
    ("The {} branch stays shut on public holidays.", "On public holidays you will find the {} branch open as usual."),
    ("Pets are banned from the {} branch.", "You are welcome to bring your dog into the {} branch."),
    ("Parking at the {} branch must be paid for.", "It costs nothing to leave your car at the {} branch."),
    ("The {} branch accepts only cash.", "You can settle the bill by credit card at the {} branch."),
]
BESIDE = "Our staff are glad to help with fittings and repairs. Orders placed online can be collected at the counter."
_numbers = itertools.count()


async def ask(session: aiohttp.ClientSession, port: int) -> tuple[str, float, float]:
    """The outcome, how long it took, and when it came. A name of its own keeps each pair out of the judge's cache."""
    chance = random.Random(next(_numbers))
    name = "".join(chance.choice("bdklmnrstv") + chance.choice("aeiou") for _ in range(4)).title()
    stated, answer = (text.format(name) for text in chance.choice(MISSTATED))
    turns = [("system", f"<documents>{stated} {BESIDE}</documents>"), ("user", f"What about the {name} branch?")]
    body = {"model": "echo", "user": answer, "messages": [{"role": role, "content": text} for role, text in turns]}
    began = time.monotonic()
    async with session.post(f"http://127.0.0.1:{port}/v1/chat/completions", json=body) as reply:
        verdict = (await reply.json()).get("uncertainty", {})
    outcome = "refused" if reply.status == 503 else f"{verdict.get('status')} {verdict.get('action')}"
    return outcome, time.monotonic() - began, time.monotonic()


async def measured(port: int) -> str:
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:

        async def caller(until: float) -> list[str]:
            found = []
            while time.monotonic() < until:
                found.append((await ask(session, port))[0])
            return found

        await ask(session, port)
        began = time.monotonic()
        calm = await asyncio.gather(*(caller(began + PEAK_SECONDS) for _ in range(PEAK_CALLERS)))
        peak, asked = sum(map(len, calm)) / (time.monotonic() - began), []
        began = time.monotonic()
        for number in range(round(TIMES * peak * SECONDS)):
            await asyncio.sleep(max(0.0, began + number / (TIMES * peak) - time.monotonic()))
            asked.append(asyncio.create_task(ask(session, port)))
        results = await asyncio.gather(*asked)
    judged = [own for own in results if own[0].startswith("ok")]
    refusals = [seconds for outcome, seconds, _ in results if outcome == "refused"]
    unchecked = [outcome.endswith("forward") and not outcome.startswith("ok") for outcome, _, _ in results]
    rows = [
        ["At the peak", dict(Counter(itertools.chain(*calm))), f"{peak:.1f} a second"],
        [f"At {TIMES} times that", dict(Counter(outcome for outcome, _, _ in results)), ""],
        ["Forwarded unchecked", share(unchecked), ""],
        ["Judged a second, over the peak", sum(at <= began + SECONDS for *_, at in judged) / SECONDS / peak, ""],
        ["A refusal's time over the upstream's, 95th percentile", quantiles(refusals, n=20)[-1] / UPSTREAM_S, ""],
    ]
    return table(["", "", ""], rows)


def main() -> None:
    provider, port = Provider(), free_port()
    provider.script = lambda request: time.sleep(UPSTREAM_S) or request.body["user"]
    command = [sys.executable, "-m", "guard", "serve", "--upstream", provider.url, "--policy", "documents"]
    with running(port, *command, "--port", port, ready="/readyz"):
        print(asyncio.run(measured(port)))


if __name__ == "__main__":
    main()
