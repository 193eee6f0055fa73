import json
import logging
from types import SimpleNamespace

import pytest
from langchain_openai import ChatOpenAI

import guard_litellm
import guard_openai
from guard import Guard, ProfileError, load_profile, verdict_of
from guard.cli.calibrate import calibrate
from guard.core.log import warn_once
from guard.language.prompt import Prompt
from guard.offline.calibration.fitting import _split
from guard.offline.evaluation.metrics import ece
from guard_langchain import GuardCallback, GuardedChatModel, GuardMiddleware
from tests import simulated

QUESTION = "How many steps has the Varn tower?"
MESSAGES = [{"role": "user", "content": QUESTION}]
FOUR = {"extends": "balanced", "sampling": {"max_samples": 4}}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    folder = tmp_path_factory.mktemp("profile")
    rows = simulated.records(700, hedges=tuple(simulated.HEDGES))
    calibrate(str(simulated.write(folder / "records.jsonl", rows)), folder / "profile.json", max_error=0.08)
    return folder / "profile.json"


def test_on_new_questions_confidence_is_a_probability_and_the_promise_holds(path):
    guard = Guard(FOUR, profile=path)
    rows = list(simulated.records(800, seed=1, hedges=tuple(simulated.HEDGES)))
    verdicts = [guard.score(row["question"], row["answer"], row["samples"], early_stop=True) for row in rows]
    assert ece([verdict.confidence for verdict in verdicts], [row["correct"] for row in rows]) < 0.05
    forwarded = [row["correct"] for row, verdict in zip(rows, verdicts, strict=True) if verdict.action == "forward"]
    assert len(forwarded) > 300
    assert forwarded.count(False) <= 0.08 * len(forwarded)
    assert {(v.calibrated, v.guarantee) for v in verdicts if v.action == "forward"} == {(True, 0.08)}
    assert {v.guarantee for v in verdicts if v.rule == "certified threshold"} <= {None}


def test_no_rule_forwards_below_the_certified_threshold_and_observe_changes_nothing(path):
    doubted = (QUESTION, "101", ["102", "103", "104", "100"])
    lenient = Guard({"rules": [{"then": "forward"}]}, profile=path).score(*doubted)
    assert (lenient.action, lenient.rule) == ("abstain", "certified threshold")
    watching = Guard({"mode": "observe", "rules": []}, profile=path).score(*doubted)
    assert (watching.action, watching.would) == ("forward", "abstain")


def test_only_a_calibrated_caveat_quotes_a_percentage(path, provider):
    provider.script = lambda request: "100"
    policy = {**FOUR, "rules": [{"then": "forward", "caveat": True}]}
    with_it, without = (Guard(policy, profile=given).ask(QUESTION, **provider.params).text for given in (path, None))
    assert ("%" in with_it, "%" in without) == (True, False)


def test_single_call_learns_what_no_marker_is_worth(path):
    guard = Guard("single-call", profile=path)
    plain, bluffing = (guard.score(QUESTION, answer) for answer in ("100", "It is definitely 100"))
    assert (plain.status, plain.calibrated, bluffing.action) == ("ok", True, "abstain")
    assert plain.confidence > 0.65
    assert plain.guarantee is None  # It was certified for four samples.


@pytest.mark.parametrize(
    ("changes", "model", "named", "calibrated"),
    [
        ({}, "openai/another", "the model openai/scripted", False),
        ({"temperature": 0.7}, "openai/scripted", "temperature 1.0", False),
        ({"panel": ["openai/second"]}, "openai/scripted", "no panel", False),
        ({"max_samples": 2}, "openai/scripted", "max_samples 4", True),
    ],
)
def test_other_settings_are_reported_and_void_the_guarantee(path, provider, caplog, changes, model, named, calibrated):
    provider.script = lambda request: "100"
    policy, params = {**FOUR, "sampling": FOUR["sampling"] | changes}, provider.params | {"model": model}
    warn_once.cache_clear()
    with caplog.at_level(logging.WARNING, "guard"):
        verdict = Guard(policy, profile=path).ask(QUESTION, **params).verdict
    assert (verdict.calibrated, verdict.guarantee) == (calibrated, None)
    assert f"fitted with {named}" in verdict.reason
    assert "profile_mismatch" in caplog.text
    assert calibrated or verdict.confidence <= Guard(policy).ask(QUESTION, **params).verdict.confidence


@pytest.mark.parametrize("change", [{"scorer_version": 0}, {"judge": "another/judge"}])
def test_another_scorer_or_judge_voids_it_too(path, change):
    verdict = Guard(FOUR, profile=load_profile(path).model_copy(update=change)).score(QUESTION, "100", ["100"] * 4)
    assert (verdict.calibrated, verdict.guarantee) == (False, None)


