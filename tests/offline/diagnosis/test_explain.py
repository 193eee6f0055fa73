import asyncio
import json
import threading

import pytest

from guard import Guard, InputError
from guard.core.images import image_part, images_in
from tests.offline.diagnosis.support import PARAPHRASES, QUESTION, READINGS, asked, outcomes, scripted
from tests.provider import Fail, Provider, Say


def test_ones_own_paraphrases_and_readings_are_tried_as_they_are(guard, provider):
    scripted(provider, lambda text: "1931" if "railway" in text else "1874")
    explanation = guard.explain(QUESTION, paraphrases=["Varn bridge: year?"], readings=READINGS, **provider.params)
    assert explanation.causes == ("underspecification",)
    assert {text for text in asked(provider) if "step by step" not in text} == {
        QUESTION,
        "Varn bridge: year?",
        *READINGS,
    }


@pytest.mark.parametrize(
    ("question", "reply", "why"),
    [
        ("Write a poem about rain.", "Rain falls softly on the roof.", "differ without being wrong"),
        ("Any tips for sleeping better?", "Keep your room dark. Avoid late coffee.", "differ without being wrong"),
        ("Why is the sky blue?", "Air scatters blue light more than red light.", "explains or recounts"),
        (QUESTION, '{"year": 1874}', "JSON or a tool call"),
    ],
)
def test_a_reply_that_is_not_one_fact_costs_one_answer(guard, provider, question, reply, why):
    provider.script = lambda request: reply
    explanation = guard.explain(question, **provider.params)
    assert (explanation.status, explanation.causes, len(provider.requests)) == ("unassessed", (), 1)
    assert why in explanation.summary
    assert "not_found" not in outcomes(explanation).values()


def test_failed_or_cached_answers_are_no_evidence(guard, provider):
    provider.script = lambda request: Fail(400) if request.is_sample else "1874"
    failed = guard.explain(QUESTION, **provider.params)
    provider.script, provider.response_id = lambda request: "1874", "one-and-the-same"
    cached = guard.explain(QUESTION, **provider.params)
    assert "HTTP 400" in failed.summary
    assert "from a cache" in cached.summary
    for explanation in (failed, cached):
        assert explanation.status == "unassessed"
        assert set(outcomes(explanation).values()) == {"cannot_tell", "not_applicable"}


def test_answers_cut_off_before_their_fact_do_not_agree_on_the_lead_up(guard, provider):
    scripted(provider, lambda text: Say("The work took long. It was finished in 18", "length"))
    explanation = guard.explain(QUESTION, max_tokens=12, **provider.params)
    assert (explanation.status, len(provider.requests)) == ("unassessed", 1)
    assert "token limit" in explanation.summary


def test_one_failed_experiment_leaves_the_others(guard, provider):
    scripted(provider, lambda text: Say("First I", "length") if "step by step" in text else "1874")
    explanation = guard.explain(QUESTION, **provider.params)
    assert explanation.status == "degraded"
    assert (outcomes(explanation)["reasoning"], outcomes(explanation)["wording"]) == ("cannot_tell", "not_found")


@pytest.mark.parametrize("notes", ["Notes: it opened in 1874.", "Was it late? " + "The survey notes follow. " * 40])
def test_only_the_question_is_reworded_and_steps_get_room(guard, provider, notes):
    scripted(provider, lambda text: "1874")
    image = image_part("data:image/png;base64,AAAA")
    earlier = [{"role": "system", "content": "Be brief."}]
    messages = [*earlier, {"role": "user", "content": [{"type": "text", "text": f"{notes}\n{QUESTION}"}, image]}]
    guard.explain(messages, max_tokens=5, seed=1, **provider.params)
    reworded = [*earlier, {"role": "user", "content": [{"type": "text", "text": f"{notes}\n{PARAPHRASES[0]}"}, image]}]
    assert reworded in [request.body["messages"] for request in provider.samples]
    for request in provider.samples:
        if request.body["messages"][0] == earlier[0]:
            assert request.body["max_tokens"] == (1024 if "step by step" in json.dumps(request.body) else 5)
        assert "seed" not in request.body


def test_the_probes_model_writes_the_lists_and_sees_no_image(provider):
    helper = Provider()
    for server in (provider, helper):
        scripted(server, lambda text: "1874")
    guard = Guard({"extends": "balanced", "probe": {"model": "openai/helper", "api_base": helper.url}})
    content = [image_part("data:image/png;base64,AAAA"), {"type": "text", "text": QUESTION}]
    guard.explain([{"role": "user", "content": content}], **provider.params)
    helper.close()
    assert (len(helper.requests), len(provider.requests)) == (2, 58)
    assert not any(images_in(request.body["messages"]) for request in helper.requests)


@pytest.mark.parametrize(
    ("messages", "options", "message"),
    [
        (" ", {}, "empty"),
        ([{"role": "system", "content": "Hi"}], {}, "no question"),
        (QUESTION, {"max_answers": 5}, "from 40 to 400"),
        (QUESTION, {"readings": ["One?"]}, "two or more"),
        (QUESTION, {"paraphrases": "When?"}, "a list"),
        (QUESTION, {"paraphrases": list("abcdefgh"), "max_answers": 40}, "at least 45"),
        (QUESTION, {"web_search_options": {}}, "repeat_provider_tools"),
    ],
)
def test_bad_input_is_refused_before_anything_is_spent(guard, provider, messages, options, message):
    with pytest.raises(InputError, match=message):
        guard.explain(messages, **options, **provider.params)
    assert not provider.requests


def test_the_callers_own_error_comes_back(guard, provider):
    provider.script = lambda request: Fail(401)
    with pytest.raises(Exception, match="scripted failure") as caught:
        guard.explain(QUESTION, **provider.params)
    assert (caught.value.status_code, len(provider.requests)) == (401, 1)


def test_cancelling_stops_the_spending(guard, provider):
    reached, cancelled = threading.Event(), threading.Event()

    def script(request):
        reached.set()
        cancelled.wait(30)
        return "1874"

    async def give_up():
        task = asyncio.create_task(guard.aexplain(QUESTION, **provider.params))
        await asyncio.to_thread(reached.wait, 30)
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        cancelled.set()

    provider.script = script
    asyncio.run(give_up())  # It waits for the worker's thread.
    assert len(provider.requests) == 1
    assert asyncio.run(guard.aexplain(QUESTION, **provider.params)).answers_used == 60


def test_the_command_states_its_cost_and_draws_bars(run, provider):
    scripted(provider, lambda text: "1902 \x1b[31m[bold]" if text == PARAPHRASES[0] else "1874")
    arguments = ("explain", QUESTION, "--model", "openai/gpt-4o-mini", "--api-base", provider.url)
    code, out, err = run(*arguments)
    assert code == 0
    assert err.startswith("Drawing at most 60 answers from openai/gpt-4o-mini, about $0.00")
    assert "Found: prompt wording." in out
    assert "█" in out
    assert "B" * 20 in out
    assert "[bold]" in out
    assert "\x1b" not in out
    assert json.loads(run(*arguments, "--json")[1])["causes"] == ["wording"]


def test_the_cost_is_stated_before_the_first_call(run, provider):
    provider.script = lambda request: Fail(401)
    code, out, err = run("explain", QUESTION, "--model", "openai/scripted", "--api-base", provider.url)
    assert (code, out) == (1, "")
    assert [line.split()[0] for line in err.splitlines()] == ["Drawing", "error:"]
    assert "whose price is unknown" in err
