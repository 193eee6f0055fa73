"""Reading the served answer into claims, once."""

from guard.checks.agents.ledger import reports_an_action
from guard.core.answer import Answer
from guard.core.findings import Findings
from guard.core.limits import MAX_ANSWER_CHARS
from guard.core.verdict import Step
from guard.language.kind import kind_of
from guard.language.markup import without_reasoning
from guard.language.outline import Outline
from guard.language.prompt import Prompt
from guard.models.usable import comparable, cut_before_its_fact

FACT_CUT_OFF = "The token limit cut the answer off in the sentence that gives its fact."
_NOT_A_CLAIM = {
    "refusal": "The model itself declined to answer.",
    "clarification": "The model asked a question of its own.",
    "no_claim": "The reply is small talk, an invention or code, and states no fact to check.",
}


def read_claims(served: Answer, prompt: Prompt) -> tuple[Answer, Outline] | Findings:
    """The part of the answer that is checked, and its claims; or the findings, where no check could change them."""
    if len(served.shown) > MAX_ANSWER_CHARS:
        return Findings.failed(f"The answer is longer than the {MAX_ANSWER_CHARS:,} characters that the guard reads.")
    kind = kind_of(served, prompt)
    acts = not served.refused and reports_an_action(without_reasoning(served.text), prompt)
    if kind != "claim" and not acts:
        return Findings(kind=kind, reason=_NOT_A_CLAIM[kind])
    if not (served.tool_calls or without_reasoning(served.text)):
        return Findings(confidence=0.0, trace=(Step(step="empty", confidence=0.0),), reason="The answer is empty.")
    answer = comparable(served)
    outline = Outline.of(answer, prompt)
    if outline.form == "open" and not (outline.claims or outline.identifiers):
        return Findings(kind="no_claim", reason=_NOT_A_CLAIM["no_claim"])
    return Findings.failed(FACT_CUT_OFF) if cut_before_its_fact(served, prompt) else (answer, outline)
