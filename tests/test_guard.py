import asyncio
import json
import subprocess
import sys
import threading

import pytest
from structlog.testing import capture_logs

from guard import Guard, InputError, verdict_of

QUESTION = "In which year was the Varn bridge built?"
YEARS = [str(year) for year in range(1901, 1911)]


def test_an_answer_that_its_samples_bear_out_is_forwarded_as_it_is(provider, guard):
    provider.answers("1887.", ["1887", "It was 1887"])
    reply = guard.ask(QUESTION, **provider.params)
    assert (reply.text, reply.verdict.action, reply.verdict.calibrated) == ("1887.", "forward", False)
    assert verdict_of(reply) is reply.verdict


def test_a_withheld_answer_is_in_the_process_and_in_nothing_serialised(provider, guard):
    provider.answers("1887", YEARS)
    reply = guard.ask(QUESTION, **provider.params)
    assert (reply.text, reply.verdict.withheld) == ("I can't answer that reliably.", "1887")
    assert {meaning.text for meaning in reply.verdict.meanings} == {"1887", *YEARS[:3]}
    for dumped in (reply.verdict.model_dump(), json.loads(reply.verdict.model_dump_json())):
        assert (dumped["withheld"], [meaning["text"] for meaning in dumped["meanings"]]) == (None, [None] * 4)
    revealing = Guard({"extends": "balanced", "reveal_withheld": True})
    assert revealing.score(QUESTION, "1887", YEARS).model_dump()["withheld"] == "1887"


def test_a_rule_can_add_a_caveat_or_ask(provider):
    provider.answers("1887", ["1887"])
    warned = Guard({"rules": [{"then": "forward", "caveat": "Check it."}]}).ask(QUESTION, **provider.params)
    assert warned.text == "1887\n\nCheck it."
    asked = Guard({"rules": [{"then": "clarify"}]}).ask(QUESTION, **provider.params)
    assert (asked.verdict.action, asked.verdict.withheld) == ("clarify", "1887")
    assert asked.text == asked.verdict.clarification


def test_no_prose_is_written_into_what_the_caller_will_parse(provider):
    provider.script = lambda request: '{"year": 1887}'
    assert (
        Guard({"rules": [{"then": "forward", "caveat": True}]}).ask(QUESTION, **provider.params).text
        == '{"year": 1887}'
    )
    params = {**provider.params, "response_format": {"type": "json_object"}}
    reply = Guard({"rules": [{"then": "abstain"}]}).ask(QUESTION, **params)
    assert (reply.text, reply.refusal) == ("", "I can't answer that reliably.")


def test_observe_changes_nothing_and_says_what_it_would_do(provider):
    provider.answers("1887", YEARS)
    reply = Guard("observe").ask(QUESTION, **provider.params)
    assert (reply.text, reply.verdict.action, reply.verdict.would) == ("1887", "forward", "abstain")


def test_strict_abstains_sooner_and_on_any_error(guard):
    doubtful = ["1887"] * 8 + YEARS[:2]
    assert guard.score(QUESTION, "1887", doubtful).action == "forward"
    for samples, action in [
        (doubtful, "abstain"),
        ([], "abstain"),
        (["1887"] * 9 + [""], "abstain"),
        (["1887"] * 10, "forward"),
    ]:
        assert Guard("strict").score(QUESTION, "1887", samples).action == action


def test_every_way_in_gives_the_same_verdict(provider):
    guard = Guard({"extends": "balanced", "sampling": {"early_stop": False}})
    samples = ["1887"] * 5 + YEARS[:5]
    provider.answers("1887", samples)
    verdicts = [
        guard.score(QUESTION, "1887", samples),
        guard.ask(QUESTION, **provider.params).verdict,
        guard.assess(QUESTION, "1887", **provider.params),
        asyncio.run(guard.aask(QUESTION, **provider.params)).verdict,
        asyncio.run(guard.aassess([{"role": "user", "content": QUESTION}], "1887", **provider.params)),
    ]
    assert len({verdict.model_dump_json(exclude={"cost"}) for verdict in verdicts}) == 1


