"""Records of live requests, and what `observe` says that it would have done."""

import json
from datetime import UTC, datetime

import pytest
import structlog

from guard import Guard
from tests.adapters.entry_points import NAMES, EntryPoints
from tests.adapters.openai.responses_api import calling
from tests.adapters.openai.support import script
from tests.engine.test_flow import CONTEXT, FALSE, MARK, REMOVE, SOUND, judge
from tests.provider import Fail
from tests.proxy.support import QUESTION, RIVALS, metric, post


def rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize("name", [name for name in NAMES if not name.endswith(("policy", "header", "router"))])
def test_every_adapter_records_all_samples_and_the_verdict_that_a_live_call_gives(
    provider, loop, tmp_path, name, stream
):
    script(provider, "1887", ["1887"])
    (policy := tmp_path / "policy.yaml").write_text("extends: observe\nrecords: logs/records.jsonl")
    points, began = EntryPoints(provider, loop, QUESTION, stream, {"policy": str(policy)}), datetime.now(UTC)
    verdict = getattr(points, name)(**({} if name.startswith("proxy") else {"policy": str(policy)})).verdict
    (record,) = rows(tmp_path / "logs/records.jsonl")
    assert (len(record["samples"]), record["verdict"]["samples_used"], record["correct"]) == (10, 3, None)
    assert (record["verdict"]["confidence"], record["verdict"]["would"]) == (verdict.confidence, "forward")
    assert 0 < (datetime.fromisoformat(record["time"]) - began).total_seconds() < 600


def test_a_request_with_no_samples_is_recorded_with_its_tools_and_can_be_scored(provider, tmp_path, run):
    provider.script = lambda own: calling("refund", order_id="ORD-1")
    tools = [{"type": "function", "function": {"name": "refund", "parameters": {"required": ["order_id"]}}}]
    guard = Guard({"extends": "documents", "records": str(tmp_path / "records.jsonl")})
    action = guard.ask("Refund my order.", **provider.params, tools=tools).verdict.action
    (record,) = rows(tmp_path / "records.jsonl")
    assert (record["tools"], record["verdict"]["action"], action) == (tools, "clarify", "clarify")
    assert json.loads(run("score", "records.jsonl", "--policy", "documents")[1])["action"] == "clarify"


def test_only_the_fraction_is_recorded_and_only_it_draws_every_sample(start, provider, tmp_path):
    provider.answers("1887", ["1887"])
    address = start({"records": str(path := tmp_path / "records.jsonl"), "records_fraction": 0.5})
    names = [post(address).headers["x-request-id"] for _ in range(40)]
    assert 3 < len(kept := rows(path)) < 37
    assert {record["id"] for record in kept} <= set(names)
    assert len(provider.samples) == 10 * len(kept) + 3 * (40 - len(kept))


def test_recording_changes_no_verdict_where_one_call_brings_every_sample(provider, tmp_path):
    provider.script = lambda own: ["1887"] * own.body.get("n", 1)
    policy = {"extends": "balanced", "sampling": {"use_n": True}}
    plain, kept = (
        Guard(policy | own).ask(QUESTION, **provider.params).verdict for own in ({}, {"records": str(tmp_path / "r")})
    )
    assert (kept.samples_used, kept.confidence, kept.status) == (3, plain.confidence, "ok")
    assert rows(tmp_path / "r")[0]["samples"] == [{"text": "1887", "finish_reason": "stop"}] * 10


def test_recording_hides_no_failed_sample(provider, tmp_path):
    provider.answers("1887", ["1887", Fail(400)])
    guard = Guard({"extends": "balanced", "records": str(tmp_path / "r")})
    statuses = [guard.ask(QUESTION, **provider.params).verdict.status for _ in range(12)]
    assert statuses.count("degraded") > 4
    assert all(None in record["samples"][:3] for record in rows(tmp_path / "r") if record["verdict"]["status"] != "ok")


def test_a_file_that_cannot_be_written_costs_no_answer(provider, tmp_path):
    provider.answers("1887", RIVALS)
    with structlog.testing.capture_logs() as logs:
        assert Guard({"extends": "observe", "records": str(tmp_path)}).ask(QUESTION, **provider.params).text == "1887"
    assert "record_not_written" in [own["event"] for own in logs]


@pytest.mark.parametrize(
    ("rule", "outcome"), [(MARK, "mark"), (REMOVE, "remove"), ({"then": "forward", "caveat": True}, "caveat")]
)
def test_an_edit_that_would_be_made_shows_in_the_metric_and_the_log(start, provider, tmp_path, rule, outcome):
    provider.script = lambda own: f"{SOUND[0]} {FALSE} {SOUND[1]}"
    policy = {"mode": "observe", "sampling": {"max_samples": 0}, "rules": [rule]}
    (path := tmp_path / "policy.json").write_text(json.dumps(policy))
    address, messages = (
        start({"policy": str(path)}, judge=judge),
        [{"role": "user", "content": f"Context: {CONTEXT}\n\nQuestion: What is there?"}],
    )
    with structlog.testing.capture_logs() as logs:
        reply = post(address, messages=messages).json()
    assert reply["choices"][0]["message"]["content"] == f"{SOUND[0]} {FALSE} {SOUND[1]}"
    assert (reply["uncertainty"]["would"], reply["uncertainty"]["edit"]) == ("forward", outcome)
    assert [own["would"] for own in logs if own["event"] == "verdict"] == [outcome]
    labels = f'action="forward",deployment="default",kind="claim",status="ok",would="{outcome}"'
    assert metric(address, f"guard_verdicts_total{{{labels}}}") == 1
