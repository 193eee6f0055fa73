"""Numbering the meanings of answers to several forms of one question."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from guard.core.answer import Answer
from guard.judges.cascade import Cascade
from guard.judges.clusters import cluster_loosely
from guard.language.kind import kind_of
from guard.language.prompt import Prompt
from guard.language.result import is_derivation, result
from guard.language.stance import clauses
from guard.language.statement import Statement

# Replies that give no answer, in the place of a statement.
DOES_NOT_KNOW = Statement("(says that it does not know)")
WILL_NOT = Statement("(refuses to answer)")
ASKS_BACK = Statement("(asks what is meant)")
USES_A_TOOL = Statement("(calls a tool)")
_ECHOES = Statement("(repeats words of the question)")
NO_ANSWER = (DOES_NOT_KNOW, WILL_NOT, ASKS_BACK, USES_A_TOOL, _ECHOES)


@dataclass(frozen=True)
class Meanings:
    statements: tuple[Statement, ...]
    """One for each meaning, the commonest first."""
    labels: tuple[tuple[int, ...], ...]
    """For each group of answers, each one's place in `statements`."""

    @classmethod
    def of(cls, groups: Sequence[Sequence[Answer]], prompt: Prompt, cascade: Cascade) -> Self:
        said = _without_echoes([[_statement(answer, prompt) for answer in group] for group in groups], cascade.question)
        # The first in a fixed order stands for its wording, so the order of arrival changes nothing.
        everyone = sorted((one for group in said for one in group), key=lambda one: (len(one.text), one.text))
        standing = {one.key: one for one in reversed(everyone)}
        counts = Counter(standing[one.key] for one in everyone)
        clusters = cluster_loosely([one for one, _ in counts.most_common() if one not in NO_ANSWER], cascade)
        clusters += [[one] for one in NO_ANSWER if one in counts]
        clusters.sort(key=lambda members: -sum(counts[one] for one in members))
        numbers = {one.key: number for number, members in enumerate(clusters) for one in members}
        return cls(tuple(members[0] for members in clusters), tuple(tuple(numbers[one.key] for one in g) for g in said))


def _without_echoes(said: list[list[Statement]], question: Statement) -> list[list[Statement]]:
    """Every answer to "Who won in 1987?" entails "1987". Where most bring no new name, the question holds them."""
    answers = [one for group in said for one in group]
    if 2 * sum(bool(one.names - question.words) for one in answers) <= len(answers):
        return said
    echoes = {one for one in answers if one.words and one.words <= question.words and one not in NO_ANSWER}
    return [[_ECHOES if one in echoes else one for one in group] for group in said]


def _statement(answer: Answer, prompt: Prompt) -> Statement:
    if answer.tool_calls:
        return USES_A_TOOL
    kind = kind_of(answer, prompt)
    if kind == "clarification":
        return ASKS_BACK
    if kind == "refusal":
        unwilling = answer.refused or any(clause.stance == "will_not" for clause in clauses(answer.text))
        return WILL_NOT if unwilling else DOES_NOT_KNOW
    return Statement(result(answer.text, prompt.question, is_derivation(answer.text, prompt.request)))
