"""The served answer set against its samples: what every signal reads."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from guard._answer import Answer
from guard._prompt import Prompt
from guard.meaning.cascade import Cascade, Relation
from guard.meaning.clusters import cluster
from guard.meaning.statement import Statement
from guard.text.gist import gist
from guard.text.kind import kind_of
from guard.text.markers import Lookup
from guard.text.markup import without_reasoning


@dataclass(frozen=True)
class Group:
    """Answers that share a meaning."""

    text: str
    answers: tuple[Answer, ...]


@dataclass(frozen=True)
class Evidence:
    """Each part is worked out when a signal first asks for it."""

    prompt: Prompt
    served: Answer
    samples: Sequence[Answer]
    cascade: Cascade
    lookup: Lookup

    @cached_property
    def markers(self) -> tuple[str, ...]:
        found = self.lookup.find(without_reasoning(self.served.text), self.prompt.question)
        return tuple(marker.phrase for marker in found)

    @cached_property
    def statement(self) -> Statement:
        return Statement(gist(self.served.text, self.prompt.question))

    @cached_property
    def statements(self) -> list[Statement | None]:
        """What each sample says, or None where it declines or asks. Equal wordings share one statement."""
        distinct = {(sample.text, sample.refused): sample for sample in self.samples}
        said = {
            key: Statement(gist(sample.text, self.prompt.question))
            for key, sample in sorted(distinct.items())
            if sample.text == self.served.text or kind_of(sample, self.prompt) not in {"refusal", "clarification"}
        }
        # The first in a fixed order stands for its wording, so the order of arrival changes nothing.
        first = {statement.key: statement for statement in reversed([self.statement, *said.values()])}
        found = (said.get((sample.text, sample.refused)) for sample in self.samples)
        return [statement and first[statement.key] for statement in found]

    @cached_property
    def relations(self) -> dict[Statement, Relation]:
        """From each distinct statement of the samples to the served one."""
        return dict(
            zip(self._distinct, self.cascade.relate([(self.statement, s) for s in self._distinct]), strict=True)
        )

    @cached_property
    def groups(self) -> list[Group]:
        """The meanings, largest first. Samples that decline are one meaning."""
        everyone = list(zip([self.statement, *self.statements], [self.served, *self.samples], strict=True))
        ordered = list(dict.fromkeys([self.statement, *self._distinct]))
        groups = [
            Group(members[0].text, tuple(answer for statement, answer in everyone if statement in members))
            for members in cluster(ordered, self.cascade)
        ]
        if declined := tuple(answer for statement, answer in everyone if statement is None):
            groups.append(Group(min(without_reasoning(answer.text) for answer in declined), declined))
        return sorted(groups, key=lambda group: -len(group.answers))

    @cached_property
    def _distinct(self) -> list[Statement]:
        counts = Counter(statement for statement in self.statements if statement)
        return sorted(counts, key=lambda statement: (-counts[statement], statement.key))
