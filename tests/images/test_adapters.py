"""Every way in sends the caller's image with each sample, and a blank one only when grounding is asked for."""

import asyncio
import json

import openai
import pytest
from langchain_core.messages import HumanMessage
from langchain_openai import ChatOpenAI

import guard_litellm
import guard_openai
from guard import Guard, verdict_of
from guard.core.images import image_part, images_in, url_of
from guard.language.prompt import Prompt
from guard_langchain import GuardCallback, GuardedChatModel
from tests.adapters.openai.responses_api import every_api
from tests.provider import Fail, Provider

IMAGE = "data:image/png;base64,aW1hZ2U="
QUESTION = "What colour is it?"
GROUNDED = {"extends": "balanced", "rules": [{"when": {"grounding_below": 0.5}, "then": "abstain"}]}


def showing(url=IMAGE):
    return [{"role": "user", "content": [{"type": "text", "text": QUESTION}, image_part(url, "high")]}]


def as_input(url):
    parts = [{"type": "input_text", "text": QUESTION}, {"type": "input_image", "image_url": url, "detail": "high"}]
    return [{"role": "user", "content": parts}]


def shown(request):
    return [url_of(image) for image in images_in(request.body.get("messages") or request.body["input"])]


@pytest.fixture(params=["ask", "aask", "openai", "stream", "responses", "litellm", "langchain", "callback", "proxy"])
def way(request, provider, start, tmp_path):
    """Gives the verdict on a question about the image at a URL, under a policy."""

    def client(policy):
        return guard_openai.OpenAI(base_url=provider.url, api_key="k", policy=policy)

    def stream(url, policy):
        return verdict_of(
            list(client(policy).chat.completions.create(model="m", messages=showing(url), stream=True))[-1]
        )

    def responses(url, policy):
        provider.script = every_api(provider.script)
        return verdict_of(client(policy).responses.create(model="m", input=as_input(url)))

    def message(url):
        image = {"base64": url.partition(",")[2], "mime_type": "image/png"} if url == IMAGE else {"url": url}
        return [HumanMessage([{"type": "text", "text": QUESTION}, {"type": "image", **image}])]

    def callback(url, policy):
        watcher = GuardCallback(chat, policy=policy)
        chat.invoke(message(url), {"callbacks": [watcher]})
        return watcher.verdicts[-1]

    def proxy(url, policy):
        (file := tmp_path / "policy.yaml").write_text(json.dumps(policy))
        plain = openai.OpenAI(base_url=start({"policy": str(file)}) + "/v1", api_key="k")
        return verdict_of(plain.chat.completions.create(model="m", messages=showing(url)))

    chat = ChatOpenAI(model="m", base_url=provider.url, api_key="k")
    return {
        "ask": lambda url, policy: Guard(policy).ask(showing(url), **provider.params).verdict,
        "aask": lambda url, policy: asyncio.run(Guard(policy).aask(showing(url), **provider.params)).verdict,
        "openai": lambda url, policy: verdict_of(
            client(policy).chat.completions.create(model="m", messages=showing(url))
        ),
        "stream": stream,
        "responses": responses,
        "litellm": lambda url, policy: verdict_of(
            guard_litellm.completion(messages=showing(url), policy=policy, **provider.params)
        ),
        "langchain": lambda url, policy: verdict_of(GuardedChatModel(chat, policy=policy).invoke(message(url))),
        "callback": callback,
        "proxy": proxy,
    }[request.param]


@pytest.fixture
def image_host():
    server = Provider()
    yield server
    server.close()


@pytest.mark.parametrize("linked", [False, True])
def test_samples_carry_the_same_image_and_a_link_is_only_passed_on(way, provider, image_host, linked):
    url = f"{image_host.url}/a.png" if linked else IMAGE
    provider.script = lambda request: "Red"
    verdict = way(url, {"extends": "balanced"})
    assert (verdict.action, verdict.status, verdict.samples_used) == ("forward", "ok", 3)
    assert "grounding" not in verdict.signals
    assert [shown(request) for request in provider.requests] == [[url]] * 4
    assert not image_host.requests


