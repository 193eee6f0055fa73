"""No request holds up another, and no work outlives its request. A wait that runs out only keeps a failure brief."""

import asyncio
import copy
import json
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from guard import Entailment, Guard, load_profile
from guard.judges.nli import nli_judge

PATIENCE = 60
NEEDS_A_JUDGE = ("What did Tom buy?", "A car", ["An automobile"])


class Stalled:
    """A judge that keeps each request until it is released."""

    def __init__(self):
        self.entered, self.released = threading.Semaphore(0), threading.Event()

    def __call__(self, pairs, meter):
        self.entered.release()
        self.released.wait(PATIENCE)
        return [Entailment(1, 0)] * len(pairs)


def run_python(program):
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=10 * PATIENCE)


def test_a_short_answer_is_decided_while_a_long_one_is_with_the_judge():
    facts = [f"Pier {number} was built by the mason Varn." for number in range(60)]
    others = [fact.replace("was built", "got put up") for fact in facts]
    judge = Stalled()
    guard = Guard("balanced", judge=judge)
    with ThreadPoolExecutor(2) as pool:
        long = pool.submit(guard.score, "Tell me about the bridge.", " ".join(facts), [" ".join(others)] * 3)
        assert judge.entered.acquire(timeout=PATIENCE)
        short = pool.submit(guard.score, "Who wrote Hamlet?", "Shakespeare", ["Shakespeare"] * 3).result(PATIENCE / 2)
        assert (short.status, long.done()) == ("ok", False)
        judge.released.set()
        assert long.result().status == "ok"


