"""Comparing answers in prose, each by its result."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, dropwhile, takewhile

from guard.checks.samples.comparison import DECLINED, Group, Match, largest_first, sidestepped
from guard.core.answer import Answer
from guard.judges.cascade import Cascade, Relation
from guard.judges.clusters import cluster
from guard.language.citations import without_citations
from guard.language.kind import declines
from guard.language.passages import covered
from guard.language.prompt import Prompt
from guard.language.result import result
from guard.language.statement import Statement
from guard.language.words import specifics, stem_of, word_overlap


class ProseComparison:
    def __init__(
        self, prompt: Prompt, served: Answer, samples: Sequence[Answer], cascade: Cascade, derived: bool
    ) -> None:
        self._prompt = prompt
        self._served = served
        # A sample that turns to a tool has not answered yet.
        self.samples = [sample for sample in samples if not sample.tool_calls]
        self._cascade = cascade
        self._derived = derived
        self.gaps = sidestepped(len(samples) - len(self.samples), len(samples))
        self._statement = self._read(served)
        self.wordy = self._statement.is_sentence
        self._statements = self._read_samples()
        counts = Counter(statement for statement in self._statements if statement)
        self._distinct = sorted(counts, key=lambda statement: (-counts[statement], statement.key))
        relations = cascade.relate([(self._statement, other) for other in self._distinct])
        found = {other: self._match(other, relation) for other, relation in zip(self._distinct, relations, strict=True)}
        self.matches = [found[statement] if statement else DECLINED for statement in self._statements]

    def groups(self) -> list[Group]:
        everyone = list(zip([self._statement, *self._statements], [self._served, *self.samples], strict=True))
        groups = (
            Group(members[0].text, tuple(answer for statement, answer in everyone if statement in members))
            for members in cluster(list(dict.fromkeys([self._statement, *self._distinct])), self._cascade)
        )
        return largest_first(groups, [answer for statement, answer in everyone if statement is None])

    def relations(self, served_only: bool = False) -> list[list[Relation]]:
        """The served answer and each sample against them all. Samples that decline mean the same as each other."""
        distinct = list(dict.fromkeys([self._statement, *self._distinct]))
        pairs = [pair for pair in combinations(distinct, 2) if not served_only or pair[0] == self._statement]
        found: dict[frozenset[Statement | None], Relation]
        found = dict(zip(map(frozenset, pairs), self._cascade.relate(pairs, thorough=not served_only), strict=True))
        everyone = [self._statement, *self._statements]
        return [
            [found.get(frozenset((one, other))) or Relation.settled(one == other) for other in everyone]
            for one in everyone[: 1 if served_only else None]
        ]

    def _read(self, answer: Answer) -> Statement:
        said = result(answer.text, self._prompt.question, self._derived)
        # With no documents to cite, "[1, 2]" is a list.
        return Statement((without_citations(said, True) or said) if self._prompt.sources.documents else said)

    def _read_samples(self) -> list[Statement | None]:
        """What each sample says, or None where it declines or asks. Equal wordings share one statement."""
        distinct = {(sample.text, sample.refused): sample for sample in self.samples}
        said = {
            key: self._read(sample)
            for key, sample in sorted(distinct.items())
            if sample.text == self._served.text or not declines(sample, self._prompt)
        }
        # The first in a fixed order stands for its wording, so the order of arrival changes nothing.
        first = {statement.key: statement for statement in reversed([self._statement, *said.values()])}
        found = (said.get((sample.text, sample.refused)) for sample in self.samples)
        return [statement and first[statement.key] for statement in found]

    def _point(self) -> frozenset[str]:
        """In a whole sentence, the first name or number that the question did not give."""
        new = specifics(self._statement.text) - self._cascade.question.words if self.wordy else frozenset()
        from_first = dropwhile(lambda word: word not in new, map(stem_of, self._statement.tokens))
        return frozenset(takewhile(new.__contains__, from_first))

    def _match(self, sample: Statement, relation: Relation) -> Match:
        shared = word_overlap(self._statement.words, sample.words, self._cascade.question.words)
        if relation.same:
            return Match(sample.key, 1.0, 1.0, 1.0, 1.0, 1.0 if sample.key == self._statement.key else shared)
        # "Born in Málaga" bears out "born in Málaga, in 1881", though it shares few of its words.
        point = self._point()
        overlap = (shared + covered(point, sample.words)) / 2 if point else shared
        # Shared words count only as far as they do not contradict: "is safe" and "is not safe" share most.
        consistency = relation.consistency
        return Match(
            sample.key, 0.0, relation.forward.entails, consistency, overlap * consistency, shared * consistency
        )
