"""Grouping statements by meaning."""

from collections.abc import Callable, Sequence

from guard.judges.cascade import Cascade
from guard.language.statement import Statement

# As many as there can be wordings or readings with an answer of their own.
_LEADING = 5
_RIVALS = 0.25


def cluster(statements: Sequence[Statement], cascade: Cascade) -> list[list[Statement]]:
    """Two statements mean the same when each entails the other.

    The first statement is the served answer. The others are rivals, on which no confidence rests, so two of them are
    judged only if they are much alike.
    """
    return _grouped(statements, cascade, lambda pairs: [relation.same for relation in cascade.relate(pairs)], 1)


def cluster_loosely(statements: Sequence[Statement], cascade: Cascade) -> list[list[Statement]]:
    """One may say more than the other, as answers to different wordings do. The commonest must come first."""

    def agree(pairs: list[tuple[Statement, Statement]]) -> list[bool]:
        agreeing = cascade.either_way(pairs)
        # "Paris, France" and "Lyon, France" both agree with "France", and only the first may join it.
        fuller = [b for (a, b), own in zip(pairs, agreeing, strict=True) if own and _adds_a_name(b, a, cascade)]
        others = [other for other in fuller[1:] if _adds_a_name(fuller[0], other, cascade)]
        others = [other for other in others if _adds_a_name(other, fuller[0], cascade)]
        relations = cascade.relate([(fuller[0], other) for other in others], thorough=True)
        rivals = [other for other, own in zip(others, relations, strict=True) if own.consistency < _RIVALS]
        return [own and other not in rivals for (_, other), own in zip(pairs, agreeing, strict=True)]

    return _grouped(statements, cascade, agree, _LEADING)


def _adds_a_name(one: Statement, other: Statement, cascade: Cascade) -> bool:
    return bool(one.names - other.words - cascade.question.words)


def _grouped(
    statements: Sequence[Statement],
    cascade: Cascade,
    agree: Callable[[list[tuple[Statement, Statement]]], list[bool]],
    leading: int,
) -> list[list[Statement]]:
    """Each statement joins the first cluster whose first member it agrees with, and no member conflicts with.

    Only the first member is put to the judge, so the pairs grow with the count of statements and not with its square.
    After the `leading` clusters, it is set only against statements that are much like it.
    """
    clusters: list[list[Statement]] = []
    remaining = list(statements)
    while remaining:
        leader, *rest = remaining
        pairs = [(leader, other) for other in rest if len(clusters) < leading or cascade.much_alike(leader, other)]
        members = [leader]
        for (_, other), agrees in zip(pairs, agree(pairs), strict=True):
            if agrees and not any(cascade.conflict(member, other) for member in members[1:]):
                members.append(other)
        clusters.append(members)
        remaining = [statement for statement in rest if statement not in members]
    return clusters
