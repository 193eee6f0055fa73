import asyncio
import threading

import pytest
from langchain_core.caches import InMemoryCache
from langchain_core.callbacks import get_usage_metadata_callback
from langchain_core.language_models import BaseChatModel, FakeListChatModel, ParrotFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.rate_limiters import BaseRateLimiter
from langchain_core.runnables import Runnable, RunnableLambda
from langchain_core.tracers.context import collect_runs

from guard import verdict_of
from guard_langchain import GuardedChatModel
from tests.adapters.langchain.support import ABSTENTION, OTHER_YEARS, POLICY, QUESTION, SAMPLES, Recorder, merged
from tests.provider import Fail

NARROW = {"seed": 7, "temperature": 0, "top_p": 0.01}


@pytest.mark.filterwarnings("ignore:Parameters .* should be specified explicitly")
@pytest.mark.parametrize("place", ["fields", "keywords", "extra_body", "model_kwargs"])
def test_the_callers_seed_and_temperature_stay_on_its_own_call(provider, chat, run, place):
    provider.answers("1887", ["1887"])
    kept = {"extra_body": {"user": "ada"}}
    fields = {"fields": NARROW | kept, "extra_body": {"extra_body": NARROW | {"user": "ada"}}}.get(place, kept)
    model = chat(**fields)
    if place == "model_kwargs":
        model.model_kwargs = dict(NARROW)
    run.invoke(GuardedChatModel(model, policy=POLICY), QUESTION, **(NARROW if place == "keywords" else {}))
    [own] = (request.body for request in provider.requests if not request.is_sample)
    assert own.items() >= NARROW.items()
    assert len(provider.samples) == SAMPLES
    for sample in provider.samples:
        assert (sample.body.get("seed"), sample.body["top_p"]) == (None, 1)
        assert sample.body["user"] == "ada"


def test_samples_keep_the_clients_headers_but_for_an_idempotency_key(provider, chat, run):
    provider.answers("1887", ["1887"])
    model = chat(default_headers={"Idempotency-Key": "k", "X-Team": "maps"})
    run.invoke(GuardedChatModel(model, policy=POLICY), QUESTION)
    assert {(r.is_sample, "idempotency-key" in r.headers, r.headers["x-team"]) for r in provider.requests} == {
        (False, True, "maps"),
        (True, False, "maps"),
    }


def test_the_cache_serves_no_sample_and_keeps_the_providers_answer(provider, chat, run):
    provider.answers("1887", OTHER_YEARS)
    model = chat(cache=InMemoryCache())
    guarded = GuardedChatModel(model, policy=POLICY)
    assert [run.invoke(guarded, QUESTION).content for _ in range(2)] == [ABSTENTION] * 2
    cached = run.invoke(model, QUESTION)
    assert (cached.content, "uncertainty" in cached.response_metadata) == ("1887", False)
    assert (len(provider.samples), len(provider.requests)) == (2 * SAMPLES, 2 * SAMPLES + 1)


def test_copies_from_a_caching_gateway_are_no_evidence(provider, chat):
    provider.answers("1887", ["1887"])
    provider.response_id = "chatcmpl-same"
    assert verdict_of(GuardedChatModel(chat(), policy=POLICY).invoke(QUESTION)).status == "unassessed"


def test_a_refused_temperature_is_dropped(provider, chat, run):
    provider.script = lambda request: Fail(400, "Unsupported value: 'temperature'") if request.is_sample else "1887"
    verdict = verdict_of(run.invoke(GuardedChatModel(chat(), policy=POLICY), QUESTION))
    assert (verdict.status, verdict.samples_used) == ("ok", SAMPLES)
    assert not any(None in request.body.values() for request in provider.requests)


@pytest.mark.parametrize("answer", ["1887", Fail(400, "n is not supported")], ids=["ignores n", "refuses n"])
def test_a_server_without_n_gives_all_samples(provider, chat, answer):
    provider.script = lambda request: answer if "n" in request.body else "1887"
    policy = POLICY | {"sampling": {"max_samples": SAMPLES, "use_n": True}}
    assert verdict_of(GuardedChatModel(chat(), policy=policy).invoke(QUESTION)).samples_used == SAMPLES
    assert sum("n" in request.body for request in provider.requests) == 1


