"""Whether a paraphrase still asks the same. One that does not would be blamed on the model, so doubt drops it."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from guard.judges.cascade import Cascade
from guard.language.figures import unmatched
from guard.language.statement import Statement
from guard.language.words import specifics, tokens

_NEGATIONS = frozenset({"not", "never", "no", "without", "except", "neither"})
_WANTED = {
    "person": r"who|whom|whose",
    "time": r"when|(?:what|which) (?:year|date|day|month|time|century)",
    "place": r"where",
    "reason": r"why",
    "amount": r"how (?:many|much|long|old|far|tall|high|big|deep|fast|often)",
}
_OPENING = r"^\W*(?:(?:in|on|at|to|by|for|from) |(?:can|could|do) you (?:tell me|know|say) |tell me )?"
# The judge was trained on statements, and takes "which city is" to say more than "what is".
_ONLY_ASKING = frozenset(tokens("what which is me please tell give name identify city serves as"))


def changes(question: str, paraphrases: Sequence[str], cascade: Cascade) -> list[str | None]:
    """For each, how it changes the question; None if it does not. The cascade is one without a question."""
    asked = Statement(question)
    found = {other: _by_wording(asked, other) for other in map(Statement, paraphrases)}
    pairs = [(asked, other) for other, change in found.items() if change is None and _core(asked) != _core(other)]
    for (_, other), relation in zip(pairs, cascade.relate(pairs, thorough=True), strict=True):
        found[other] = None if relation.same else "it may ask something else"
    return [found[Statement(text)] for text in paraphrases]


def _by_wording(asked: Statement, other: Statement) -> str | None:
    # "First" and "one" come and go in faithful paraphrases.
    if any(one.value != 1 for one in unmatched(asked.figures, other.figures) + unmatched(other.figures, asked.figures)):
        return "its numbers differ"
    if specifics(other.text) - asked.words and specifics(asked.text) - other.words:
        return "its names differ"
    if _NEGATIONS.isdisjoint(asked.tokens) != _NEGATIONS.isdisjoint(other.tokens):
        return "one of the two has a negation"
    if len({_wanted(asked), _wanted(other)} - {None}) > 1:
        return "it asks for another sort of thing"
    return None


def _core(question: Statement) -> list[str]:
    """Its words, without the opening ones that only ask."""
    text = re.sub(r"^(?:can|could|do) you (?:tell|know) ", "", " ".join(question.tokens))
    text = re.sub(r"^(?:in )?(?:what|which) year\b", "when", text)
    # Further on, "city" or "name" may be what is asked about.
    return list(dropwhile(_ONLY_ASKING.__contains__, text.split()))


def _wanted(question: Statement) -> str | None:
    text = question.text.lower()
    return next((sort for sort, cue in _WANTED.items() if re.match(rf"{_OPENING}(?:{cue})\b", text)), None)
