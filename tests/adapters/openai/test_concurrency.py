"""One client, many callers."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import guard_openai
from guard import verdict_of
from tests.adapters.openai.support import connect, eventually, guard_threads, policy

RULES = policy(
    sampling={"max_samples": 2, "deadline_s": 300}, rules=[{"when": {"entropy_above": 0.1}, "then": "abstain"}]
)


def by_number(request):
    """Each question has its own answer, and the samples of the odd ones dispute it."""
    number = int(request.body["user"])
    return str(5000 + number if request.is_sample and number % 2 else 1000 + number)


def params(number):
    messages = [{"role": "user", "content": f"In which year was lighthouse {number} built?"}]
    return {"model": "scripted", "messages": messages, "user": str(number), "stream": number % 4 < 2}


def assert_own(verdicts):
    for number, verdict in enumerate(verdicts):
        own, other = str(1000 + number), str(5000 + number)
        expected = (own, {own, other}) if number % 2 else (None, {own})
        assert (verdict.withheld, {meaning.text for meaning in verdict.meanings}) == expected
        assert verdict.samples_used == 2


def busy_connections(client):
    return [connection for connection in client._client._transport._pool.connections if not connection.is_idle()]


def open_sockets():
    """The provider has a thread for each."""
    return {thread for thread in threading.enumerate() if thread.name == "provider"}


def test_32_threads_share_a_client(provider):
    def ask(number):
        result = client.chat.completions.create(**params(number))
        return verdict_of(list(result)[-1] if params(number)["stream"] else result)

    provider.script, before = by_number, open_sockets()
    with connect(provider, policy=RULES) as client, ThreadPoolExecutor(32) as pool:
        assert_own(list(pool.map(ask, range(96))))
        assert eventually(lambda: not guard_threads())
        assert not busy_connections(client)
    assert eventually(lambda: open_sockets() <= before)


def test_200_tasks_share_a_client(provider):
    async def ask(client, number):
        result = await client.chat.completions.create(**params(number))
        return verdict_of([chunk async for chunk in result][-1] if params(number)["stream"] else result)

    async def main():
        async with connect(provider, guard_openai.AsyncOpenAI, policy=RULES, timeout=300) as client:
            assert_own(await asyncio.gather(*(ask(client, number) for number in range(200))))
            assert not busy_connections(client)
            assert not [task for task in asyncio.all_tasks() if task.get_name().startswith("guard")]

    provider.script, before = by_number, open_sockets()
    asyncio.run(main())
    assert eventually(lambda: open_sockets() <= before)