def test_the_sdks_retries_do_not_multiply_the_guards(provider, chat, run):
    provider.answers("1887", [Fail(500, headers={"retry-after-ms": "1"})])
    policy = POLICY | {"sampling": {"max_samples": SAMPLES, "retries": 1}}
    message = run.invoke(GuardedChatModel(chat(max_retries=4), policy=policy), QUESTION)
    assert (message.content, verdict_of(message).status) == ("1887", "unassessed")
    assert len(provider.samples) == 2 * SAMPLES


def test_samples_wait_for_the_models_rate_limiter(provider, chat, run):
    class Counting(BaseRateLimiter):
        def acquire(self, *, blocking=True):
            asked.append(blocking)
            return True

        async def aacquire(self, *, blocking=True):
            return self.acquire()

    asked = []
    provider.answers("1887", ["1887"])
    run.stream(GuardedChatModel(chat(rate_limiter=Counting()), policy=POLICY), QUESTION)
    assert len(asked) == 1 + SAMPLES


def test_no_sample_joins_a_conversation_on_the_server(provider, chat):
    provider.answers("1887", ["1887"])
    model = chat(extra_body={"conversation": "conv_1"})
    assert verdict_of(GuardedChatModel(model, policy=POLICY).invoke(QUESTION)).status == "unassessed"
    assert len(provider.requests) == 1


class Relay(BaseChatModel):
    """A model that is built on another runnable."""

    target: Runnable
    _llm_type = "relay"

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        return ChatResult(generations=[ChatGeneration(message=self.target.invoke(messages))])


def test_callbacks_and_traces_see_one_run_and_only_the_guarded_reply(provider, chat, run):
    provider.answers("1887", OTHER_YEARS)
    own, given = Recorder(), Recorder()
    model = GuardedChatModel(chat(callbacks=[own], streaming=True, stream_usage=True), policy=POLICY)
    with get_usage_metadata_callback() as usage, collect_runs() as traced:
        model.invoke(QUESTION, {"callbacks": [given]})
    assert (len(traced.traced_runs), usage.usage_metadata["scripted"]["total_tokens"]) == (1, 10)
    run.invoke(model, QUESTION, {"callbacks": [given]})
    for recorder in (own, given):
        assert (recorder.starts, set(recorder.seen)) == (2, {ABSTENTION})


def test_a_model_built_on_another_does_not_show_its_samples(provider, chat, run):
    provider.answers("1887", ["1887"])
    recorder = Recorder()
    model = GuardedChatModel(Relay(target=chat()), policy=POLICY)
    message = run.invoke(RunnableLambda(model.invoke), QUESTION, {"callbacks": [recorder]})
    assert (recorder.starts, verdict_of(message).samples_used) == (1, SAMPLES)


@pytest.mark.parametrize(("responses", "content"), [(["1887"], "1887"), (["1887", *OTHER_YEARS], ABSTENTION)])
def test_a_fake_model_without_a_temperature(run, responses, content):
    model = GuardedChatModel(FakeListChatModel(responses=responses), policy=POLICY)
    assert run.invoke(model, QUESTION).content == content
    assert merged(run.stream(model, QUESTION)).content == content


def test_a_model_that_cannot_stream_gives_one_message(run):
    [message] = run.stream(GuardedChatModel(ParrotFakeChatModel(), policy=POLICY), "1887")
    assert (message.content, verdict_of(message).action) == ("1887", "forward")


def test_guarding_a_guarded_model_replaces_its_policy(provider, chat):
    provider.answers("1887", ["1887"])
    GuardedChatModel(GuardedChatModel(chat(), policy="strict"), policy=POLICY).invoke(QUESTION)
    assert len(provider.requests) == 1 + SAMPLES


def test_samples_of_a_blocking_model_take_no_thread_of_the_apps_executor():
    class Blocking(BaseChatModel):
        temperature: float = 0

        @property
        def _llm_type(self):
            return "blocking"

        def _generate(self, messages, stop=None, run_manager=None, **kwargs):
            threads.append((self.temperature, threading.current_thread().name.startswith("asyncio")))
            return ChatResult(generations=[ChatGeneration(message=AIMessage("1887"))])

    threads = []
    asyncio.run(GuardedChatModel(Blocking()).ainvoke(QUESTION))
    assert set(threads) == {(0, True), (1, False)}
