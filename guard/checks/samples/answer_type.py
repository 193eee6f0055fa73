"""Whether the answer is of the sort that was asked for. Samples can all agree on one that is not."""

import re
from collections.abc import Sequence

from guard.checks.protocol import Evidence
from guard.core.claim import Claim
from guard.language.figures import figures
from guard.language.result import wants_figure
from guard.language.words import content_words, tokens

_WANTS_A_THING = re.compile(r"\b(?:who|whom|where|which|what)\b")
_WANTS_A_NAME = re.compile(r"\W*(?:who|whom|where)\b")
# "When do leaves fall?" and "How long does it take?" are well answered without one.
_NEEDS_A_FIGURE = re.compile(r"^\W*when (?:did|was|were)\b|\b(?:wh(?:at|ich) (?:year|date)|how (?:many|old|tall))\b")
# A title or an initial with nothing after it, not even a full stop. I, V and X are a monarch's numeral.
_BREAKS_OFF = re.compile(r"\b(?:Dr|Mrs?|Ms|Sir)\.?$|(?<![\w.])(?:St|[A-HJ-UWYZ])$")
_NUMERAL = re.compile(r"\b[MDCLXVI]{3,}\b")
_STUB = re.compile(r"[A-Za-z]|Dr|Mr|St|\d{1,2}")
_MAY_BE_BRIEF = re.compile(
    r"\b(?:or|how|number|age|year|date|size|height|length|speed|rate|percent\w*|population|score|value|cost|price"
    r"|season|episode|time|temperature|letters?|symbol|abbreviat\w+|initials?|vitamin|note|key|code|word|option)\b"
)
_DENIALS = content_words("no not none unknown")


def answer_type(claims: Sequence[Claim], evidence: Evidence) -> dict[str, float]:
    """misfit: no figure where one is needed, no whole name, or a stub. denial: it rejects the premise."""
    if evidence.form != "result":
        return {"misfit": 0.0, "denial": 0.0}
    question = evidence.prompt.question.lower()
    answer = " ".join(claim.text for claim in claims) or evidence.answer.text
    denied = bool((content_words(answer[:300]) - content_words(question)) & _DENIALS)
    if wants_figure(question):
        misfit = _NEEDS_A_FIGURE.search(question) is not None and not (
            figures(answer) or denied or _NUMERAL.search(answer)
        )
    else:
        nameless = not any(map(str.isalpha, answer)) or _BREAKS_OFF.search(answer[-40:]) is not None
        may_be_brief = _MAY_BE_BRIEF.search(question) or _may_be_a_sum(question, answer)
        misfit = nameless and _WANTS_A_NAME.match(question) is not None
        misfit |= _STUB.fullmatch(answer.strip(" .")) is not None and not may_be_brief
    open_question = wants_figure(question) or _WANTS_A_THING.search(question) is not None
    return {"misfit": float(misfit), "denial": float(open_question and denied)}


def _may_be_a_sum(question: str, answer: str) -> bool:
    return answer[:1].isdigit() and any(word[-1].isdigit() for word in tokens(question))