@pytest.mark.parametrize(
    ("when_blanked", "action", "grounding"), [("Grey", "forward", 1), ("It is red.", "abstain", 0)]
)
def test_grounding_sees_an_answer_that_ignores_the_image(way, provider, when_blanked, action, grounding):
    provider.script = lambda request: "Red" if shown(request) == [IMAGE] else when_blanked
    verdict = way(IMAGE, GROUNDED)
    assert (verdict.action, verdict.signals["grounding"]) == (action, pytest.approx(grounding, abs=0.01))
    assert (verdict.samples_used, verdict.signals["agreement"]) == (6, 1)
    assert ("image is blanked" in verdict.reason) == (action == "abstain")
    blanked = [shown(request) for request in provider.requests if shown(request) != [IMAGE]]
    assert [len(images) for images in blanked] == [1, 1, 1]


def test_grounding_is_not_asked_of_text_or_of_a_turn_that_has_moved_on(provider):
    later = [*showing(), {"role": "assistant", "content": "Red"}, {"role": "user", "content": "Who wrote Hamlet?"}]
    for messages in ("Who wrote Hamlet?", later):
        verdict = Guard(GROUNDED).ask(messages, **provider.params).verdict
        assert (verdict.action, verdict.samples_used, verdict.signals.get("grounding")) == ("forward", 2, None)


def test_blank_answers_that_fail_are_no_evidence(provider):
    provider.script = lambda request: "Red" if shown(request) == [IMAGE] else Fail(400)
    verdict = Guard({"extends": "balanced", "signals": ["grounding"]}).ask(showing(), **provider.params).verdict
    assert (verdict.status, verdict.signals.get("grounding")) == ("degraded", None)


def test_a_guess_is_not_grounded_and_a_record_without_blank_answers_is_degraded():
    guard = Guard(GROUNDED)
    guess = guard.score(showing(), "Red", ["Blue", "Green", "Pink"], blank_answers=["Blue", "Grey", "Pink"])
    assert guess.signals["grounding"] == 0
    assert guard.score(showing(), "Red", ["Red"] * 3).status == "degraded"


def test_samples_that_failed_do_not_show_an_answer_to_be_grounded():
    def grounding(guard, samples, blank):
        return guard.score(showing(), "Red", samples, blank_answers=[blank] * 3).signals.get("grounding")

    assert grounding(Guard(GROUNDED), [""] * 3, "Grey") is None
    assert grounding(Guard(GROUNDED), [""] * 3, "Red") == 0
    assert grounding(Guard({"extends": "single-call", "signals": ["grounding"]}), [], "Grey") == 1


def test_grounding_is_recorded_and_replayed(run, provider, tmp_path):
    (tmp_path / "policy.yaml").write_text(json.dumps(GROUNDED))
    (tmp_path / "asked.jsonl").write_text(json.dumps({"messages": showing(), "gold": "red"}))
    provider.script = lambda request: "Red"
    model = ("--model", "openai/m", "--api-base", provider.url)
    assert run("record", "asked.jsonl", "--out", "out.jsonl", "--policy", "policy.yaml", *model)[0] == 0
    assert (
        json.loads((tmp_path / "out.jsonl").read_text())["blank_answers"]
        == [{"text": "Red", "finish_reason": "stop"}] * 3
    )
    assert json.loads(run("score", "out.jsonl", "--policy", "policy.yaml")[1])["action"] == "abstain"


def test_a_panelist_gets_the_image_of_a_responses_request_in_its_own_form(provider, image_host):
    provider.script = every_api(provider.script)
    policy = {"extends": "balanced", "sampling": {"panel": [{"model": "openai/other", "api_base": image_host.url}]}}
    guard_openai.OpenAI(base_url=provider.url, api_key="k", policy=policy).responses.create(
        model="m", input=as_input(IMAGE)
    )
    assert [request.body["messages"] for request in image_host.requests] == [showing()] * 2


def test_the_same_words_about_another_image_are_another_question():
    assert Prompt.of(showing()).fingerprint != Prompt.of(showing("data:image/png;base64,AAAA")).fingerprint
