"""How far the samples bear the served answer out."""

import math
from statistics import fmean

from guard.meaning.cascade import Relation
from guard.meaning.statement import Statement
from guard.signals.evidence import Evidence

NAMES = ("agreement", "entailment", "consistency", "overlap")


def word_overlap(first: frozenset[str], second: frozenset[str], asked: frozenset[str]) -> float:
    """Dice's coefficient of the content words that the question does not supply, or of all if it supplies all."""
    if first - asked or second - asked:
        first, second = first - asked, second - asked
    return 2 * len(first & second) / (len(first) + len(second)) if first or second else 0.0


def agreement(evidence: Evidence) -> dict[str, float]:
    """Means over the samples. One that means the same scores 1 on each figure, and one that declines scores 0."""
    if not evidence.samples:
        return {}
    scores = [
        _scores(evidence, statement, evidence.relations[statement]) if statement else (0.0,) * len(NAMES)
        for statement in evidence.statements
    ]
    means = {name: fmean(column) for name, column in zip(NAMES, zip(*scores, strict=True), strict=True)}
    # Five different rivals show more doubt than one rival five times.
    rivals = {statement: 1 - score[-1] for statement, score in zip(evidence.statements, scores, strict=True)}
    return means | {"dissent": math.fsum(rivals.values()) / len(scores)}


def _scores(evidence: Evidence, sample: Statement, relation: Relation) -> tuple[float, ...]:
    if relation.same:
        return (1.0,) * len(NAMES)
    consistency = 1 - (relation.forward.contradicts + relation.backward.contradicts) / 2
    overlap = word_overlap(evidence.statement.words, sample.words, evidence.cascade.question.words)
    # Shared words count only as far as they do not contradict: "is safe" and "is not safe" share most.
    return 0.0, relation.forward.entails, consistency, overlap * consistency
