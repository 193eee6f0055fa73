"""How far one JSON scalar bears out another, from 0 to 1."""

import re
from collections.abc import Iterable
from decimal import Decimal

from guard.core.limits import MAX_CLAIMS
from guard.judges.cascade import Cascade, Relation
from guard.language.dates import has_finer_date
from guard.language.fields import MISSING, Leaf, canonical, is_judgement
from guard.language.figures import conflict, unmatched
from guard.language.statement import Statement
from guard.language.words import specifics, word_overlap

# Keys whose wording is a means to an end: many queries find the same page, and many notes explain the same step.
_MEANS = re.compile(
    r"/(?:q|(?:search_?)?(?:quer(?:y|ies)|terms?|keywords?)|search|pattern|regex|reasoning|rationale|thoughts?|explanation"
    r"|limit|max_results|top_k|per_page|page_size)(?:/\d+)?$",
    re.IGNORECASE,
)
_SELECT = re.compile(
    r"\s*(?:select|with)\b(?!.*\b(?:insert|update|delete|into)\b).*\bfrom\b", re.IGNORECASE | re.DOTALL
)
_SQL = re.compile(r"\s*(?:select|insert|update|delete|drop|alter|with)\b.*\b(?:from|into|set|table)\b", re.I | re.S)
# Programs that do the same are seldom the same, and the judge cannot read them.
_CODE = re.compile(r"[:;{)]\n +\S|\n(?:import|def|function|const|class) ")
_SAME_PROGRAM = 0.3
_MEASURE = re.compile(r"_(?:kg|g|lbs?|oz|km|m|cm|mm|mi|miles|ft|c|f|celsius|fahrenheit|l|ml)$|/(?:lat|lon|lng)\w*$")
_AMOUNT = re.compile(r"-?(?:0|[1-9]\d{0,30})(?:\.\d{1,30})?")
_QUANTITY = re.compile(r"-?[$€£¥₹]? ?(?!0\d)\d(?:[.,'’\s]?\d){0,30}\s?(?:[%$€£¥₹]|[^\W\d_]{1,12}(?: [^\W\d_]{1,12})?)?")
_PHRASE = re.compile(r"[^\W\d_]{2}[,.:]? +\w|[\u3040-\u30ff\u3400-\u9fff]{4}")
_IDENTIFIER = re.compile(r"\S+@\S+|\w+://\S+|\b(?=\w*\d)(?=\w*[^\W\d])\w{4,}")
# An optional argument that only one side gives is weaker evidence than one that it changes.
_OMITTED = 0.7
_EMPTY: tuple[object, ...] = (None, "", [], {}, False)
_FREE_TEXT_WORDS = 4
# Bounds a search that is quadratic.
_MOST_FIGURES = 50
# As many as the sentences of the longest answer get.
_MOST_PAIRS = 3 * MAX_CLAIMS


def leaf_scores(leaves: Iterable[Leaf], cascade: Cascade) -> tuple[list[float], int]:
    """Amounts and identifiers must be equal. Phrases go through the cascade, all in one batch, the least alike first.

    Also gives the count of pairs past the limit, which are scored by the words that they share.
    """
    settled = [(leaf, _settle(leaf)) for leaf in leaves]
    phrases = {(leaf.value, leaf.other) for leaf, score in settled if score is None}
    overlaps = {pair: word_overlap(*(Statement(own).words for own in pair)) for pair in phrases}
    judged = sorted(phrases, key=lambda pair: (overlaps[pair], pair))[:_MOST_PAIRS]
    relations = dict(zip(judged, cascade.relate([(Statement(a), Statement(b)) for a, b in judged]), strict=True))

    def by_phrase(leaf: Leaf) -> float:
        pair = (leaf.value, leaf.other)
        return _judged(leaf, relations[pair]) if pair in relations else float(overlaps[pair] >= 0.5) or overlaps[pair]

    return [by_phrase(leaf) if score is None else score for leaf, score in settled], len(phrases) - len(judged)


def _are_close(first: object, second: object) -> bool:
    """Two judgements, on a scale that their size suggests: to 1, to 10, or to 100."""
    if not (isinstance(first, int | float) and isinstance(second, int | float)) or bool in {type(first), type(second)}:
        return False
    size = max(abs(first), abs(second))
    return size <= 100 and abs(first - second) <= (
        0.201 if size <= 1 and float in {type(first), type(second)} else 1 if size <= 10 else 12
    )


