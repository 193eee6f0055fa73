"""Each test runs against the blocking driver and the asyncio one."""

import asyncio
import itertools
import threading
import time

import litellm
import pytest

from guard import AssessmentError, Guard
from guard.models.chat import chat_model, endpoint_key
from guard.models.endpoints import endpoint
from tests.provider import Fail, Say

QUESTION = "What is the capital of France?"


@pytest.fixture(params=["sync", "async"])
def ask(request, provider):
    def call(sampling=None, policy=None, **params):
        sampling = {"max_samples": 4, "early_stop": False, **(sampling or {})}  # These tests script each sample.
        guard = Guard({"extends": "balanced", "sampling": sampling, **(policy or {})})
        params = {**provider.params, "max_retries": 0, **params}
        if request.param == "sync":
            return guard.ask(QUESTION, **params).verdict
        return asyncio.run(guard.aask(QUESTION, **params)).verdict

    return call


def test_samples_are_in_flight_together_with_the_served_call(provider, ask):
    everyone = threading.Barrier(5, timeout=20)
    provider.script = lambda request: everyone.wait() * "" + "Paris"
    verdict = ask()
    assert (verdict.status, verdict.samples_used, verdict.cost.calls, verdict.cost.prompt_tokens) == ("ok", 4, 4, 28)


def test_the_served_call_keeps_what_would_make_samples_alike(provider, ask):
    ask(seed=7, temperature=0, top_p=0.01, extra_body={"top_k": 1, "x": 2}, extra_headers={"Idempotency-Key": "k"})
    (served,) = (request for request in provider.requests if not request.is_sample)
    assert [served.body[name] for name in ("seed", "temperature", "top_p", "top_k")] == [7, 0, 0.01, 1]
    assert served.headers["idempotency-key"] == "k"
    assert len(provider.samples) == 4
    for sample in provider.samples:
        assert [sample.body.get(name) for name in ("seed", "top_p", "top_k")] == [None, 1, 40]
        assert (sample.body["x"], sample.headers.get("idempotency-key")) == (2, None)


def test_every_sample_reaches_the_provider_past_litellms_cache(provider, ask, monkeypatch):
    monkeypatch.setattr(litellm, "cache", litellm.Cache())
    assert [ask().status, ask().status] == ["ok", "ok"]
    assert len(provider.samples) == 8


def test_a_caching_gateways_copies_are_not_agreement(provider, ask):
    provider.response_id = "chatcmpl-cached"
    verdict = ask()
    assert (verdict.status, verdict.confidence) == ("unassessed", None)
    assert "4 from a cache" in verdict.reason


@pytest.mark.parametrize(
    ("on_n", "requests"), [(lambda n: ["Paris"] * n, 1), (lambda n: "Paris", 4), (lambda n: Fail(400, "no"), 5)]
)
def test_the_full_count_is_drawn_whether_n_is_honoured_ignored_or_refused(provider, ask, on_n, requests):
    provider.script = lambda request: on_n(request.body["n"]) if "n" in request.body else "Paris"
    verdict = ask({"use_n": True})
    assert (verdict.status, verdict.samples_used, len(provider.samples)) == ("ok", 4, requests)


def test_a_refused_parameter_is_dropped_and_remembered(provider, ask):
    def script(request):
        if "max_tokens" in request.body or "temperature" in request.body:
            return Fail(400, "Unsupported parameter: 'temperature' is not supported with this model.")
        return "Paris"

    provider.script = script
    assert ask({"retries": 0}, max_tokens=None).status == "ok"
    provider.requests.clear()
    assert (ask().status, len(provider.requests)) == ("ok", 5)


def test_a_failure_that_may_pass_is_retried(provider, ask):
    provider.answers("Paris", [Fail(500), Fail(503), "Paris", "Paris", "Paris", "Paris"])
    assert (ask().status, len(provider.samples)) == ("ok", 6)


