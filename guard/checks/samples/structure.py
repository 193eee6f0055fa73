"""Comparing tool calls and JSON by structure."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import TypeAlias

from guard.checks.agents.words import only_reads
from guard.checks.samples.claims import standing_of
from guard.checks.samples.comparison import DECLINED, Group, Match, largest_first
from guard.checks.samples.values import leaf_scores
from guard.core.answer import Answer
from guard.core.claim import Claim, ClaimScore
from guard.judges.cascade import Cascade
from guard.language.fields import MISSING, Calls, Leaf, calls_of, canonical, counterparts, leaves, with_parents
from guard.language.kind import declines
from guard.language.prompt import Prompt

_PATH = re.compile(r"(?:path|file|filename|dir|directory|url)$", re.IGNORECASE)
Place: TypeAlias = tuple[int, str]
"""The number of a served call, and a pointer into its arguments."""


class StructureComparison:
    """A sample that takes another step first says nothing about the served call's arguments. `choice` counts it."""

    wordy = False

    def __init__(self, prompt: Prompt, served: Answer, samples: Sequence[Answer], cascade: Cascade) -> None:
        self._served = served
        self._calls = calls_of(served)
        self._cascade = cascade
        self._samples: list[tuple[Answer, Calls]] = []
        self._declined: list[Answer] = []
        for sample in samples:
            calls = calls_of(sample)
            if {name for name, _ in calls} & {name for name, _ in self._calls}:
                self._samples.append((sample, calls))
            elif not calls and (not served.tool_calls or declines(sample, prompt)):
                self._declined.append(sample)
        self._own_leaves = [(n, leaf) for n, (_, value) in enumerate(self._calls) for leaf in leaves(value, MISSING)]
        self.gaps: list[str] = []
        self._by_place = self._scores_by_place()
        unmade = {self._calls[number][0] for (number, _), scores in self._by_place.items() if not scores}
        self.gaps += ["no sample made one of the tool calls"] * bool(self._samples and not all(map(only_reads, unmade)))
        self.fields = self._fields()
        self.matches = self._matches()

    def scores(self, claims: Sequence[Claim]) -> list[ClaimScore]:
        """`claims` are the served values, in order."""
        values = [self._by_place[n, leaf.pointer] for n, leaf in self._own_leaves if leaf.role in {"value", "item"}]
        found = []
        for claim, scores in zip(claims, values, strict=True):
            if count := len(scores) + len(self._declined):
                confirming = sum(score == 1 for score in scores.values()) / count
                disputing = sum(score < 0.5 for score in scores.values()) / count
                found.append(ClaimScore(claim, standing_of(confirming, disputing), self._chance(scores)))
        return found

    def _chance(self, scores: dict[int, float]) -> float:
        """Jeffreys' estimate: two agreeing samples are worth less than ten, and none leaves an even chance."""
        return (sum(sorted(scores.values())) + 0.5) / (len(scores) + len(self._declined) + 1)

    def _fields(self) -> dict[str, float]:
        """The estimated chance that a further sample repeats each value; for a container, its lowest."""
        found: dict[str, float] = {}
        for (_, pointer), scores in self._by_place.items() if self._samples or self._declined else ():
            for parent in with_parents(pointer):
                found[parent] = min(self._chance(scores), found.get(parent, 1.0))
        return found

    def _matches(self) -> list[Match]:
        """The samples' scores on the most disputed value, since one wrong amount makes the whole call wrong."""
        units = [unit for unit in self._units() if unit]
        weakest = min(units, key=lambda unit: (fmean(unit.values()), len(unit)), default={})
        scored = [Match.of((_key(self._samples[i][1]), score), score) for i, score in weakest.items()]
        return scored + [DECLINED] * len(self._declined)

    def groups(self) -> list[Group]:
        own = _key(self._calls)
        members: dict[str, list[Answer]] = defaultdict(list, {own: [self._served]})
        for index, (sample, calls) in enumerate(self._samples):
            agrees = all(scores.get(index, 1.0) == 1 for scores in self._by_place.values())
            members[own if agrees else _key(calls)].append(sample)
        ordered = sorted(members.items(), key=lambda item: (item[0] != own, item[0]))
        return largest_first((Group(text, tuple(answers)) for text, answers in ordered), self._declined)

    def _scores_by_place(self) -> dict[Place, dict[int, float]]:
        """For each served value, the score that each sample which makes that call gives it."""
        paired = [(index, *pair) for index, (_, calls) in enumerate(self._samples) for pair in self._paired(calls)]
        found: dict[Place, dict[int, float]] = {(number, leaf.pointer): {} for number, leaf in self._own_leaves}
        # To look at another file first is no dispute.
        browsing = {number for number, (name, _) in enumerate(self._calls) if name and only_reads(name)}
        compared = (
            leaf._replace(other=leaf.value) if n in browsing and _PATH.search(leaf.pointer) else leaf
            for _, n, leaf in paired
        )
        scores, unjudged = leaf_scores(compared, self._cascade)
        self.gaps += [f"{unjudged:,} pairs of phrases were compared by their words alone"] * bool(unjudged)
        for (index, number, leaf), score in zip(paired, scores, strict=True):
            found[number, leaf.pointer][index] = score
        return found

    def _units(self) -> list[dict[int, float]]:
        """The same, with each list of strings as one value: a tag more or less does not make an answer wrong."""
        merged: dict[Place, list[dict[int, float]]] = defaultdict(list)
        for number, leaf in self._own_leaves:
            unit = leaf.pointer.rpartition("/")[0] if leaf.role == "item" else leaf.pointer
            merged[number, unit].append(self._by_place[number, leaf.pointer])
        return [{i: fmean(scores[i] for scores in items) for i in items[0]} for items in merged.values()]

    def _paired(self, theirs: Calls) -> Iterator[tuple[int, Leaf]]:
        for tool in dict.fromkeys(name for name, _ in self._calls):
            ours = {number: value for number, (name, value) in enumerate(self._calls) if name == tool}
            if not (made := [value for name, value in theirs if name == tool]):
                continue
            values = list(ours.values())
            for (number, value), other in zip(ours.items(), counterparts(values, made), strict=True):
                # A sample may make one of several calls now and the rest later, but it disputes a call made twice.
                if other is not MISSING or values.count(value) > 1:
                    yield from ((number, leaf) for leaf in leaves(value, None if other is MISSING else other))


def _key(calls: Calls) -> str:
    return "; ".join(sorted(f"{name}({canonical(value)})" if name else canonical(value) for name, value in calls))