def test_twenty_requests_are_with_an_llm_judge_at_once(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    together = threading.Barrier(20, timeout=PATIENCE)

    def label(request):
        together.wait()
        return "\n".join(f"{item['id']}: entailment" for item in json.loads(request.body["messages"][-1]["content"]))

    provider.script = label
    guard = Guard({"extends": "balanced", "judge": {"llm": "openai/judge", "api_base": provider.url}})
    with ThreadPoolExecutor(20) as pool:
        verdicts = list(pool.map(lambda _: guard.score(*NEEDS_A_JUDGE), range(20)))
    assert [verdict.status for verdict in verdicts] == ["ok"] * 20


def test_an_llm_judge_that_is_late_is_not_said_to_lack_a_key(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    provider.script = lambda request: provider.hang() if request.body["model"] == "judge" else "An automobile"
    judge = {"llm": "openai/judge", "api_base": provider.url}
    guard = Guard({"extends": "balanced", "judge": judge, "sampling": {"deadline_s": 5}})
    verdict = guard.assess("What did Tom buy?", "A car", **provider.params)
    assert verdict.error.startswith("The judge ran out of time")


def test_async_calls_that_wait_for_the_judge_leave_the_apps_executor_free(provider):
    provider.answers("A car", ["An automobile"])
    judge = Stalled()
    guard = Guard({"extends": "balanced", "sampling": {"deadline_s": 600}}, judge=judge)

    async def main():
        loop = asyncio.get_running_loop()
        loop.set_default_executor(ThreadPoolExecutor(2))
        calls = [asyncio.create_task(guard.aask("What did Tom buy?", **provider.params)) for _ in range(20)]
        with ThreadPoolExecutor(1) as apart:
            for _ in calls:
                assert await loop.run_in_executor(apart, judge.entered.acquire, True, PATIENCE / 2)
        await loop.getaddrinfo("127.0.0.1", 80)
        assert not any(call.done() for call in calls)
        judge.released.set()
        return await asyncio.gather(*calls)

    assert [reply.verdict.status for reply in asyncio.run(main())] == ["ok"] * 20


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="torch cannot be used after a fork elsewhere")
def test_a_child_that_is_forked_while_another_thread_has_the_judge_can_use_it():
    run = run_python(f"""
import itertools, os, signal, threading
import torch
from guard import Guard
from guard.judges.classifier import Classifier

torch.set_num_threads(2)
guard, inside, run = Guard("balanced"), threading.Event(), Classifier.run
guard.score("What did Ann buy?", "A sofa", ["A couch"])  # As a server warms up before it forks its workers.
Classifier.run = lambda self, batch: inside.set() or run(self, batch)

def assess_for_ever():
    for number in itertools.count():
        guard.score(f"What did buyer {{number}} buy?", "A car", ["An automobile"])

threading.Thread(target=assess_for_ever, daemon=True).start()
inside.wait()
if os.fork() == 0:
    signal.alarm({2 * PATIENCE})
    print(guard.score(*{NEEDS_A_JUDGE}).status, flush=True)
    os._exit(0)
os._exit(os.wait()[1] and 1)
""")
    assert (run.returncode, run.stdout) == (0, "ok\n")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_forked_child_opens_connections_of_its_own(provider):
    provider.script = lambda request: threading.current_thread().native_id.__str__()
    run = run_python(f"""
import os
from guard import Guard

def connection():  # The provider has one thread for each.
    return Guard("single-call").ask("Which thread are you?", **{provider.params}).text

print(first := connection(), connection(), flush=True)
if os.fork() == 0:
    print(connection(), flush=True)
    os._exit(0)
os.wait()
""")
    first, again, childs = run.stdout.split()
    assert first == again != childs


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_fork_waits_for_a_model_that_is_loading_and_holds_up_nobody_meanwhile():
    run = run_python("""
import os, threading, time
from guard.core import native
from concurrent.futures import ThreadPoolExecutor

inside = threading.Event()

def another_request():
    with native.native_call():
        print("served", flush=True)

def load():
    with native.native_call():
        inside.set()
        while not native._calls.forks:
            time.sleep(0.01)
        ThreadPoolExecutor(1).submit(another_request).result()  # transformers loads through such a pool.

threading.Thread(target=load).start()
inside.wait()
if os.fork() == 0:
    os._exit(0)
print("forked", flush=True)
""")
    assert run.stdout.split() == ["served", "forked"]


def test_a_script_that_ends_at_once_still_gets_a_verdict_that_needs_the_judge(provider):
    provider.answers("A car", ["An automobile"])
    program = (
        "from guard_openai import OpenAI\n"
        "policy, report = {'extends': 'observe', 'background': True}, lambda verdict: print(verdict.status)\n"
        f"client = OpenAI(base_url={provider.url!r}, api_key='sk-test', policy=policy, on_verdict=report)\n"
        "client.chat.completions.create(model='own', messages=[{'role': 'user', 'content': 'What did Tom buy?'}])"
    )
    assert run_python(program).stdout == "ok\n"


def test_the_interpreter_waits_for_a_sample_that_is_inside_a_model():
    run = run_python("""
import atexit, threading
from guard.core.native import native_call

inside, exiting = threading.Event(), threading.Event()
atexit.register(exiting.set)

def sample():
    with native_call():
        inside.set()
        exiting.wait()
        sum(range(5_000_000))
        print("the step ended", flush=True)

threading.Thread(target=sample, daemon=True).start()
inside.wait()
""")
    assert (run.returncode, run.stdout) == (0, "the step ended\n")


def no_doubts(claims, evidence):
    return []


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda guard: pickle.loads(pickle.dumps(guard))])
@pytest.mark.parametrize("judge", [{}, {"llm": "openai/judge"}, {"llm": "local/any"}])
def test_a_guard_can_be_copied_and_pickled(request, duplicate, judge):
    profile = load_profile(request.config.rootpath / "tests/release/8410c68/profile.json")
    guard = Guard({"extends": "strict", "judge": judge}, profile=profile, checks=[no_doubts])
    record = ("How many gates has Varn?", "8", ["8", "9", "8"])
    expected, copied = guard.score(*record).model_dump(exclude={"cost"}), duplicate(guard)
    assert (copied.policy, copied.profile) == (guard.policy, profile)
    assert copied.score(*record).model_dump(exclude={"cost"}) == expected


def test_a_copy_shares_the_loaded_judge(guard):
    judge = nli_judge(guard.policy.judge.nli)
    assert copy.deepcopy(judge) is pickle.loads(pickle.dumps(judge)) is judge
