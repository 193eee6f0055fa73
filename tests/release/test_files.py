import json
import re

import pytest
import yaml

from guard import Guard, load_policy, load_profile
from guard_proxy import create_app, load_config
from tests.release.compatibility import changed, parameters


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def text_of(answer):
    return answer if isinstance(answer, str) else answer["text"]


def keys_in(data, place):
    if isinstance(data, list):
        return {key for item in data for key in keys_in(item, place)}
    items = data.items() if isinstance(data, dict) else ()
    return {key for name, value in items for key in (f"{place}.{name}", *keys_in(value, f"{place}.{name}"))}


@pytest.mark.parametrize(("name", "model"), [("policy", "guard.Policy"), ("proxy", "guard_proxy.Config")])
def test_the_kept_file_uses_every_key_of_its_release(release, pinned, name, model):
    sections = {path: keys for path, keys in pinned["signatures"].items() if f"{path}.".startswith(f"{model}.")}
    every = {f"{path}.{key}" for path, keys in sections.items() if keys.startswith("(*, ") for key in parameters(keys)}
    assert keys_in(yaml.safe_load((release / f"{name}.yaml").read_text()), model) & every == every != set()


@pytest.mark.parametrize(("name", "load"), [("policy", load_policy), ("proxy", load_config)])
def test_settings_open_with_the_values_that_the_release_read(release, name, load):
    opened = load(release / f"{name}.yaml").model_dump_json().replace(f"{release}/", "./")
    assert changed(read(release / f"{name}.opened.json"), json.loads(opened)) == []


def test_guard_check_accepts_the_policy_with_its_profile(release, run):
    code, out, err = run("check", str(release / "policy.yaml"))
    assert code == 0, err
    assert "is a valid policy" in out


def test_a_proxy_is_built_from_the_configuration_and_keeps_records_beside_it(release, monkeypatch):
    for variable in ("SUPPORT_KEYS", "STAFF_KEYS", "UPSTREAM_KEY"):
        monkeypatch.setenv(variable, f"sk-{variable}")
    create_app(load_config(release / "proxy.yaml"))
    assert (release / "logs" / "support.jsonl").is_file()


def test_the_profile_opens_with_all_its_values(release):
    opened = load_profile(release / "profile.json").model_dump(mode="json")
    assert changed(read(release / "profile.json"), opened) == []


def test_a_profile_of_an_earlier_scorer_says_that_its_guarantee_is_void_and_how_to_fit_it_again(release, run):
    policy = {"extends": "balanced", "sampling": {"max_samples": 4}}
    verdict = Guard(policy, profile=release / "profile.json").score("How many steps has it?", "100", ["100"] * 4)
    assert (verdict.guarantee, verdict.calibrated) == (None, False)
    for told in (verdict.reason, run("check", str(release / "policy.yaml"))[2]):
        assert "its guarantee is void" in told
        assert "`guard calibrate`" in told


def test_the_profiles_threshold_withholds_what_the_policy_would_forward(release):
    policy = {"sampling": {"max_samples": 4}, "rules": [{"then": "forward"}]}
    question, scattered = "How many steps has the Varn tower?", ["101", "102", "103", "104"]
    guard = Guard(policy, profile=release / "profile.json")
    doubtful, sure = guard.score(question, "100", scattered), guard.score(question, "100", ["100"] * 4)

    assert Guard(policy).score(question, "100", scattered).action == "forward"
    assert doubtful.confidence < read(release / "profile.json")["guarantee"]["threshold"] <= sure.confidence
    assert (doubtful.action, doubtful.withheld, sure.action) == ("abstain", "100", "forward")


@pytest.fixture(params=["records.jsonl", "proxy-records.jsonl"])
def records(request, release):
    return release / request.param


@pytest.fixture
def labelled(records):
    """The proxy leaves the labels to its user."""
    if records.name == "proxy-records.jsonl":
        marked = [row | {"correct": text_of(row["answer"]) == "100"} for row in rows(records)]
        records.write_text("".join(json.dumps(row) + "\n" for row in marked))
    return records


def labels_in(path):
    return [row["correct"] for row in rows(path) if row["correct"] is not None]


def test_guard_score_reads_every_answer_of_every_record(records, run):
    code, out, err = run("score", str(records))
    assert code == 0, err
    for row, verdict in zip(rows(records), map(json.loads, out.splitlines()), strict=True):
        own = [text_of(sample) for sample in row["samples"] if sample]
        panel = [answer for answers in row.get("panel", {}).values() for answer in answers]
        meanings = {meaning["text"] for meaning in verdict["meanings"]}
        assert verdict["id"] == row["id"]
        # Whether a sample that failed counts as used is not promised.
        assert len(own) <= verdict["samples_used"] - len(panel) <= len(row["samples"])
        assert meanings >= {text_of(row["answer"]), *own}
        assert verdict["action"] == ("forward" if len(meanings) == 1 else "abstain")


def test_guard_eval_reads_every_record_and_its_label(labelled, run):
    code, out, err = run("eval", str(labelled), "--json")
    assert code == 0, err
    summary, labels, count = json.loads(out), labels_in(labelled), len(rows(labelled))
    assert (summary["records"], summary["unlabelled"]) == (count, count - len(labels))
    assert summary["policy"]["error_unguarded"] == pytest.approx(labels.count(False) / len(labels), abs=1e-3)


def test_guard_calibrate_fits_a_profile_on_every_label_and_on_the_records_settings(labelled, run):
    code, _, err = run("calibrate", str(labelled), "--out", "new.json")
    assert code == 0, err
    profile, first = load_profile("new.json"), rows(labelled)[0]
    assert (profile.labels, profile.model) == (len(labels_in(labelled)), first["model"])
    assert changed(first["sampling"], profile.sampling.model_dump()) == []
    assert list(profile.sampling.panel) == list(first.get("panel", ()))


@pytest.fixture
def record(release, run, provider):
    provider.script = lambda request: "100"
    given = ["--model", "openai/scripted", "--api-base", provider.url, "--policy", release / "recording-policy.yaml"]
    return lambda out: run(*map(str, ["record", release / "questions.jsonl", "--out", out, *given]))


def towers(items):
    return [int(re.search(r"tower (\d+)\?", json.dumps(item))[1]) for item in items]


@pytest.mark.parametrize("torn", [0, 60], ids=["after a whole line", "within a line"])
def test_guard_record_resumes_an_interrupted_file_and_asks_only_what_it_lacks(release, record, provider, torn):
    out, whole = release / "interrupted.jsonl", release / "records.jsonl"
    before, had = out.read_bytes(), rows(out)
    out.write_bytes(before + whole.read_bytes().splitlines()[len(had)][:torn])

    code, _, err = record(out)

    assert code == 0, err
    assert out.read_bytes().startswith(before)
    assert set(towers(request.body for request in provider.requests)) == set(towers(rows(whole))) - set(towers(had))
    assert sorted(str(row["id"]) for row in rows(out)) == sorted(str(row["id"]) for row in rows(whole))


def test_guard_record_leaves_a_finished_file_alone(release, record, provider):
    before = (release / "records.jsonl").read_bytes()
    code, _, err = record(release / "records.jsonl")
    assert code == 0, err
    assert ((release / "records.jsonl").read_bytes(), provider.requests) == (before, [])