def _settle(leaf: Leaf) -> float | None:
    if leaf.role == "keys":
        return _OMITTED if isinstance(leaf.other, dict) and _adds_a_value(leaf.value, leaf.other) else 1.0
    if leaf.other is MISSING:
        return 1.0 if leaf.value in _EMPTY or _MEANS.search(leaf.pointer) else _OMITTED
    if leaf.role == "length" and isinstance(leaf.other, int):
        return 1.0 if _MEANS.search(leaf.pointer) else min(1.0, float(leaf.value / max(1, leaf.other)))
    if _exact(leaf.value) == _exact(leaf.other) or _same_quantity(leaf.value, leaf.other):
        return 1.0
    if is_judgement(leaf.pointer) and _are_close(leaf.value, leaf.other):
        return 1.0
    if _MEASURE.search(leaf.pointer) and isinstance(leaf.value, float) and isinstance(leaf.other, int | float):
        return float(abs(leaf.value - leaf.other) <= min(0.5, abs(leaf.value) / 50))  # A conversion, rounded otherwise.
    if not (isinstance(leaf.value, str) and isinstance(leaf.other, str)):
        return float(bool(_MEANS.search(leaf.pointer)))
    if _CODE.search(leaf.value[:2000]) and _CODE.search(leaf.other[:2000]):
        return float(word_overlap(Statement(leaf.value).words, Statement(leaf.other).words) >= _SAME_PROGRAM)
    only_reads = _SELECT.match(leaf.value) and _SELECT.match(leaf.other)
    if _SQL.match(leaf.value) and not only_reads:
        return 0.0
    if _MEANS.search(leaf.pointer) or only_reads:
        if conflict(Statement(leaf.value).figures, Statement(leaf.other).figures, []):
            return 0.0
        return 1.0 if Statement(leaf.value).words & Statement(leaf.other).words else None
    ours, theirs = (
        {name.rstrip(".,") for name in _IDENTIFIER.findall(text[:2000])} for text in (leaf.value, leaf.other)
    )
    if (ours - theirs and theirs - ours) or _differ_in_precision(Statement(leaf.value), Statement(leaf.other)):
        return 0.0
    return None if _PHRASE.search(leaf.value) or _PHRASE.search(leaf.other) else 0.0


def _adds_a_value(ours: dict[str, object], theirs: dict[str, object]) -> bool:
    return any(
        key not in ours and value not in _EMPTY and not _MEANS.search(f"/{key}") for key, value in theirs.items()
    )


def _exact(value: object) -> object:
    """100, 100.0 and "100" are one amount, and "Paris" and "paris " one word. True is not 1."""
    text = value.strip() if isinstance(value, str) else canonical(value)
    if _AMOUNT.fullmatch(text):
        return Decimal(text)
    return text.casefold() if text.isalpha() else text


def _same_quantity(first: object, second: object) -> bool:
    """Each is one amount and nothing else, and they differ in notation alone: "$640M" and "$640 million"."""
    texts = [value.strip() if isinstance(value, str) else canonical(value) for value in (first, second)]
    if not all(map(_QUANTITY.fullmatch, texts)):
        return False
    read = [Statement(text) for text in texts]
    if any(len(one.figures) != 1 or len(one.tokens) != 1 + bool(one.figures[0].unit) for one in read):
        return False
    ours, theirs = (one.figures[0] for one in read)
    return (ours.value, ours.unit) == (theirs.value, theirs.unit)


def _differ_in_precision(ours: Statement, theirs: Statement) -> bool:
    """Prose may round a figure or leave out a day, but a program acts on the value as it is."""
    if has_finer_date(ours.tokens, theirs.tokens) or has_finer_date(theirs.tokens, ours.tokens):
        return True
    inexact = [figure for figure in ours.figures[:_MOST_FIGURES] if not any(map(figure.equals, theirs.figures))]
    return unmatched(inexact, theirs.figures) != inexact


def _judged(leaf: Leaf, relation: Relation) -> float:
    if relation.same:
        return 1.0
    ours, theirs = Statement(leaf.value), Statement(leaf.other)
    if _MEANS.search(leaf.pointer):
        return float(relation.consistency > 0.5)
    wordy = max(len(ours.tokens), len(theirs.tokens)) >= _FREE_TEXT_WORDS and not ours.words <= specifics(
        f"a {ours.text}"
    )
    if wordy:
        # Free text, such as a memo, can be put many ways; only a contradiction counts against it.
        return 1.0 if relation.consistency > 0.5 else relation.consistency
    return word_overlap(ours.words, theirs.words) * relation.consistency
