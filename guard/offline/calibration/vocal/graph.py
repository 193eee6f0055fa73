"""Which markers are alike, so that one that is seldom seen can borrow from its neighbours."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from guard.models.embedding import EMBEDDER, encoder

_NEIGHBOURS = 4
_LEAST_COSINE = 0.4
_NEGATIONS = frozenset({"not", "no", "never", "unsure", "uncertain", "unclear", "unlikely", "improbable", "doubt"})
# Embeddings put "likely" beside "unlikely". Phrases that people rate further apart than this are opposites.
_OPPOSED = 0.35


def similarity(phrases: list[str], people: Mapping[str, float], embedder: str = EMBEDDER) -> NDArray[np.float64]:
    """W: each phrase joined to its nearest by embedding, never across a negation or opposite polarity."""
    vectors = encoder(embedder)(phrases).astype(float)
    negated = np.array([not _NEGATIONS.isdisjoint(phrase.split()) for phrase in phrases])
    rating = np.array([people.get(phrase, np.nan) for phrase in phrases])
    cosine = vectors @ vectors.T
    barred = (negated[:, None] != negated) | (abs(rating[:, None] - rating) > _OPPOSED) | (cosine < _LEAST_COSINE)
    cosine[barred | np.eye(len(phrases), dtype=bool)] = 0
    least = np.sort(cosine, axis=1)[:, -min(_NEIGHBOURS, len(phrases))]
    nearest = np.where(cosine >= least[:, None], cosine, 0)
    return np.asarray(np.maximum(nearest, nearest.T))
