"""The checks on an agent's step that need no samples: provenance, the tool's schema, and reports of actions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from guard.checks.agents.ledger import Ledger, is_an_agent
from guard.checks.agents.origins import Origins
from guard.checks.agents.provenance import Traced, question_for, traced
from guard.checks.agents.schemas import violations
from guard.checks.agents.words import is_output, only_reads
from guard.checks.protocol import Evidence, Report
from guard.core.claim import Claim, ClaimScore
from guard.core.limits import MAX_CLAIMS
from guard.language.fields import calls_of
from guard.language.prompt import Prompt
from guard.language.statement import Statement
from guard.language.units import MONEY

FALSE = 0.05
"""What the conversation or the schema shows to be wrong."""
INVENTED = 0.2
"""What nobody gave, and the step cannot do without."""
UNASKED = 0.6
"""What nobody gave, and may be a harmless choice. `balanced` leaves it, and `strict` does not."""

_NO_ORIGIN = "nothing in the conversation supplies a value"
_UNTRACED = "amounts, dates and names are traced in English only"
_REPORTS = {
    "failed": "it reports an action whose call failed",
    "pending": "it reports as done an action that is still pending",
    "not called": "it reports an action for which no tool was called",
    "other amount": "it reports another amount than the call had",
}


@dataclass(frozen=True)
class AgentReport(Report):
    invented: tuple[str, ...] = ()
    question: str | None = None
    """What to ask the user, if a call needs a value that nobody gave."""
    faults: tuple[str, ...] = ()
    """In words that quote nothing."""


def agent_step(claims: Sequence[Claim], evidence: Evidence) -> AgentReport:
    prompt = evidence.prompt
    values, sentences = ([own for own in claims if (own.pointer is None) == side] for side in (False, True))
    origins = Origins(prompt) if values else None
    wanting = _needing_an_origin(values, prompt, origins) if origins else []
    invented = [own for own in wanting if not own.has_origin]
    # Without the tools' definitions, the record may well lack other things that the model was told.
    unasked = UNASKED if prompt.tools.tools else None
    judged = [
        (ClaimScore(own.claim, "unconfirmed", INVENTED if _is_needed(own, prompt) else unasked), _NO_ORIGIN)
        for own in invented
    ]
    judged += [*_invalid(values, evidence), *_reported(claims, evidence)]
    if origins and evidence.answer.tool_calls:
        judged += _unfounded(sentences, origins, prompt)
    needed = (own for own in invented if _is_needed(own, prompt))
    to_ask = [own for own in needed if prompt.tools[own.claim.tool] and not is_output(own.claim.tool, prompt.tools)]
    return AgentReport(
        [score for score, _ in judged],
        gaps=[_UNTRACED] * any(own.is_unread for own in wanting),
        invented=tuple(dict.fromkeys(own.claim.pointer or "" for own in invented)),
        question=question_for(to_ask, evidence.languages.user) if to_ask else None,
        faults=tuple(dict.fromkeys(fault for _, fault in judged if fault)),
    )


def _needing_an_origin(values: Sequence[Claim], prompt: Prompt, origins: Origins) -> list[Traced]:
    """A structured answer may come from what the model knows, so it needs origins only if it is drawn from a source."""
    if prompt.is_partial or not origins.is_whole:
        return []
    found = traced(values, prompt, origins)
    answered = [own.has_origin for own in found if is_output(own.claim.tool, prompt.tools)]
    extracts = prompt.asks_to_extract or (bool(prompt.sources.documents) and 2 * sum(answered) >= len(answered))
    return [own for own in found if extracts or not is_output(own.claim.tool, prompt.tools)]


def _is_needed(value: Traced, prompt: Prompt) -> bool:
    """An id or an amount is acted on even where it is optional. Without a definition, only an id is plainly a guess."""
    if is_output(value.claim.tool, prompt.tools) or value.parameter.is_required:
        return True
    acts = value.parameter.is_required is not None and not only_reads(value.claim.tool or "")
    return value.sort == "identifier" or (acts and value.sort == "amount")


def _invalid(values: Sequence[Claim], evidence: Evidence) -> Iterator[tuple[ClaimScore, str]]:
    offered = evidence.prompt.tools
    for name, arguments in calls_of(evidence.answer) if evidence.answer.tool_calls else ():
        own = [claim for claim in values if claim.tool == name]
        if (tool := offered[name]) is None:
            unknown = offered.is_complete and not evidence.prompt.continues_stored
            yield from (
                (ClaimScore(claim, "disputed", FALSE), "it calls a tool that was not offered")
                for claim in own
                if unknown
            )
        # A framework hands the model its mistakes in a structured answer, and has it try again.
        elif not is_output(name, offered) and (broken := violations(tool, arguments)):
            at_fault = [claim for claim in own if claim.pointer in broken] or own
            yield from (
                (ClaimScore(claim, "disputed", FALSE), "its arguments break the tool's schema") for claim in at_fault
            )


def _reported(claims: Sequence[Claim], evidence: Evidence) -> Iterator[tuple[ClaimScore, str]]:
    """In a sentence, or in the text of a structured answer."""
    prompt = evidence.prompt
    ledger = Ledger(prompt) if is_an_agent(prompt) else None
    for claim in claims[: 2 * MAX_CLAIMS] if ledger else ():
        answered = claim.value if isinstance(claim.value, str) and is_output(claim.tool, prompt.tools) else ""
        if ledger and (found := ledger.finding(answered or evidence.answer.text[claim.start : claim.end])):
            yield (
                (ClaimScore(claim, "confirmed"), "")
                if found == "done"
                else (ClaimScore(claim, "disputed", FALSE), _REPORTS[found])
            )


def _unfounded(sentences: Sequence[Claim], origins: Origins, prompt: Prompt) -> Iterator[tuple[ClaimScore, str]]:
    """Samples that make a call seldom say much beside it, so an amount there must have an origin."""
    for claim in () if prompt.is_partial else sentences:
        amounts = (
            own.value for own in Statement(claim.text).figures if own.kind in MONEY and isinstance(own.value, Decimal)
        )
        if not all(origins.has_number(amount, by_arithmetic=True) for amount in amounts):
            yield (
                ClaimScore(claim, "unconfirmed", INVENTED),
                "nothing in the conversation supplies an amount in its text",
            )
