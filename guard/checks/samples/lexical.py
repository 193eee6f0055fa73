"""How alike the answers are in their words, with no judge."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations
from statistics import fmean

from guard.checks.evidence import Evidence
from guard.language.markup import without_reasoning
from guard.language.words import tokens

_MOST_CHARS = 4_000


def rouge_l(first: Sequence[str], second: Sequence[str]) -> float:
    """F1 = 2 |longest common subsequence| / (|first| + |second|)."""
    places: dict[str, int] = {}
    for index, word in enumerate(first):
        places[word] = places.get(word, 0) | 1 << index
    # One row of the usual table as the bits of an integer: a bit is cleared where the subsequence grows.
    row = full = (1 << len(first)) - 1
    for word in second:
        matched = row & places.get(word, 0)
        row = ((row + matched) | (row - matched)) & full
    return 2 * (len(first) - row.bit_count()) / (len(first) + len(second)) if first or second else 1.0


def lexical_similarity(evidence: Evidence) -> dict[str, float]:
    """The mean ROUGE-L over all pairs among the served answer and its samples."""
    texts = [tokens(without_reasoning(answer.shown)[:_MOST_CHARS]) for answer in (evidence.served, *evidence.samples)]
    once = cache(rouge_l)
    return {"lexical_similarity": fmean(once(*pair) for pair in combinations(texts, 2))} if evidence.samples else {}
