import json

import pytest
from langchain_openai import ChatOpenAI
from pydantic import BaseModel

import guard_openai
from guard import Guard, PolicyError, load_policy, verdict_of
from guard_langchain import GuardedChatModel
from tests.adapters.entry_points import NAMES, EntryPoints
from tests.adapters.openai.responses_api import calling, every_api
from tests.provider import Fail, Say
from tests.verifying import is_rewriting, is_verifying, judging, review, turns

WHEN = "When was the Varn bridge built?"
RETURNS = "Unused items can be sent back within 30 days of delivery. Refunds reach your card in 5 working days."
SOUND = "Refunds reach your card in 5 working days."


def policy(*repair, preset="balanced", **more):
    rule = {"name": "disputed", "when": {"confidence_below": 0.36}, "then": "abstain", "repair": repair}
    return {"extends": preset, "rules_first": [rule], **more}


def script(provider, rewritten, served="1887", samples="1901", stronger=None):
    def reply(request):
        if request.body.get("model") == "stronger":
            return stronger
        return rewritten if is_rewriting(request) else samples if request.is_sample else served

    provider.script = every_api(reply)


def ask(provider, settings, **more):
    return Guard(settings, judge=judging(0)).ask(WHEN, **provider.params, **more)


@pytest.mark.slow
@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    "name", [name for name in NAMES if not name.endswith(("policy", "header", "callback", "router"))]
)
def test_every_adapter_serves_the_rewrite_and_nothing_of_the_first_answer(provider, loop, tmp_path, name, stream):
    script(provider, "1901")
    path = tmp_path / "policy.yaml"
    path.write_text(json.dumps(policy("rewrite")))
    entry = EntryPoints(provider, loop, WHEN, stream, deployment={"policy": str(path)})
    outcome = getattr(entry, name)(**({} if name.startswith("proxy") else {"policy": str(path)}))
    assert (outcome.text, outcome.verdict.action, outcome.verdict.repaired) == ("1901", "forward", "rewritten")
    assert '1887"' not in outcome.verdict.model_dump_json()
    (asked,) = filter(is_rewriting, provider.requests)
    assert [turn["role"] for turn in turns(asked)] == ["user", "assistant", "user"]


def test_the_model_is_told_the_failed_claim_and_what_the_documents_say(provider):
    wrong = "Unused items can be sent back within 90 days of delivery."
    script(provider, f"{SOUND} {RETURNS[:57]}", served=f"{SOUND} {wrong}")
    rules = [{"when": {"support_below": 0.5}, "then": "forward", "sentences": "mark", "repair": "rewrite"}]
    reply = Guard({"extends": "documents", "rules": rules}).ask("Returns?", context=RETURNS, **provider.params)
    (told,) = json.loads(turns(provider.requests[-1])[-1]["content"].partition("\n\n")[2])
    assert told["claim"] == wrong
    assert "30 days" in told["passages"]
    assert reply.text == reply.original == f"{SOUND} {RETURNS[:57]}"
    assert (reply.verdict.cost.calls, reply.verdict.withheld) == (1, f"{SOUND} {wrong}")


@pytest.mark.parametrize(
    "rewritten",
    [
        "1950",
        "1887.",
        "I don't know.",
        "",
        Say("1901", "length"),
        Say("1901", "content_filter"),
        Fail(400),
        calling("f"),
    ],
)
def test_a_rewrite_that_is_not_a_whole_answer_which_passes_is_not_served_nor_tried_twice(provider, rewritten):
    script(provider, rewritten)
    verdict = ask(provider, policy("rewrite")).verdict
    assert (verdict.action, verdict.repaired, verdict.withheld) == ("abstain", None, "1887")
    assert "The repair 'rewrite'" in verdict.reason
    assert sum(map(is_rewriting, provider.requests)) == 1


def test_a_rewrite_does_not_pass_because_the_verifier_failed_on_it(provider):
    def reply(request):
        if is_verifying(request):
            return Fail(400) if "In 1887" in str(request.body) else review(request, ("false", 0.02))
        return "In 1887" if is_rewriting(request) else "1887"

    provider.script = reply
    assert ask(provider, {"extends": "thorough", "verifier": {"when": "always"}}).verdict.action == "abstain"
    assert sum(map(is_verifying, provider.requests)) == 2


def test_samples_that_share_a_misreading_do_not_veto_the_rewrite(provider):
    wrong = "Refunds reach your card in 50 working days."
    script(provider, SOUND, served=wrong, samples=wrong)
    assert Guard(policy("rewrite")).ask("How long do refunds take?", context=RETURNS, **provider.params).text == SOUND


