import asyncio
import json
import pickle
import re
import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import litellm
import openai
import pytest

import guard_litellm
from guard import verdict_of
from tests.adapters.litellm.support import (
    ABSTENTION,
    CAVEAT,
    MESSAGES,
    OBSERVE,
    OTHER_YEARS,
    POLICY,
    SAMPLES,
    judged,
    text_of,
    until,
)
from tests.provider import Fail, Raw, Say

TOOLS = [{"type": "function", "function": {"name": "pay", "parameters": {"type": "object"}}}]

either_way = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


def paying(amount):
    call = {
        "id": "call_1",
        "type": "function",
        "function": {"name": "pay", "arguments": json.dumps({"amount": amount})},
    }
    return Say(None, "tool_calls", message={"tool_calls": [call]})


@pytest.mark.parametrize("policy", [POLICY, OBSERVE], ids=["enforce", "observe"])
def test_a_forwarded_response_is_litellms_own_with_a_verdict(provider, params, call, policy):
    provider.answers(Say("1887", logprobs=[-0.25], message={"reasoning_content": "Hm."}), ["1887"])
    bare, reported = call(litellm, **params), []
    response = call(guard_litellm, **params, policy=policy, on_verdict=reported.append)
    assert type(response) is type(bare)
    assert response.model_dump(exclude={"id", "uncertainty"}) == bare.model_dump(exclude={"id"})
    assert response._hidden_params.keys() == bare._hidden_params.keys()
    assert reported == [verdict_of(response)]
    assert response.model_dump()["uncertainty"]["samples_used"] == SAMPLES
    first, second = (request.body for request in provider.requests if not request.is_sample)
    assert first == second


@either_way
def test_nothing_serialised_has_the_withheld_answer(provider, params, call, stream):
    served = Say("QQ 1887", logprobs=[-0.25], message={"reasoning_content": "QQ", "annotations": []})
    provider.answers(served, [f"QQ {year}" for year in OTHER_YEARS])
    reply = call(guard_litellm, **params, policy=POLICY, stream=stream)
    assert (text_of(reply), verdict_of(judged(reply)).withheld) == (ABSTENTION, "QQ 1887")
    for part in reply if stream else [reply]:
        assert not re.search(r"QQ|-0\.25", f"{part.model_dump_json()} {part!r} {pickle.loads(pickle.dumps(part))!r}")


def test_a_withheld_response_keeps_its_usage_and_loses_the_servers_extras(provider, params, call):
    provider.answers(Raw(provider.completion(["1887"]) | {"citations": ["1887"]}), OTHER_YEARS)
    response = call(guard_litellm, **params, policy=POLICY)
    assert (response.usage.total_tokens, response.choices[0].finish_reason) == (10, "stop")
    assert "citations" in call(litellm, **params).model_dump().keys() - response.model_dump().keys()


@either_way
def test_a_caveat_is_added(provider, params, call, stream):
    provider.answers("1887", ["1887"])
    assert text_of(call(guard_litellm, **params, policy=CAVEAT, stream=stream)) == "1887\n\nCheck it."


@either_way
def test_each_of_two_choices_has_its_own_verdict(provider, params, call, stream):
    provider.answers(["It was 1887.", "It was in 1902, I am told."], ["It was 1887."])
    reply = call(guard_litellm, **params, policy=POLICY, n=2, stream=stream)
    assert [text_of(reply, choice) for choice in (0, 1)] == ["It was 1887.", ABSTENTION]
    assert [verdict_of(judged(reply), choice).withheld for choice in (0, 1)] == [None, "It was in 1902, I am told."]
    assert len(provider.samples) == SAMPLES


@either_way
def test_an_abstention_from_json_is_a_refusal(provider, params, call, stream):
    provider.answers('{"year": 1887}', [f'{{"year": {year}}}' for year in OTHER_YEARS])
    reply = call(guard_litellm, **params, policy=POLICY, response_format={"type": "json_object"}, stream=stream)
    message = reply[-2].choices[0].delta if stream else reply.choices[0].message
    assert (message.content, message.refusal) == (None, ABSTENTION)


