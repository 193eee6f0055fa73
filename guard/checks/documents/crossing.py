"""Setting a claim beside passages in another language, where words tell nothing and embeddings must."""

from collections.abc import Sequence
from typing import Any

from guard.judges.metered import MeteredJudge
from guard.language.locales.current import ENGLISH
from guard.language.locales.identify import language_of
from guard.language.locales.vocabulary import own_stop_words
from guard.language.sources.document import Document

MOST_PASSAGES = 400
"""Embedded for one answer."""
_TELLING_PASSAGES, _SMALL_WORDS = 12, 0.08
# The cosines of a claim and a passage that has nothing to do with it, and of one that says it.
_UNRELATED, _SAME = 0.2, 0.75


def foreign_documents(documents: Sequence[Document], answer_language: str) -> set[int]:
    """The `id` of each that is not in the answer's language."""
    found = set()
    for document in documents:
        text = "\n".join(passage.text for passage in document.passages[:_TELLING_PASSAGES])
        # Keys and codes alone are English more often than not.
        unknown = ENGLISH if text.isascii() else answer_language
        tag = language_of(text, [answer_language]) or unknown
        if tag != answer_language and (tag == ENGLISH or not text.isascii() or _is_prose(text, tag)):
            found.add(id(document))
    return found


def _is_prose(text: str, tag: str) -> bool:
    """An invoice or a table of rare English words is easily taken for another language, and has no small word of it."""
    words = text.lower().split()
    small = own_stop_words(tag) - own_stop_words(ENGLISH)
    return not small or sum(word in small and len(word) > 1 for word in words) >= _SMALL_WORDS * len(words)


class Meanings:
    def __init__(self, passages: Sequence[str], judge: MeteredJudge) -> None:
        self._judge = judge
        self._vectors: Any = judge.embeddings(passages)

    def __bool__(self) -> bool:
        """False with a judge that has no embeddings."""
        return self._vectors is not None

    def closeness(self, text: str) -> list[float]:
        """To each passage: about 0 for one that is unrelated, and 1 for one that says the same."""
        cosines = self._vectors @ self._judge.embeddings([text])[0]
        return [(cosine - _UNRELATED) / (_SAME - _UNRELATED) for cosine in cosines.tolist()]