@pytest.mark.parametrize(("status", "requests"), [(400, 4), (401, 4), (500, 12)])
def test_retries_do_not_multiply_and_skip_what_will_not_pass(provider, ask, status, requests):
    provider.answers("Paris", [Fail(status, "secret words")])
    verdict = ask(max_retries=3, num_retries=3)
    assert (verdict.status, verdict.action, len(provider.samples)) == ("unassessed", "forward", requests)
    assert f"HTTP {status}" in verdict.reason
    assert "secret" not in verdict.model_dump_json()


def test_retry_after_is_kept(provider, ask):
    arrivals = []

    def script(request):
        if not request.is_sample:
            return "Paris"
        arrivals.append(time.monotonic())
        return Fail(429, headers={"Retry-After": "1.2"}) if len(arrivals) == 1 else "Paris"

    provider.script = script
    assert ask({"max_samples": 1}).status == "ok"
    assert arrivals[1] - arrivals[0] >= 1.2


def test_after_a_429_the_callers_call_goes_first_and_samples_keep_away(provider, ask):
    provider.script = lambda request: Fail(429, headers={"Retry-After": "100"})
    with pytest.raises(litellm.RateLimitError):
        ask({"start": "after_first_token"})
    provider.script = lambda request: "Paris"
    assert (ask().status, provider.samples) == ("unassessed", [])
    assert ask(api_key="sk-another").status == "ok"
    endpoint(endpoint_key(chat_model("openai/scripted"), provider.params))._resume_at = 0
    provider.requests.clear()
    assert ask().status == "ok"
    assert [request.is_sample for request in provider.requests] == [False, True, True, True, True]


def test_slow_samples_are_left_behind_at_the_deadline(provider, ask):
    turns = itertools.count()
    provider.script = lambda request: provider.hang() if request.is_sample and next(turns) % 2 else "Paris"
    verdict = ask({"deadline_s": 1.5})
    assert (verdict.status, verdict.samples_used, verdict.cost.estimated) == ("degraded", 2, True)
    assert verdict.cost.prompt_tokens == 28


@pytest.mark.parametrize(
    "useless", [Say("Paris", "length"), "", "<think>Paris", Say(None, message={"reasoning_content": "Paris"})]
)
def test_a_cut_off_or_empty_sample_is_not_agreement(provider, ask, useless):
    provider.answers("Paris", [useless])
    assert ask(policy={"on_error": "abstain"}).action == "abstain"
    with pytest.raises(AssessmentError):
        ask(policy={"on_error": "raise"})
    provider.answers("Paris", [useless, "Paris"])
    assert ask().status == "degraded"


def test_when_the_served_answer_is_cut_off_too_whole_sentences_are_compared(provider, ask):
    provider.answers(Say("It is Paris. It has 2 mil", "length"), [Say("It is Paris. In 1789 the", "length")])
    verdict = ask(max_tokens=8)
    assert (verdict.status, verdict.semantic_entropy) == ("ok", 0)


def test_cut_off_answers_do_not_agree_on_a_preamble(provider, ask):
    provider.answers(Say("Sure! It is Par", "length"), [Say("Sure! It is Ly", "length")])
    assert ask().confidence is None


def test_agreement_on_the_lead_up_is_none_on_a_fact_that_was_cut_off(provider, guard):
    provider.answers(
        Say("The final was close. The winner was Hung", "length"), [Say("The final was close. Ger", "length")]
    )
    verdict = guard.ask("Who won the 1954 World Cup?", max_tokens=8, **provider.params).verdict
    assert (verdict.status, verdict.confidence) == ("unassessed", None)
    assert "cut the answer off" in verdict.error


def test_a_request_whose_tools_the_provider_runs_is_not_repeated(provider, ask):
    verdict = ask(policy={"on_error": "abstain"}, extra_body={"tools": [{"type": "web_search"}]})
    assert (verdict.action, verdict.status, provider.samples) == ("forward", "unassessed", [])
    assert ask({"repeat_provider_tools": True}, extra_body={"tools": [{"type": "web_search"}]}).status == "ok"


def test_the_callers_own_error_comes_back_as_it_is(provider, ask):
    provider.script = lambda request: Fail(401)
    with pytest.raises(litellm.AuthenticationError):
        ask()