def test_a_withheld_tool_call_leaves_a_history_that_is_accepted(provider, params, call):
    provider.answers(paying(100), [paying(amount) for amount in (200, 300, 400)])
    asked = {"messages": [{"role": "user", "content": "Pay one of the bills: 100, 200, 300 or 400."}]}
    message = call(guard_litellm, **params | asked, tools=TOOLS, policy=POLICY).choices[0].message
    assert (message.content, message.tool_calls) == (ABSTENTION, None)
    call(guard_litellm, **params | {"messages": [*MESSAGES, message, *MESSAGES]}, tools=TOOLS, policy=POLICY)
    assert provider.requests[-1].body["messages"][1] == {"role": "assistant", "content": ABSTENTION}
    assert all(sample.body["tools"] == TOOLS for sample in provider.samples)


@either_way
def test_the_providers_error_is_litellms_own(provider, params, call, stream):
    provider.script = lambda request: Fail(401)
    with pytest.raises(litellm.AuthenticationError):
        call(guard_litellm, **params, policy=POLICY, stream=stream)


def test_a_call_can_skip_the_guard(provider, params, call):
    assert not hasattr(call(guard_litellm, **params, policy="off"), "uncertainty")
    assert len(provider.requests) == 1


def test_the_callers_seed_and_temperature_stay_on_its_own_call(provider, params, call):
    provider.answers("1887", ["1887"])
    call(guard_litellm, **params, policy=POLICY, seed=7, temperature=0, extra_body={"top_k": 1})
    [own] = (request.body for request in provider.requests if not request.is_sample)
    assert (own["seed"], own["temperature"], own["top_k"]) == (7, 0, 1)
    assert [(own.body.get("seed"), own.body["top_k"]) for own in provider.samples] == [(None, 40)] * SAMPLES


def test_arguments_may_be_positional(provider, params):
    provider.answers("1887", ["1887"])
    keywords = {"api_base": provider.url, "api_key": "sk-test", "policy": POLICY}
    assert verdict_of(guard_litellm.completion(params["model"], MESSAGES, 30, 0, **keywords)).samples_used == SAMPLES


@either_way
def test_the_cache_serves_no_sample_and_keeps_the_providers_answer(provider, params, call, cache, loop, stream):
    provider.answers("1887", OTHER_YEARS)
    assert text_of(call(guard_litellm, **params, policy=POLICY, stream=stream)) == ABSTENTION
    loop.run(until(lambda: cache))
    assert text_of(call(guard_litellm, **params, policy=POLICY, stream=stream)) == ABSTENTION
    assert text_of(call(litellm, **params, stream=stream)) == "1887"
    assert (len(provider.samples), len(provider.requests), len(cache)) == (2 * SAMPLES, 2 * SAMPLES + 1, 1)
    assert "uncertainty" not in str(cache)


@pytest.mark.parametrize("answer", ["1887", Fail(400, "n is not supported")], ids=["ignores n", "refuses n"])
def test_a_server_without_n_gives_all_samples(provider, params, answer):
    provider.script = lambda request: answer if "n" in request.body else "1887"
    policy = POLICY | {"sampling": {"max_samples": SAMPLES, "use_n": True}}
    assert verdict_of(guard_litellm.completion(**params, policy=policy)).samples_used == SAMPLES


def test_a_refused_temperature_and_a_null_limit_are_left_out(provider, params, call):
    provider.script = lambda request: Fail(400, "Unsupported value: 'temperature'") if request.is_sample else "1887"
    verdict = verdict_of(call(guard_litellm, **params, policy=POLICY, max_tokens=None))
    assert (verdict.status, verdict.samples_used) == ("ok", SAMPLES)
    assert not any("max_tokens" in request.body for request in provider.requests)


def test_litellms_retries_do_not_multiply_the_guards(provider, params, call):
    provider.answers("1887", [Fail(500, headers={"retry-after-ms": "1"})])
    policy = POLICY | {"sampling": {"max_samples": SAMPLES, "retries": 1}}
    response = call(guard_litellm, **params, policy=policy, num_retries=2)
    assert (text_of(response), verdict_of(response).status, len(provider.samples)) == (
        "1887",
        "unassessed",
        2 * SAMPLES,
    )