def test_the_score_that_was_certified_is_the_live_one(path):
    """The guarantee's own counts come back when its test questions are replayed as live calls."""
    guard, rows = (
        Guard({"sampling": FOUR["sampling"], "rules": []}, profile=path),
        list(simulated.records(700, hedges=tuple(simulated.HEDGES))),
    )
    examples = [SimpleNamespace(prompt=Prompt.of(row["question"]), row=row) for row in rows]
    _, tested = _split(sorted(examples, key=lambda example: example.prompt.fingerprint))
    verdicts = [
        (guard.score(e.row["question"], e.row["answer"], e.row["samples"], early_stop=True), e.row) for e in tested
    ]
    passed = [row["correct"] for verdict, row in verdicts if verdict.action == "forward"]
    assert (len(passed), passed.count(False)) == (guard.profile.guarantee.forwarded, guard.profile.guarantee.wrong)


def test_samples_that_failed_are_not_made_up_for_and_carry_no_promise(path):
    guard = Guard({**FOUR, "on_error": "abstain"}, profile=path)
    none, some = (guard.score(QUESTION, "100", samples, early_stop=True) for samples in ([""] * 4, ["", "100"] * 2))
    assert (none.action, none.confidence, some.status, some.guarantee) == ("abstain", None, "degraded", None)


def test_a_sort_of_answer_that_it_never_saw_is_not_calibrated(path):
    verdict = Guard(FOUR, profile=path).score(QUESTION, '{"steps": 100}', ['{"steps": 100}'] * 4, early_stop=True)
    assert (verdict.calibrated, verdict.guarantee) == (False, None)


def test_a_profile_fitted_with_a_panel_vouches_for_nothing_when_the_panel_fails(tmp_path):
    said = {True: "100", False: "7"}
    rows = [
        row | {"answer": "100", "samples": ["100"] * 2, "correct": n % 3 > 0, "panel": {"other": [said[n % 3 > 0]] * 2}}
        for n, row in enumerate(simulated.records(120))
    ]
    calibrate(str(simulated.write(tmp_path / "records.jsonl", rows)), tmp_path / "profile.json", max_error=0.1)
    guard = Guard(profile=tmp_path / "profile.json")
    backed, lost = (
        guard.score(QUESTION, "100", ["100"] * 2, panel={"other": [own] * 2}, early_stop=True) for own in ("100", "")
    )
    assert (backed.guarantee, lost.guarantee, lost.calibrated, lost.status) == (0.1, None, False, "degraded")


def test_a_policy_names_its_profile_relative_to_itself(path, monkeypatch, tmp_path):
    (path.parent / "policy.yaml").write_text("extends: balanced\nprofile: profile.json\n")
    monkeypatch.chdir(tmp_path)
    assert Guard(path.parent / "policy.yaml").profile == load_profile(path)


def test_every_adapter_takes_a_profile(path, provider):
    provider.script = lambda request: "100"
    ours, connection = {"policy": FOUR, "profile": path}, {"base_url": provider.url, "api_key": "sk-test"}
    client, chat = guard_openai.OpenAI(**connection, **ours), ChatOpenAI(model="scripted", **connection)
    router = guard_litellm.Router(model_list=[{"model_name": "any", "litellm_params": provider.params}], **ours)
    callback = GuardCallback(chat, **ours)
    chat.invoke(QUESTION, {"callbacks": [callback]})
    responses = [
        client.with_options(policy={**FOUR, "on_error": "raise"}).chat.completions.create(
            model="scripted", messages=MESSAGES
        ),
        guard_litellm.completion(messages=MESSAGES, **provider.params, **ours),
        router.completion("any", MESSAGES),
        GuardedChatModel(chat, **ours).invoke(QUESTION),
    ]
    assert [verdict.guarantee for verdict in [*map(verdict_of, responses), *callback.verdicts]] == [0.08] * 5
    assert GuardMiddleware(**ours).guard.profile.guarantee


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[: len(text) // 2], "not a whole profile"),
        (lambda text: text.replace('"version": 1', '"version": 9'), "has version 9. Upgrade"),
        (lambda text: json.dumps(json.loads(text) | {"weights": {"1": {"intercept": float("nan")}}}), "weights.1"),
        (lambda text: text.replace('"max_error": 0.08', '"max_error": 0.0001'), "do not bear this promise out"),
        (lambda text: "[]", "not a whole profile"),
    ],
)
def test_a_damaged_profile_is_refused_with_its_cause(path, tmp_path, edit, message):
    (tmp_path / "bad.json").write_text(edit(path.read_text()))
    with pytest.raises(ProfileError, match=message):
        Guard(profile=tmp_path / "bad.json")
