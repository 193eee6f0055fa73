"""Whether the answer is of the sort that was asked for. Samples can all agree on one that is not."""

import re

from guard.signals.evidence import Evidence
from guard.text.figures import figures
from guard.text.result import wants_figure
from guard.text.words import content_words

_WANTS_A_THING = re.compile(r"\b(?:who|whom|where|which|what)\b")
_WANTS_A_NAME = re.compile(r"\W*(?:who|whom|where)\b")
# A title or an initial with no name after it. I, V and X are a monarch's numeral.
_BREAKS_OFF = re.compile(r"\b(?:Dr|Mrs?|Ms|St|Sir|[A-HJ-UWYZ])\.?$")
_DENIALS = content_words("no not none unknown")


def fit_to_question(evidence: Evidence) -> dict[str, float]:
    """misfit: no figure where one is asked for, or no whole name. denial: it rejects the question's premise."""
    if evidence.outline.form != "result":
        return {"misfit": 0.0, "denial": 0.0}
    question = evidence.prompt.question.lower()
    answer = " ".join(claim.text for claim in evidence.outline.claims) or evidence.served.text
    if wants_figure(question):
        misfit = not figures(answer)
    else:
        nameless = not any(map(str.isalpha, answer)) or _BREAKS_OFF.search(answer[-40:]) is not None
        misfit = nameless and _WANTS_A_NAME.match(question) is not None
    open_question = wants_figure(question) or _WANTS_A_THING.search(question) is not None
    denied = (content_words(answer[:300]) - content_words(question)) & _DENIALS
    return {"misfit": float(misfit), "denial": float(open_question and bool(denied))}