def test_the_callers_own_client_is_used_and_keeps_its_retries(provider, params):
    provider.answers("1887", ["1887"])
    client = openai.OpenAI(base_url=provider.url, api_key="sk-test", default_headers={"x-team": "maps"})
    guard_litellm.completion(**params, client=client, policy=POLICY)
    assert [request.headers["x-team"] for request in provider.requests] == ["maps"] * (1 + SAMPLES)
    assert client.max_retries > 0


@pytest.mark.parametrize("fallback", ["openai/spare", {"model": "openai/spare"}], ids=["name", "mapping"])
@either_way
def test_after_a_fallback_the_samples_are_of_the_model_that_answered(provider, params, call, fallback, stream):
    provider.script = lambda request: "1887" if request.body["model"] == "spare" else Fail(401)
    response = call(guard_litellm, **params, policy=POLICY, fallbacks=[fallback], stream=stream)
    assert verdict_of(judged(response)).status == "ok"
    assert [sample.body["model"] for sample in provider.samples] == ["spare"] * SAMPLES


def test_a_fallback_at_another_provider_is_not_sent_the_first_ones_key(provider, params, monkeypatch):
    monkeypatch.setenv("HOSTED_VLLM_API_KEY", "sk-spare")
    provider.script = lambda request: "1887" if request.body["model"] == "spare" else Fail(401)
    fallback = {"model": "hosted_vllm/spare", "api_base": provider.url}
    guard_litellm.completion(**params, policy=POLICY, fallbacks=[fallback])
    assert [sample.headers["authorization"] for sample in provider.samples] == ["Bearer sk-spare"] * SAMPLES


def test_a_global_fallback_gives_no_sample(provider, params, call, monkeypatch):
    monkeypatch.setattr(litellm, "model_fallbacks", ["openai/spare"])
    provider.script = lambda request: Fail(401) if request.is_sample and request.body["model"] != "spare" else "1887"
    assert verdict_of(call(guard_litellm, **params, policy=POLICY)).status == "unassessed"


def test_a_judge_that_cannot_load_leaves_it_to_on_error(provider, params, tmp_path):
    provider.answers("The builder was a railway engineer.", ["A painter of murals put it up."])
    response = guard_litellm.completion(
        **params, policy=POLICY | {"judge": {"nli": str(tmp_path)}, "on_error": "abstain"}
    )
    assert (text_of(response), verdict_of(response).rule) == (ABSTENTION, "on_error")


def test_the_module_stands_in_for_litellm(monkeypatch):
    assert guard_litellm.RateLimitError is litellm.RateLimitError
    monkeypatch.setattr(guard_litellm, "drop_params", True)
    assert litellm.drop_params is True
    monkeypatch.setattr(guard_litellm, "completion", None)
    assert litellm.completion is not None
    monkeypatch.undo()
    assert not litellm.drop_params


def test_many_threads_and_tasks_get_their_own_verdicts(provider, loop):
    def script(request):
        year = int(request.body["messages"][0]["content"][-5:-1])
        return str(year + 500 * (year % 2) * request.is_sample)

    def asking(year):
        return {**provider.params, "messages": [{"role": "user", "content": f"Which year, #{year}?"}], "policy": POLICY}

    async def together():
        responses = await asyncio.gather(*(guard_litellm.acompletion(**asking(year)) for year in years))
        return responses, [task for task in asyncio.all_tasks() if task.get_name().startswith("guard")]

    provider.script, years = script, range(1000, 1032)
    with ThreadPoolExecutor(32) as pool:
        threaded = list(pool.map(lambda year: guard_litellm.completion(**asking(year)), years))
    awaited, left = loop.run(together())
    for responses in (threaded, awaited):
        assert [verdict_of(response).withheld for response in responses] == [str(y) if y % 2 else None for y in years]
    assert left == []


def test_the_example_runs(provider, monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    monkeypatch.setattr("sys.argv", ["litellm_completion.py"])
    provider.script = lambda request: "William Shakespeare"
    runpy.run_path(str(Path(__file__).parents[3] / "examples/litellm_completion.py"))
    assert re.search("William Shakespeare\nforward.*\nWilliam Shakespeare\nwould forward", capsys.readouterr().out)
