import litellm
import pytest

from guard import verdict_of
from guard_litellm import Router
from tests.adapters.litellm.support import (
    ABSTENTION,
    MESSAGES,
    OBSERVE,
    OTHER_YEARS,
    POLICY,
    SAMPLES,
    judged,
    text_of,
    until,
)
from tests.provider import Fail, Raw, chunks_of, event

ASKED = {"model": "main", "messages": MESSAGES}

either_way = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


@pytest.fixture
def deployment(provider):
    def make(name, model=None, **params):
        return {"model_name": name, "litellm_params": provider.params | {"model": f"openai/{model or name}"} | params}

    return make


def models_of(requests):
    return [request.body["model"] for request in requests]


@either_way
def test_a_deployments_seed_does_not_reach_the_samples(provider, deployment, call, stream):
    provider.answers("1887", OTHER_YEARS)
    deployments = [deployment("main", seed=7, temperature=0, max_tokens=50, extra_body={"top_k": 1})]
    router = Router(model_list=deployments, default_litellm_params={"top_p": 0.1, "stop": ["."]}, policy=POLICY)
    assert text_of(call(router, **ASKED, stream=stream)) == ABSTENTION
    own, *samples = (request.body for request in provider.requests)
    assert (own["seed"], own["temperature"], own["top_p"], own["top_k"]) == (7, 0, 0.1, 1)
    wide = {"temperature": 1, "top_p": 1, "top_k": 40, "store": False}
    assert samples == [ASKED | wide | {"max_tokens": 50, "stop": ["."]}] * SAMPLES


@either_way
def test_samples_go_to_the_deployment_that_answered(provider, deployment, call, stream):
    provider.answers("1887", ["1887"])
    router = Router(model_list=[deployment("main", model) for model in "abcd"], policy=POLICY)
    call(router, **ASKED, stream=stream)
    assert models_of(provider.requests) == models_of(provider.requests[:1]) * (1 + SAMPLES)


@either_way
def test_a_wildcard_deployment_is_sampled_by_the_models_name(provider, deployment, call, stream):
    provider.answers("1887", ["1887"])
    call(Router(model_list=[deployment("*")], policy=POLICY), **ASKED, stream=stream)
    assert models_of(provider.requests) == ["main"] * (1 + SAMPLES)


def test_failed_samples_use_no_fallback_and_cool_no_deployment(provider, deployment, call):
    provider.answers("1887", [Fail(401)])
    deployments = [deployment("main", order=1), deployment("main", "second", order=2), deployment("spare")]
    router = Router(model_list=deployments, fallbacks=[{"main": ["spare"]}], allowed_fails=0, policy=POLICY)
    assert [verdict_of(call(router, **ASKED, metadata={})).status for _ in range(2)] == ["unassessed"] * 2
    assert set(models_of(provider.requests)) == {"main"}


@either_way
def test_a_fallbacks_answer_is_judged_by_its_own_samples(provider, deployment, call, stream):
    provider.script = lambda request: "1887" if request.body["model"] == "spare" else Fail(401)
    deployments = [deployment("main"), deployment("spare")]
    router = Router(model_list=deployments, fallbacks=[{"main": ["spare"]}], num_retries=0, policy=POLICY)
    assert verdict_of(judged(call(router, **ASKED, stream=stream))).status == "ok"
    assert models_of(provider.samples) == ["spare"] * SAMPLES


def test_a_stream_that_falls_back_after_it_opened_is_judged_by_the_fallback(provider, deployment, call):
    def script(request):
        if request.body["model"] == "spare":
            return "1887"
        opening = next(chunks_of(provider.completion([""])))
        return "1902" if request.is_sample else Raw([event(opening), event({"error": {"message": "no", "code": 500}})])

    provider.script = script
    deployments = [deployment("main"), deployment("spare")]
    router = Router(model_list=deployments, fallbacks=[{"main": ["spare"]}], num_retries=0, policy=POLICY)
    chunks = call(router, **ASKED, stream=True)
    assert (text_of(chunks), verdict_of(judged(chunks)).status) == ("1887", "ok")


@either_way
def test_a_cached_answer_is_judged_again(provider, deployment, call, cache, loop, stream):
    provider.answers("1887", OTHER_YEARS)
    router = Router(model_list=[deployment("main")], cache_responses=True, policy=POLICY)
    call(router, **ASKED, stream=stream)
    loop.run(until(lambda: cache))
    assert text_of(call(router, **ASKED, stream=stream)) == ABSTENTION
    assert (len(provider.samples), len(provider.requests)) == (2 * SAMPLES, 2 * SAMPLES + 1)


def test_a_call_can_change_the_policy_or_skip_the_guard(provider, deployment, call):
    provider.answers("1887", OTHER_YEARS)
    reported = []
    router = Router(model_list=[deployment("main")], policy=POLICY, on_verdict=reported.append)
    texts = [text_of(call(router, **ASKED, policy=policy)) for policy in (OBSERVE, "off", None)]
    assert texts == ["1887", "1887", ABSTENTION]
    assert [verdict.action for verdict in reported] == ["forward", "abstain"]


def test_its_errors_and_other_attributes_are_the_routers(deployment, call):
    router = Router(model_list=[deployment("main")], policy=POLICY)
    assert router.embedding == router.unguarded.embedding
    with pytest.raises(litellm.BadRequestError):
        call(router, model="unknown", messages=MESSAGES)
