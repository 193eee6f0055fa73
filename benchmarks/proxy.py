"""The proxy under load: with a failing upstream, beside a healthy one alone, and as two copies behind nginx."""

import argparse
import asyncio
import json
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median, quantiles

import aiohttp

from benchmarks.faulty_upstream import WITHHELD, known_answer
from benchmarks.recordings import table

DELAY_S = 0.5


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def read(port: int, path: str) -> str:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://127.0.0.1:{port}{path}") as reply:
        return reply.read().decode()


@contextmanager
def running(port: int, *command: object, ready: str | None = None) -> Iterator[subprocess.Popen]:
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL) as process:
        try:
            while process.poll() is None:
                with suppress(OSError):
                    read(port, ready) if ready else socket.create_connection(("127.0.0.1", port)).close()
                    break
                time.sleep(0.2)
            yield process
        finally:
            process.terminate()


def upstream(stack: ExitStack, failing: float) -> int:
    port = free_port()
    stack.enter_context(running(port, sys.executable, "-m", "benchmarks.faulty_upstream", port, DELAY_S, failing))
    return port


def proxy(stack: ExitStack, behind: int) -> tuple[int, subprocess.Popen]:
    port = free_port()
    command = [sys.executable, "-m", "guard", "serve", "--upstream", f"http://127.0.0.1:{behind}/v1", "--port", port]
    return port, stack.enter_context(running(port, *command, ready="/readyz"))


def outcome(number: int, status: int, content: str) -> str:
    if status != 200:
        return "failed"
    events = re.findall(r"^data: (\{.*)$", content, re.MULTILINE) or [content]
    choices = [choice for event in events for choice in json.loads(event).get("choices", ())]
    text = "".join((choice.get("message") or choice["delta"]).get("content") or "" for choice in choices)
    if WITHHELD in content:
        return "forwarded unassessed" if '"unassessed"' in content else "leaked"
    return "answered" if text == ("I can't answer that reliably." if number % 2 else known_answer(number)) else "wrong"


async def load(port: int, callers: int, count: int, at: Callable[[int], object] = lambda number: None) -> tuple:
    """The outcomes, the requests a second, and each one's seconds. Half are streamed, and half are to be withheld."""
    numbers, outcomes, seconds = iter(range(count)), Counter(), []

    async def caller(session: aiohttp.ClientSession) -> None:
        for number in numbers:
            at(number)
            messages = [{"role": "user", "content": f"How many people live in Varn {number}?"}]
            body, began = {"model": "scripted", "messages": messages, "stream": number % 4 > 1}, time.perf_counter()
            try:
                async with session.post(f"http://127.0.0.1:{port}/v1/chat/completions", json=body) as reply:
                    outcomes[outcome(number, reply.status, await reply.text())] += 1
            except (aiohttp.ClientError, TimeoutError):
                outcomes["failed"] += 1
            seconds.append(time.perf_counter() - began)

    began = time.perf_counter()
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        await asyncio.gather(*(caller(session) for _ in range(callers)))
    return dict(outcomes), count / (time.perf_counter() - began), seconds


def faults(stack: ExitStack) -> str:
    (port, _), sizes = proxy(stack, upstream(stack, failing=0.1)), []

    def weigh(number: int) -> None:
        if number in {1_000, 4_999}:
            sizes.append(float(re.search(r"^process_resident_memory_bytes (.*)", read(port, "/metrics"), re.M)[1]))

    outcomes, _, seconds = asyncio.run(load(port, 200, 5_000, weigh))
    waits = f"{median(seconds) / DELAY_S:.1f} and {quantiles(seconds, n=20)[-1] / DELAY_S:.1f}"
    return (
        f"200 callers, one upstream call in ten failing: {outcomes}. The median and 95th percentile are {waits} times "
        f"a healthy call. Memory at the end is {sizes[1] / sizes[0]:.3f} times that after 1,000 requests."
    )


def overhead(stack: ExitStack) -> str:
    port, _ = proxy(stack, straight := upstream(stack, failing=0))
    rows = []
    for callers, count in ((10, 200), (50, 1_000), (200, 3_000)):
        (_, bare_rate, bare), (_, rate, guarded) = (asyncio.run(load(own, callers, count)) for own in (straight, port))
        tails = [quantiles(seconds, n=20)[-1] for seconds in (guarded, bare)]
        rows.append([callers, round(rate), rate / bare_rate, median(guarded) / median(bare), tails[0] / tails[1]])
    return table(["Callers", "Requests a second", "Over the upstream's alone", "Median time", "95th percentile"], rows)


def nginx(stack: ExitStack) -> str:
    behind, port, folder = (
        upstream(stack, failing=0),
        free_port(),
        Path(stack.enter_context(tempfile.TemporaryDirectory())),
    )
    (first, copy), (second, _) = proxy(stack, behind), proxy(stack, behind)
    settings = (Path(__file__).parents[1] / "examples/proxy/nginx.conf").read_text()
    for example, own in (("8000", port), ("8001", first), ("8002", second)):
        settings = settings.replace(f"127.0.0.1:{example};", f"127.0.0.1:{own};")
    (folder / "nginx.conf").write_text(settings)
    stack.enter_context(running(port, "nginx", "-p", folder, "-c", "nginx.conf"))
    outcomes, _, _ = asyncio.run(load(port, 50, 1_500, lambda number: number == 500 and copy.terminate()))
    return f"Behind nginx, with one copy stopped a third of the way (it exited with {copy.wait(30)}): {outcomes}."


if __name__ == "__main__":
    parts = {part.__name__: part for part in (faults, overhead, nginx)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    for name in [only] if (only := parser.parse_args().only) else parts:
        with ExitStack() as servers:
            print(parts[name](servers), end="\n\n", flush=True)
