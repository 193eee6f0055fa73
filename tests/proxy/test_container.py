"""The Dockerfile and the alert rules, held against the proxy itself. Nothing here needs Docker."""

import json
import re
import shutil
import socket
import subprocess
import sys
import tomllib
from fnmatch import fnmatchcase
from pathlib import Path
from typing import get_args

import pytest
import yaml
from prometheus_client.parser import text_string_to_metric_families
from starlette.responses import JSONResponse

import guard_proxy
from guard.core.verdict import Action, Status
from guard_proxy._admission import Admission
from tests.proxy.support import RIVALS, eventually, http, post

ROOT = Path(__file__).parents[2]
ALERTS = ROOT / "examples/proxy/alerts.yml"
ALERT_TESTS = ALERTS.with_name("alerts.test.yml")
RULES = [rule for group in yaml.safe_load(ALERTS.read_text())["groups"] for rule in group["rules"]]
MATCHER = re.compile(r'(\w+)(?:=~|!~|!=|=)"([^"]*)"')
ADDED_BY_PROMETHEUS = {"job", "instance"}


def instructions(name):
    text = re.sub(r"(?m)^\s*#.*\n", "", (ROOT / "Dockerfile").read_text()).replace("\\\n", "")
    return re.findall(rf"(?m)^{name} (.*)", text)


def copied():
    return [path for line in instructions("COPY") if not line.startswith("--from") for path in line.split()[:-1]]


def is_ignored(path):
    """By Docker's rule: the last pattern that matches the path, or a folder above it, decides."""
    ignored, parts = False, Path(path).parts
    for line in re.findall(r"(?m)^[^#\s].*", (ROOT / ".dockerignore").read_text()):
        pattern = line.removeprefix("!")
        assert "/" not in pattern.removeprefix("**/"), f"This test cannot read {line!r}."
        if any(fnmatchcase(part, pattern.removeprefix("**/")) for part in (parts if "/" in pattern else parts[:1])):
            ignored = pattern == line
    return ignored


def health(address):
    """The image's own command, but for the port."""
    program, *args, code = json.loads(instructions("HEALTHCHECK")[0].partition(" CMD ")[2])
    port = instructions("EXPOSE")[0]
    assert (program, code.count(port)) == ("python", 1)
    command = [sys.executable, *args, code.replace(port, address.rpartition(":")[2])]
    done = subprocess.run(command, capture_output=True, text=True, timeout=30)
    return done.returncode, done.stdout.strip()


def no_judge(pairs, meter):
    raise AssertionError("Years are compared without a judge.")


def test_the_alerts_name_only_metrics_and_labels_that_the_proxy_exports(start, provider, monkeypatch):
    provider.answers("1887", RIVALS)
    address = start(judge=no_judge)
    assert post(address).status_code == 200
    monkeypatch.setattr(Admission, "_excess", lambda *_: 1.0)
    assert post(address).status_code == 503
    exported = {"up": ADDED_BY_PROMETHEUS}
    for family in text_string_to_metric_families(http.get(f"{address}/metrics").text):
        exported |= {sample.name: {*sample.labels, *ADDED_BY_PROMETHEUS} for sample in family.samples}

    for rule in RULES:
        selectors = re.findall(r"\b(up\b|[\w:]*guard_[\w:]+)(?:\{(.*?)\})?", rule["expr"])
        assert selectors, rule
        for name, matchers in selectors:
            assert name in exported
            assert {label for label, _ in MATCHER.findall(matchers)} <= exported[name], name
        grouped = set(re.findall(r"\w+", " ".join(re.findall(r"by \((.*?)\)", rule["expr"]))))
        labels = set().union(*(exported[name] for name, _ in selectors))
        assert grouped <= labels, rule
        assert set(re.findall(r"\$labels\.(\w+)", str(rule.get("annotations")))) <= (grouped or labels), rule
        if "record" in rule:
            exported[rule["record"]] = grouped


@pytest.mark.parametrize(("label", "values"), [("status", Status), ("action", Action), ("would", Action)])
def test_the_alerts_match_only_values_that_a_verdict_can_have(label, values):
    matched = [value for rule in RULES for name, value in MATCHER.findall(rule["expr"]) if name == label]
    assert matched
    assert set("|".join(matched).split("|")) <= set(get_args(values))


def test_each_alert_has_a_case_that_fires_it_and_is_in_the_manual():
    cases = [case for test in yaml.safe_load(ALERT_TESTS.read_text())["tests"] for case in test["alert_rule_test"]]
    alerts = {rule["alert"] for rule in RULES if "alert" in rule}
    assert {case["alertname"] for case in cases if case.get("exp_alerts")} == alerts
    assert set(re.findall(r"`(Guard[A-Z]\w+)`", (ROOT / "docs/container.md").read_text())) == alerts


@pytest.mark.skipif(not shutil.which("promtool"), reason="needs Prometheus's promtool")
def test_the_alerts_fire_when_they_should():
    done = subprocess.run(["promtool", "test", "rules", ALERT_TESTS], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_health_command_passes_a_proxy_that_is_ready_or_only_busy(start, monkeypatch):
    address = start(judge=no_judge)
    assert eventually(lambda: http.get(f"{address}/readyz").status_code == 200)
    assert health(address) == (0, "ready")
    monkeypatch.setattr(Admission, "is_overloaded", True)
    assert health(address) == (0, "overloaded")


def test_the_health_command_fails_a_proxy_whose_judge_cannot_load(start, tmp_path):
    (policy := tmp_path / "policy.yaml").write_text(f"extends: balanced\njudge:\n  nli: {tmp_path / 'missing'}\n")
    assert health(start({"policy": str(policy)})) == (1, "loading")


def test_the_health_command_fails_on_another_server(serve):
    assert health(serve(JSONResponse({"status": "ok"}))) == (1, "ok")


def test_the_health_command_fails_on_a_closed_port():
    with socket.socket() as held:  # Bound, so that nobody else takes the port, but not listening.
        held.bind(("127.0.0.1", 0))
        assert health(f"http://127.0.0.1:{held.getsockname()[1]}") == (1, "")


def test_the_entry_point_serves_on_the_exposed_port(run, provider, monkeypatch):
    asked = []
    monkeypatch.setattr(guard_proxy, "serve", lambda config, host, port: asked.append((host, str(port))))
    program, *args = json.loads(instructions("ENTRYPOINT")[0])  # As a list: a shell would keep SIGTERM to itself.
    assert (program, run(*args, "--upstream", provider.url)[0]) == ("guard", 0)
    assert asked == [("0.0.0.0", *instructions("EXPOSE"))]


def test_the_user_is_a_number_and_not_root():
    assert all(int(number) > 0 for number in instructions("USER")[-1].split(":"))


@pytest.mark.parametrize("path", copied())
def test_what_is_copied_exists_and_is_not_ignored(path):
    assert (ROOT / path).exists()
    files = [file.relative_to(ROOT) for file in (ROOT / path, *(ROOT / path).rglob("*")) if file.is_file()]
    assert not [file for file in files if is_ignored(file) and "__pycache__" not in file.parts]


def test_all_that_the_package_is_built_from_is_copied():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needed = [settings["project"]["readme"], *settings["tool"]["setuptools"]["package-dir"].values()]
    assert {Path(path).parts[0] for path in needed} <= set(copied())


@pytest.mark.parametrize("path", [".env", ".git/config", ".venv/bin/python", "records.jsonl", "policies/.env"])
def test_keys_and_records_do_not_reach_the_builder(path):
    assert is_ignored(path)