def test_escalation_follows_a_failed_rewrite_and_is_checked_by_its_own_samples(provider):
    script(provider, "1950", stronger="1923")
    reply = ask(provider, policy("rewrite", "escalate", escalation="openai/stronger"))
    assert (reply.text, reply.verdict.repaired) == ("1923", "escalated")
    assert (
        sum(request.body.get("model") == "stronger" for request in provider.requests) == 1 + reply.verdict.samples_used
    )
    assert reply.verdict.cost.calls == len(provider.requests) - 1


def test_an_escalated_answer_to_a_vague_request_is_not_served(provider):
    script(provider, None, stronger="1945")
    guard = Guard(policy("escalate", escalation="openai/stronger", probe={"enabled": False}))
    assert guard.ask("When did the war end?", **provider.params).verdict.repaired is None


def test_a_stronger_model_that_guesses_is_withheld_too(provider):
    years = iter(range(1900, 2000))
    provider.script = lambda request: str(next(years))
    assert ask(provider, policy("escalate", escalation="openai/stronger")).verdict.action == "abstain"


def test_a_repair_that_outlasts_the_deadline_leaves_the_rules_action(provider):
    provider.script = lambda request: provider.hang() if is_rewriting(request) else "1901" if request.is_sample else "1"
    Guard().warm_up()
    verdict = ask(provider, policy("rewrite", sampling={"deadline_s": 2})).verdict
    assert (verdict.action, verdict.repaired) == ("abstain", None)


def test_a_providers_tools_are_not_run_again_and_the_apps_own_stay(provider):
    own = {"type": "function", "name": "find_order", "parameters": {}}
    script(provider, SOUND, served="Refunds reach your card in 50 working days.")
    rules = [{"when": {"support_below": 0.5}, "then": "abstain", "repair": "rewrite"}]
    client = guard_openai.OpenAI(base_url=provider.url, api_key="k", policy={"extends": "documents", "rules": rules})
    given = f"<documents>{RETURNS}</documents>\nHow long do refunds take?"
    response = client.responses.create(model="m", input=given, tools=[{"type": "web_search"}, own], store=True)
    assert response.output_text == SOUND
    assert (provider.requests[-1].body["tools"], provider.requests[-1].body["store"]) == ([own], False)


class Built(BaseModel):
    year: int


@pytest.mark.parametrize("way", ["openai", "langchain"])
def test_structured_output_is_parsed_from_the_rewrite(provider, way):
    script(provider, '{"year": 1901}', '{"year": 1887}', '{"year": 1901}')
    connection = {"base_url": provider.url, "api_key": "sk-test"}
    if way == "openai":
        parse = guard_openai.OpenAI(**connection, policy=policy("rewrite")).chat.completions.parse
        reply = parse(model="m", messages=[{"role": "user", "content": WHEN}], response_format=Built)
        assert (reply.choices[0].message.parsed, verdict_of(reply).repaired) == (Built(year=1901), "rewritten")
    else:
        model = GuardedChatModel(ChatOpenAI(model="m", **connection), policy=policy("rewrite"))
        assert model.with_structured_output(Built).invoke(WHEN) == Built(year=1901)


@pytest.mark.parametrize("rewritten", ["1901", '```json\n{"year": 1901}\n```'])
def test_only_bare_json_takes_the_place_of_bare_json(provider, rewritten):
    script(provider, rewritten, '{"year": 1887}', '{"year": 1901}')
    assert ask(provider, policy("rewrite")).verdict.action == "abstain"


def test_nothing_is_repaired_where_the_reply_cannot_be_replaced_or_is_a_tool_call(provider, loop):
    script(provider, "1901")
    assert Guard(policy("rewrite")).assess(WHEN, "1887", **provider.params).action == "abstain"
    assert ask(provider, policy("rewrite", mode="observe")).verdict.would == "abstain"
    assert EntryPoints(provider, loop, WHEN).langchain_callback(policy=policy("rewrite")).verdict.action == "abstain"
    script(provider, "1901", calling("pay", amount=5), calling("look_up"))
    assert ask(provider, policy("rewrite")).verdict.action != "forward"
    assert not any(map(is_rewriting, provider.requests))


def test_a_repair_that_cannot_work_is_an_error_in_the_policy():
    with pytest.raises(PolicyError, match="Add escalation"):
        load_policy(policy("escalate"))
    with pytest.raises(PolicyError, match="only the user"):
        load_policy({"rules": [{"then": "clarify", "repair": "rewrite"}]})


def test_a_fault_in_asking_for_a_rewrite_leaves_the_rules_own_action(provider, monkeypatch):
    monkeypatch.setattr("guard.engine.repair.turns_for_rewrite", lambda *_: 1 / 0)
    script(provider, "1901")
    verdict = ask(provider, policy("rewrite")).verdict
    assert (verdict.action, "could not be asked for" in verdict.reason) == ("abstain", True)
