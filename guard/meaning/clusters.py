"""Grouping statements by meaning."""

from collections.abc import Sequence

from guard.meaning.cascade import Cascade
from guard.meaning.statement import Statement


def cluster(statements: Sequence[Statement], cascade: Cascade) -> list[list[Statement]]:
    """Each statement joins the first cluster with every member of which it is the same.

    Clusters are filled one at a time, which gives the same result as placing one statement at a time and
    lets the judge read each new member against all remaining candidates in one batch.
    """
    clusters = []
    remaining = list(statements)
    while remaining:
        members: list[Statement] = []
        candidates = remaining
        while candidates:
            newest, *rest = candidates
            members.append(newest)
            verdicts = cascade.same([(newest, other) for other in rest])
            candidates = [other for other, same in zip(rest, verdicts, strict=True) if same]
        clusters.append(members)
        remaining = [statement for statement in remaining if statement not in members]
    return clusters
