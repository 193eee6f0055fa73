"""Whether a question has one answer, so that a scatter of replies is a doubt with a cause."""

from guard.core.answer import Answer
from guard.engine.reading import FACT_CUT_OFF
from guard.language.kind import kind_of
from guard.language.outline import Outline
from guard.language.prompt import Prompt
from guard.language.statement import Statement
from guard.models.usable import cut_before_its_fact

_STRUCTURE = "The reply is JSON or a tool call. A verdict's `fields` say which of its values is in doubt."
_ACCOUNT = "The reply explains or recounts. Ask for one of its facts; a verdict's `spans` say which are in doubt."
_OPEN = "Replies to this request differ without being wrong, so their scatter has no cause to find."


def why_not_one_fact(served: Answer, prompt: Prompt) -> str | None:
    kind, form = kind_of(served, prompt), Outline.of(served, prompt).form
    if form == "structure":
        return _STRUCTURE
    if cut_before_its_fact(served, prompt):
        return FACT_CUT_OFF
    # One rambling reply to a question of fact does not make it an essay, and a refusal shows nothing of the form.
    if prompt.purpose == "fact" or kind in ("refusal", "clarification") or form == "derivation":
        return None
    # Two right explanations differ in detail, even in one sentence.
    if form == "account" or (prompt.purpose == "account" and Statement(served.text).is_sentence):
        return _ACCOUNT
    return _OPEN if kind == "no_claim" or form == "open" else None
