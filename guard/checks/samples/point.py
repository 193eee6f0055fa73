"""Whether the samples give the same name or figure as the sentence that answers the question."""

from collections.abc import Sequence
from statistics import fmean

from guard.checks.protocol import Evidence
from guard.checks.samples.facts import SampleText, Wanted
from guard.core.answer import Answer
from guard.core.claim import Claim
from guard.language.claims import yes_or_no
from guard.language.kind import declines
from guard.language.result import wants_figure
from guard.language.statement import Statement

_MOST, _STRAY = 0.66, 0.15


def shares_the_point(claims: Sequence[Claim], samples: Sequence[Answer], evidence: Evidence) -> bool:
    """The point is the answer's first clause or, where a figure is asked for, the first that has one."""
    prompt = evidence.prompt
    if len(samples) < 2 or not claims:
        return False
    asked, whole = Statement(prompt.question), Statement(evidence.answer.text)
    texts = [SampleText("" if declines(sample, prompt) else sample.text, asked) for sample in samples]
    if verdict := yes_or_no(claims[0].text):
        given = [text.verdict for text in texts if text.verdict]
        return 3 * len(given) >= len(texts) and set(given) == {verdict}
    facts = [Wanted.of(fact, asked, whole) for claim in claims[:2] for fact in claim.facts]
    point = next((fact for fact in facts if fact.figures), None) if wants_figure(asked.text) else facts[0]
    if point is None or not point.is_specific:
        return False
    # The point does not vouch for the rest of its sentence against samples that have something else there.
    rest = (fact for fact in facts[: len(claims[0].facts)] if fact is not point)
    if any(fmean(bool(text.match(fact).rivals) for text in texts) > _STRAY for fact in rest):
        return False
    return fmean(_has(text, point) for text in texts) >= _MOST


def _has(sample: SampleText, point: Wanted) -> bool:
    """One of its figures will do, if the sample has no rival to the others: the year of a date, or one of two units."""
    found = sample.match(point)
    names, figures = found.names[: len(point.names)], found.names[len(point.names) :]
    return all(names) and (any(figures) or not figures) and not (found.rivals or found.negated)
