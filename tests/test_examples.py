"""The examples, and the code in the README and the docs, run as written."""

import re
import runpy
import sys
from pathlib import Path

import pytest

from guard import load_policy
from guard.models.local import LocalModel
from tests.adapters.openai.responses_api import calling, every_api

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.M | re.S)
    return [pytest.param(code, id=page.name) for page in PAGES for code in pattern.findall(page.read_text())]


@pytest.fixture
def scripted_openai(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", provider.url.removesuffix("/v1"))
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-test")
    said = "William Shakespeare"
    provider.script = every_api(lambda request: [said] * request.body["n"] if "n" in request.body else said)
    return provider


@pytest.mark.parametrize(
    ("name", "args", "shown"),
    [
        ("ask.py", ["openai/gpt-4o-mini"], "William Shakespeare\nforward"),
        ("catalogue_check.py", [], "agree with the answer.\nabstain The check 'catalogue' disputes the claim"),
        ("score.py", [], "abstain 1 of 4 samples agree"),
        ("local_server.py", ["{url}"], "langchain, streamed: William Shakespeare\n    forward (ok)"),
    ],
)
def test_example(scripted_openai, monkeypatch, capsys, name, args, shown):
    monkeypatch.setattr(sys, "argv", [name, *(arg.format(url=scripted_openai.url) for arg in args)])
    runpy.run_path(str(ROOT / "examples" / name), run_name="__main__")
    assert shown in capsys.readouterr().out


@pytest.mark.parametrize(
    ("typed", "shown"), [("y", "The refund is made."), ("", "Could you tell me the order number?")]
)
def test_the_approval_loop_runs_a_doubtful_call_only_if_a_person_agrees(
    scripted_openai, monkeypatch, capsys, typed, shown
):
    guessed = calling("refund_order", order_id="ORD-12345")
    scripted_openai.script = lambda request: "The refund is made." if len(request.body["messages"]) > 1 else guessed
    monkeypatch.setattr(sys, "argv", ["approval_loop.py"])
    monkeypatch.setattr("builtins.input", lambda prompt: typed)
    runpy.run_path(str(ROOT / "examples/approval_loop.py"))
    assert shown in capsys.readouterr().out


def test_the_demo_shows_all_three_actions(capfd, monkeypatch):
    # The samples are random, and one run in many lets an invention through; benchmarks.facts counts how often.
    complete = LocalModel.complete
    monkeypatch.setattr(
        LocalModel, "complete", lambda self, params, *rest: complete(self, {**params, "seed": params.get("n")}, *rest)
    )
    runpy.run_path(str(ROOT / "examples/demo.py"))
    known, obscure, vague = capfd.readouterr().out.split("$ guard ask")[1:]
    assert "Tokyo" in known
    assert "FORWARD" in known
    assert "CLARIFY" in vague
    assert "ABSTAIN" in obscure


@pytest.mark.parametrize("path", sorted((ROOT / "examples/policies").glob("*.yaml")), ids=lambda path: path.name)
def test_example_policy(path):
    assert load_policy(path).rules


@pytest.mark.parametrize("text", blocks("yaml"))
def test_policy_in_the_docs(tmp_path, text):
    (tmp_path / "policy.yaml").write_text(text)
    assert load_policy(tmp_path / "policy.yaml").rules


@pytest.mark.parametrize("code", blocks("python"))
def test_code_in_the_docs(scripted_openai, capsys, code):
    exec(code, {"__name__": "example"})
    assert capsys.readouterr().out.strip()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_in_the_docs_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
