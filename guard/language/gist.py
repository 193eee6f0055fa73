"""What an answer says, once its reasoning, markup, courtesies and hedges are gone."""

import re

from guard.language.markers import without_hedges
from guard.language.markup import without_markup, without_reasoning
from guard.language.stance import clauses

_LEAD_IN = re.compile(
    r"^(?:[\s,;:]+|\.\s|(?:but|though|however|well)\b,?\s(?=\S)|(?:the |my )?(?:final |correct )?answer(?: is\b|:)"
    r"|(?:it|that)(?: is| was| would be|['’]s)\s(?=\S))+",
    re.IGNORECASE,
)
_TRAILER = re.compile(r"(?:[\s,;:.(]|\(\s*\)|(?<=, )(?:but|though|although)\b){1,20}$")


def gist(text: str, question: str) -> str:
    """ "Sure! I think it is **Zurich**." becomes "Zurich"."""
    plain = without_markup(without_reasoning(text))
    parts = clauses(plain)
    asserted = [clause.text for clause in parts if clause.stance == "asserts"]
    if asserted and len(asserted) < len(parts):
        plain = " ".join(asserted)
    bare = _TRAILER.sub("", _LEAD_IN.sub("", " ".join(without_hedges(plain, question).split())))
    return bare or plain
