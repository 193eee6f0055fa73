"""Grouping statements by meaning."""

from collections.abc import Sequence

from guard.meaning.cascade import Cascade
from guard.meaning.statement import Statement


def cluster(statements: Sequence[Statement], cascade: Cascade) -> list[list[Statement]]:
    """Each statement joins the first cluster whose first member it means the same as, and no member conflicts with.

    Only the first member is put to the judge, so the pairs grow with the count of statements and not with its square.
    The first statement is the served answer. The others are rivals, on which no confidence rests, so two of them are
    judged only if they are much alike.
    """
    clusters: list[list[Statement]] = []
    remaining = list(statements)
    while remaining:
        leader, *rest = remaining
        pairs = [(leader, other) for other in rest if not clusters or cascade.much_alike(leader, other)]
        members = [leader]
        for (_, other), relation in zip(pairs, cascade.relate(pairs), strict=True):
            if relation.same and not any(cascade.conflict(member, other) for member in members[1:]):
                members.append(other)
        clusters.append(members)
        remaining = [statement for statement in rest if statement not in members]
    return clusters