def test_a_guard_that_scored_one_file_scores_the_next_as_a_fresh_one_does():
    def scores(guard, records):
        return [guard.score(*record).revealed().model_dump(exclude={"cost"}) for record in records]

    first = [(QUESTION, "1887", YEARS), (QUESTION, "I don't know.", YEARS)]
    second = [(QUESTION, "1887", ["1887"] * 3), ("How many towers has it?", "3", ["three", "4"])]
    expected, used = scores(Guard(), second), Guard()
    scores(used, first)
    assert scores(used, second) == expected


def test_a_greeting_costs_no_samples(provider, guard):
    provider.script = lambda request: "Hello! How can I help?"
    assert (guard.ask("Hi there!", **provider.params).verdict.kind, provider.samples) == ("no_claim", [])


def test_an_empty_answer_is_a_claim_with_no_confidence(guard):
    verdict = guard.score(QUESTION, " ", [" "] * 10)
    assert (verdict.kind, verdict.confidence, verdict.action) == ("claim", 0, "abstain")


def test_requests_outside_the_fraction_are_forwarded_unassessed(provider):
    verdict = Guard({"extends": "strict", "assess_fraction": 0}).ask(QUESTION, **provider.params).verdict
    assert (verdict.action, verdict.status, provider.samples) == ("forward", "unassessed", [])


def test_in_the_background_the_reply_does_not_wait_for_its_samples(provider):
    verdicts, done = [], threading.Event()
    provider.script = lambda request: "1900" if request.is_sample and provider.released.wait(60) else "1887"
    guard = Guard({"extends": "observe", "background": True}, on_verdict=lambda v: (verdicts.append(v), done.set()))
    assert (guard.ask(QUESTION, **provider.params).text, verdicts) == ("1887", [])
    provider.released.set()
    assert done.wait(60)
    assert verdicts[0].would == "abstain"


def test_cancelling_a_task_cancels_its_samples(provider, guard):
    provider.script = lambda request: provider.hang()

    async def cancel_midway():
        task = asyncio.create_task(guard.aask(QUESTION, **provider.params))
        while len(provider.requests) < 4:
            await asyncio.sleep(0.01)
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        return [task for task in asyncio.all_tasks() if task.get_name().startswith("guard")]

    assert asyncio.run(cancel_midway()) == []


def test_one_event_a_verdict_with_no_text_unless_the_policy_asks(guard):
    with capture_logs() as events:
        guard.score(QUESTION, "1887", YEARS)
        Guard({"extends": "balanced", "log_text": True}).score(QUESTION, "1887", YEARS)
    assert [event["event"] for event in events] == ["verdict", "verdict"]
    assert "bridge" not in str(events[0])
    assert "'1887'" not in str(events[0])
    assert (events[1]["question"], events[1]["answer"]) == (QUESTION, "1887")


def test_a_policy_that_forgot_its_rules_is_reported():
    with capture_logs() as events:
        Guard({"sampling": {"max_samples": 4}})
    assert [event["event"] for event in events] == ["policy_has_no_rules"]


def test_a_broken_on_verdict_is_logged_and_costs_no_answer():
    with capture_logs() as events:
        verdict = Guard(on_verdict=lambda verdict: 1 / 0).score(QUESTION, "1887", ["1887"])
    assert (verdict.action, events[-1]["event"]) == ("forward", "on_verdict_failed")


@pytest.mark.parametrize(
    ("question", "answer", "samples", "message"),
    [
        (QUESTION, "x" * 100_001, [], "100,000"),
        (QUESTION, "1887", ["1887"] * 201, "200"),
        (QUESTION, "1887", "1887", "list"),
        (QUESTION, None, [], "must be text"),
        (["What?"], "1887", [], "role"),
    ],
    ids=["long", "many", "string", "null", "messages"],
)
def test_bad_input_is_refused(guard, question, answer, samples, message):
    with pytest.raises(InputError, match=message):
        guard.score(question, answer, samples)


def test_as_a_library_it_loads_no_model_library_and_prints_nothing():
    program = """
import sys, guard, guard.cli
guard.Guard().score("How many gates has Varn?", "8", ["eight"])
sys.exit(str({"torch", "litellm", "transformers"} & set(sys.modules) or "") or 0)
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")
