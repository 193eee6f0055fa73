"""What a policy does to records, labelled or not: by outcome, by rule, and what it costs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from pydantic import BaseModel

from guard.core.verdict import Cost, Verdict
from guard.engine.rounds import rounds
from guard.language.controls import one_line
from guard.language.kind import invites_no_claim
from guard.language.prompt import Prompt
from guard.models.prices import CHARS_A_TOKEN, price_of, prompt_tokens
from guard.offline.evaluation.records import Record
from guard.policy.schema import Policy

_EXAMPLES, _EXCERPT_CHARS = 3, 200


class Example(BaseModel):
    id: str
    question: str
    answer: str
    reason: str

    @classmethod
    def of(cls, record: Record, reason: str) -> "Example":
        asked = Prompt.of(record.prompt).request
        return cls(
            id=excerpt(str(record.id)),
            question=excerpt(asked),
            answer=excerpt(record.answer.shown),
            reason=one_line(reason),
        )


class RuleTally(BaseModel):
    rule: str
    outcome: str
    records: int
    examples: list[Example]


class Bill(BaseModel):
    """For each request, on top of the app's own call. Tokens are the recorded ones, or else estimated."""

    calls: float
    tokens: float
    usd_a_thousand: float | None
    """For a thousand requests, at list prices and with no cache. Null if a model has no known price."""


class Tally(BaseModel):
    policy: str
    records: int
    outcomes: dict[str, int]
    """By `Verdict.outcome`."""
    unchecked: int
    """Claims that go out unchanged with no confidence."""
    rules: list[RuleTally]
    bill: Bill

    @property
    def withheld(self) -> int:
        return self.outcomes.get("abstain", 0) + self.outcomes.get("clarify", 0)


class _Spent(NamedTuple):
    calls: int
    read: float
    written: float


def tally(name: str, policy: Policy, judged: Sequence[tuple[Record, Verdict]]) -> Tally:
    by_rule = defaultdict(list)
    for record, verdict in judged:
        if verdict.outcome != "forward":
            by_rule[verdict.rule or "", verdict.outcome].append((record, verdict))
    rules = [
        RuleTally(
            rule=rule,
            outcome=outcome,
            records=len(own),
            examples=[Example.of(record, verdict.reason) for record, verdict in own[:_EXAMPLES]],
        )
        for (rule, outcome), own in sorted(by_rule.items(), key=lambda item: -len(item[1]))
    ]
    return Tally(
        policy=name,
        records=len(judged),
        outcomes=Counter(str(verdict.outcome) for _, verdict in judged),
        unchecked=sum(own.kind == "claim" and own.outcome == "forward" and own.confidence is None for _, own in judged),
        rules=rules,
        bill=_bill(policy, judged),
    )


def excerpt(text: str) -> str:
    return one_line(text[:_EXCERPT_CHARS]) + "…" * (len(text) > _EXCERPT_CHARS)


def _bill(policy: Policy, judged: Sequence[tuple[Record, Verdict]]) -> Bill:
    spent = [_spent(policy, record, verdict) for record, verdict in judged]
    models = {record.model for (record, _), own in zip(judged, spent, strict=True) if own.calls}
    prices = {model: price_of(model) if model else None for model in models}
    usd = [
        own.read * price.prompt + own.written * price.completion
        for (record, _), own in zip(judged, spent, strict=True)
        if (price := prices.get(record.model))
    ]
    return Bill(
        calls=fmean(own.calls for own in spent),
        tokens=fmean(own.read + own.written for own in spent),
        usd_a_thousand=1000 * sum(usd) / len(spent) if all(prices.values()) else None,
    )


def _spent(policy: Policy, record: Record, verdict: Verdict) -> _Spent:
    """The first round goes out beside the app's own call, whatever the answer turns out to be."""
    prompt, sampling = record.recording.prompt, policy.sampling
    totals = rounds(sampling, sampling.early_stop, prompt)
    answers = max(verdict.samples_used, 0 if invites_no_claim(prompt) else totals[0])
    cost = record.verdict.cost if record.verdict else Cost()
    drawn = len(record.answers) + sum(map(len, record.panel_answers.values()))
    # Where one call brought several answers, each round is one call, which reads the prompt once.
    calls = 1 + sum(total < answers for total in totals[:-1]) if answers and 0 < cost.calls < drawn else answers
    probe = max(cost.calls - drawn, 0) if verdict.signals.get("readings_differ") is not None else 0
    read, written = prompt_tokens(prompt.messages), len(record.answer.shown) / CHARS_A_TOKEN
    if cost.calls and cost.prompt_tokens:
        read, written = cost.prompt_tokens / cost.calls, cost.completion_tokens / max(cost.calls, drawn)
    return _Spent(calls + probe, (calls + probe) * read, (answers + probe) * written)
