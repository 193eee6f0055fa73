"""Reports of actions, against the calls that were made and their results."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, TypeAlias, get_args

from guard.checks.agents.history import Step, steps_in
from guard.checks.agents.reports import Reported, reported
from guard.checks.agents.words import listed, name_stems, only_reads, stems, synonyms, verb_of
from guard.core.lazy import lazy
from guard.language.figures import figures
from guard.language.prompt import Prompt
from guard.language.tools import Tool
from guard.language.units import MONEY

Finding: TypeAlias = Literal["failed", "not called", "pending", "other amount", "done"]
"""The worst first."""

_ID = re.compile(r"\b(?=[A-Za-z_-]*\d)[A-Za-z]+[-_]?[\w-]*\d\w*|(?<=#)\d+")
_AMOUNT = re.compile(r'"\w*amount\w*": ?"?(\d{1,15}(?:\.\d{1,9})?)', re.IGNORECASE)
_IN_THE_REPLY = re.compile(r"\b(?:below|above|following|here|draft)\b|:$", re.IGNORECASE)
_ASKS_FOR_TEXT = re.compile(
    r"\b(?:translate|draft|(?:re)?write|compose|proofread|rephrase)\b(?!.*\bsend\b)", re.I | re.S
)
_BY_NAME, _BY_NOUN, _BY_SYNONYM = 4, 3, 2


def is_an_agent(prompt: Prompt) -> bool:
    return bool(prompt.tools.tools) or any(message.get("tool_calls") for message in prompt.messages)


def reports_an_action(text: str, prompt: Prompt) -> bool:
    return is_an_agent(prompt) and any(map(Ledger(prompt).finding, text.splitlines()[:50]))


class Ledger:
    def __init__(self, prompt: Prompt) -> None:
        self._prompt = prompt
        self._steps = list(steps_in(prompt.messages))
        self._acts = [step for step in self._steps if not only_reads(step.call.name)]
        self._recent = [step for step in self._acts if step.is_recent]
        self._offered = [tool for tool in prompt.tools.tools if not only_reads(tool.name)]
        self._asked = frozenset(stems(prompt.request[-2000:]))

    def finding(self, sentence: str) -> Finding | None:
        """The worst over the actions that the sentence reports. None if it reports none that can be told."""
        found = {self._of_report(report, sentence) for report in reported(sentence)}
        return next((own for own in get_args(Finding) if own in found), None)

    def _of_report(self, report: Reported, sentence: str) -> Finding | None:
        words, verb = frozenset(stems(sentence[:600])), report.verb
        tools = {step.call.name: self._prompt.tools[step.call.name] or Tool(step.call.name) for step in self._acts}
        fits = {tool.name: _fit(verb, words, tool) for tool in (*self._offered, *tools.values())}
        best = max((fits[name] for name in tools), default=0)
        steps = (
            [step for step in self._acts if fits[step.call.name] == best >= _BY_SYNONYM] if verb else self._recent[-1:]
        )
        # "I've sent it" after `save_draft`, or "cancelled" after `create_order`.
        unused = max((fit for name, fit in fits.items() if name not in tools), default=0)
        if steps and not (best == _BY_SYNONYM < _BY_NAME == unused and verb not in listed("editing")):
            return self._by_steps(steps, verb, sentence)
        if self._prompt.continues_stored:
            return None
        return self._after_other_acts(report, unused) if self._recent else self._without_acts(report, sentence, unused)

    def _by_steps(self, steps: Sequence[Step], verb: str, sentence: str) -> Finding:
        """Each thing that the sentence names by its id needs a call of its own. A second try replaces the first."""
        latest = list({step.call.arguments: step for step in steps}.values())
        named = [own for own in _ID.findall(sentence[:600]) if own in self._prompt.request]
        by_id = [
            next((step for step in reversed(steps) if own in step.call.arguments + step.result), None) for own in named
        ]
        known = [step for step in by_id if step]
        elsewhere = all(own in self._acted_on for own in named)
        if len(known) < len(named) and not elsewhere and any(_ID.search(step.call.arguments) for step in steps):
            return "not called"
        every = re.search(r"\b(?:both|all)\b(?! (?:done|set))", sentence, re.IGNORECASE)
        meant = known or ([step for step in latest if step.is_recent] if every else []) or [steps[-1]]
        outcomes = {step.outcome for step in meant}
        if "failed" in outcomes and verb not in listed("failed"):
            return "failed"
        if "pending" in outcomes and verb not in listed("beginning") and listed("pending").isdisjoint(stems(sentence)):
            return "pending"
        return (
            "other amount"
            if _has_another_amount(sentence, [step for step in latest if step.outcome != "failed"])
            else "done"
        )

    def _after_other_acts(self, report: Reported, unused: int) -> Finding | None:
        """Some action was taken, under another name. A shell, an editor or a hand-over can do many things."""
        if all(step.outcome == "failed" for step in self._recent):
            return "failed" if report.is_own and report.verb not in self._said else None
        general = any(verb_of(step.call.name) in {None, *listed("general")} for step in self._recent)
        outward = report.verb in listed("outward") and not (general or report.verb in self._said)
        by_its_tool = unused >= _BY_NAME and report.verb not in listed("editing") and report.verb not in self._said
        return (
            "not called" if report.is_news and ((outward and report.is_own) or (by_its_tool and not general)) else None
        )

    def _without_acts(self, report: Reported, sentence: str, unused: int) -> Finding | None:
        verb = report.verb
        if not verb:
            return "not called" if any(verb_of(tool.name) in self._asked for tool in self._offered) else None
        # "Your refund has been processed" names the action by a noun.
        nouns = {verb_of(tool.name) for tool in self._offered} & (self._asked - self._said) & set(stems(sentence[:600]))
        was_asked = not self._asked.isdisjoint(synonyms(verb)) or bool(nouns)
        if not report.is_own:  # A look-up or a document may have said so.
            is_due = report.is_news and unused >= _BY_SYNONYM and (was_asked or unused >= _BY_NAME)
            return "not called" if is_due and verb not in self._said | self._documented else None
        if _ASKS_FOR_TEXT.search(self._prompt.request[:2000]) or (
            verb in listed("editing") and _IN_THE_REPLY.search(sentence)
        ):
            return None
        outward = re.search(r"[$€£]\d|\b(?:to|on|from) your\b", sentence) is not None
        if verb in listed("editing"):
            return "not called" if outward or (unused >= _BY_SYNONYM and was_asked) else None
        return "not called" if was_asked or outward or self._offered else None

    @lazy
    def _said(self) -> frozenset[str]:
        return frozenset(word for own in self._steps if own.outcome == "done" for word in stems(own.result[:2000]))

    @lazy
    def _documented(self) -> frozenset[str]:
        return frozenset(stems(self._prompt.context[:20_000]))

    @lazy
    def _acted_on(self) -> str:
        return " ".join(step.call.arguments[:2000] for step in self._recent)


def _fit(verb: str, words: frozenset[str], tool: Tool) -> int:
    """How surely a report with this verb is about the tool. "I issued the refund" names it by a noun."""
    own = verb_of(tool.name)
    if verb in name_stems(tool.name):
        return _BY_NAME
    if own in words and own not in listed("editing") and (verb not in listed("outward") or verb == "send"):
        return _BY_NOUN
    if verb == "send" and "back" in words and own in synonyms("refund"):
        return _BY_NOUN
    same_thing = not words.isdisjoint(name_stems(tool.name)[1:])
    is_alike = (
        own in synonyms(verb) or verb in stems(tool.description[:80]) or (same_thing and verb in listed("editing"))
    )
    return _BY_SYNONYM if is_alike else 0


def _has_another_amount(sentence: str, steps: Sequence[Step]) -> bool:
    amounts = [own.value for own in figures(sentence[:600]) if own.kind in MONEY]
    moved = [Decimal(own) for step in steps for own in _AMOUNT.findall(step.call.arguments)]
    if len(amounts) != 1 or not moved:
        return False
    results = (own.value for step in steps for own in figures(step.result[:2000].replace('"', " ")))
    return {amounts[0], amounts[0] * 100}.isdisjoint([*moved, sum(moved), *results])
