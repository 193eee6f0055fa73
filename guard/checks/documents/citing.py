"""Whether a claim cites the document that says it."""

import re
from collections.abc import Sequence

from guard.checks.documents.library import Library, terms_of
from guard.checks.documents.queries import Query
from guard.language.citations import AUTHOR_YEAR, cited_names, cited_numbers
from guard.language.prompt import Prompt
from guard.language.sources.document import Document
from guard.language.words import content_words, normalise

# With this share of what all the passages have of a claim, the cited documents are taken to say it.
_ENOUGH = 0.6


def cited(sentence: str, prompt: Prompt) -> list[Document] | None:
    """The documents that a sentence names. None if it names none, and empty if one of them does not exist."""
    documents = prompt.sources.documents
    numbered = {_number(own.name): own for own in documents if own.name}
    found: list[Document] = []
    for number in cited_numbers(sentence) if numbered else ():
        # Documents with ids of their own may be cited by their order. A quoted text may bring its own references.
        by_order = [own for own in documents if own.name][int(number) - 1 : int(number)] if "1" not in numbered else []
        own = [document for document in documents if document.name and _number(document.name) == number] or by_order
        if not own and (number == "0" or f"[{number}]" in prompt.context):
            return None
        if not own:
            return []
        found += own
    for name in cited_names(sentence):
        named = [own for own in documents if _goes_by(own, name)]
        if not named and _is_like_theirs(name, documents, prompt):
            return []
        found += named
    return found or None


def _number(name: str) -> str:
    """ "doc3" is cited as [3] too."""
    digits = name.lstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_- ")
    return str(int(digits)) if digits.isdecimal() and len(digits) < 9 else name


def _goes_by(document: Document, name: str) -> bool:
    words = content_words(name) - content_words("et al")
    opening = document.passages[0].text[:120] if document.passages and AUTHOR_YEAR.fullmatch(f"({name})") else ""
    by_title = bool(words) and words <= content_words(f"{document.title} {opening}")
    return by_title or normalise(name) == normalise(document.name or "")


def _is_like_theirs(name: str, documents: Sequence[Document], prompt: Prompt) -> bool:
    """It has the form of the ids that the request uses, such as "KB-114", and the request has it nowhere."""
    alike = _shape(name) != name.casefold() and any(_shape(own.name or "") == _shape(name) for own in documents)
    return alike and name.casefold() not in prompt.told.casefold()


def _shape(name: str) -> str:
    return re.sub(r"\d+$|(?<=[_-])[a-z]$", "", name.casefold())


def may_be_elsewhere(query: Query, documents: Sequence[Document], library: Library) -> bool:
    """The cited documents lack much of what other passages have of the claim, or one of its figures."""
    if query.is_across_languages:
        return not any(query.entries[0].document is own for own in documents)
    theirs = frozenset[str]().union(
        *(own.terms for own in library.entries if any(own.document is d for d in documents))
    )
    found = terms_of(query.own) & frozenset[str]().union(*(own.terms for own in query.entries if own.document))
    weights = {term: library.weight(term) for term in sorted(found)}
    figures = {term for term in found if term[-1].isdigit()}
    share = sum(weight for term, weight in weights.items() if term in theirs) / max(1e-9, sum(weights.values()))
    return bool(found) and (share < _ENOUGH or bool(figures and figures.isdisjoint(theirs)))
