"""Whether the samples give the names and figures of the sentence that answers the question."""

import re
from collections.abc import Sequence
from statistics import fmean

from guard.checks.protocol import Evidence
from guard.checks.samples.facts import SampleText, Wanted
from guard.core.answer import Answer
from guard.core.claim import Claim, Fact
from guard.language.claims import yes_or_no
from guard.language.figures import unmatched
from guard.language.kind import declines
from guard.language.locales.current import ENGLISH, language
from guard.language.prompt import Prompt
from guard.language.result import wants_figure
from guard.language.statement import Statement
from guard.language.words import content_words

_MOST, _STRAY = 0.66, 0.15


def read_samples(samples: Sequence[Answer], prompt: Prompt) -> list[SampleText]:
    """One that declines says nothing."""
    asked = Statement(prompt.question)
    return [SampleText("" if declines(sample, prompt) else sample.text, asked) for sample in samples]


def shares_the_point(claims: Sequence[Claim], texts: Sequence[SampleText], evidence: Evidence) -> bool:
    """The point is the answer's first clause or, where a figure is asked for, the first that has one."""
    if len(texts) < 2 or not claims:
        return False
    asked, whole = Statement(evidence.prompt.question), Statement(evidence.answer.text)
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


def adds_a_detail(claim: Claim, texts: Sequence[SampleText], evidence: Evidence) -> bool:
    """The sentence has a name or figure that is in no sample. A first name or a finer date is no such thing."""
    prompt = evidence.prompt
    whole = Wanted.of(Fact(claim.text), Statement(prompt.question), Statement(evidence.answer.text))
    unseen = {name for name in whole.names if prompt.lacks(frozenset([name])) and not any(t.has(name) for t in texts)}
    names = (content_words(run) for run in re.findall(r"[^\W\d_a-z][\w'’.-]*(?: [^\W\d_a-z][\w'’.-]*)*", claim.text))
    if language() != ENGLISH:  # A script without capitals does not show where a name ends.
        names = (own for own in [frozenset(whole.names)] if len(own) > 1) if claim.text.upper() == claim.text else names
    dated = any(figure.kind == "month" for figure in whole.figures)
    figures = [own for own in whole.figures if own.kind not in {"month", "weekday", "number" if dated else ""}]
    for text in texts:
        figures = unmatched(figures, text.figures)
    return bool(figures) or any(name & unseen and name & set(whole.names) <= unseen for name in names)


def _has(sample: SampleText, point: Wanted) -> bool:
    """One of its figures will do, if the sample has no rival to the others: the year of a date, or one of two units."""
    found = sample.match(point)
    names, figures = found.names[: len(point.names)], found.names[len(point.names) :]
    return all(names) and (any(figures) or not figures) and not (found.rivals or found.negated)
