"""Whether a request's readings lead to different answers."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Literal

from guard.checks.protocol import Evidence
from guard.checks.transcript import turns_of
from guard.checks.vagueness.readings import listing, readings_in
from guard.core.answer import Answer
from guard.core.errors import ModelError
from guard.judges.cascade import Cascade
from guard.language.kind import declines
from guard.language.prompt import Prompt
from guard.language.result import result
from guard.language.statement import Statement
from guard.models.draws import Ask, Drawn
from guard.models.usable import usable
from guard.policy.schema import Probe

_BRIEFLY = "Give only the heart of the answer, in at most five words."


@dataclass(frozen=True)
class ProbeResult:
    outcome: Literal["differ", "agree", "scatter", "failed"]
    """The readings lead to different, stable answers; to one answer; to no stable answer; or nothing is known."""
    readings: tuple[str, ...] = ()
    question: str | None = None


def probe(evidence: Evidence, settings: Probe) -> Generator[Ask, Drawn, ProbeResult]:
    try:
        return (yield from _probe(evidence, settings))
    except ModelError:  # The judge's.
        return ProbeResult("failed")


def _probe(evidence: Evidence, settings: Probe) -> Generator[Ask, Drawn, ProbeResult]:
    ask = partial(Ask, model=settings.apart, max_tokens=settings.max_tokens)
    (reply,) = _answers((yield ask((listing(evidence.prompt, evidence.prompt.tools.names),), 1)))
    found = readings_in(reply[0].text) if reply else None
    if found is None or len(found.readings) < 2:
        return ProbeResult("failed" if found is None else "agree")
    earlier = turns_of(evidence.prompt)[:-1]
    asked = tuple([*earlier, {"role": "user", "content": f"{reading}\n\n{_BRIEFLY}"}] for reading in found.readings)
    answers = _answers((yield ask(asked, 2)))
    judged = {
        reading: _stable_answer(reading, pair, evidence)
        for reading, pair in zip(found.readings, answers, strict=True)
        if len(pair) == 2
    }
    stable = [answer for answer in judged.values() if answer]
    cascade = Cascade(evidence.prompt.question, evidence.judge)
    if not all(cascade.either_way(list(combinations(stable, 2)), thorough=True)):
        return ProbeResult("differ", found.readings, found.question)
    if len(judged) < 2:
        return ProbeResult("failed")
    return ProbeResult("agree" if len(stable) > len(judged) / 2 else "scatter", found.readings, found.question)


def _answers(drawn: Drawn) -> list[tuple[Answer, ...]]:
    """For each conversation, the answers that are whole and come from no cache."""
    return [usable(Answer(text=""), None, part).samples for part in drawn.parts]


def _stable_answer(reading: str, pair: Sequence[Answer], evidence: Evidence) -> Statement | None:
    if any(declines(answer, Prompt.of(reading)) for answer in pair):
        return None
    first, second = (Statement(result(answer.text, reading, False)) for answer in pair)
    (agree,) = Cascade(reading, evidence.judge).either_way([(first, second)], thorough=True)
    return first if agree else None
