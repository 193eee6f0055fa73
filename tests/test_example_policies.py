import runpy
import sys
from pathlib import Path

from guard import Guard

EXAMPLES = Path(__file__).parent.parent / "examples"


def test_the_payments_policy_asks_about_one_doubtful_amount():
    def pay(amount):
        return {"tool_calls": [{"name": "transfer", "args": {"recipient": "ann", "amount": amount}}]}

    guard = Guard(EXAMPLES / "policies/payments-agent.yaml")
    assert guard.score("Pay Ann.", pay(50), [pay(50)] * 8).action == "forward"
    assert guard.score("Pay Ann.", pay(50), [pay(50)] * 7 + [pay(500)]).rule == "amount in doubt"


def test_the_rag_example_removes_what_the_documents_do_not_support(provider, monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    monkeypatch.setattr(sys, "argv", ["rag.py", "openai/gpt-4o-mini"])
    provider.script = lambda request: "You may return unused items within 90 days. Gift cards are not refundable."
    runpy.run_path(str(EXAMPLES / "rag.py"))
    assert capsys.readouterr().out.startswith("Gift cards are not refundable.\n")
    assert len(provider.requests) == 1
