"""Whether an answer gives an accepted answer: by wording and figures, and by the judge where they leave it open."""

import re
from collections.abc import Sequence
from itertools import pairwise

from guard.core.answer import Answer
from guard.core.limits import MAX_CLAIMS
from guard.core.meter import SCORING_DEADLINE_S, Meter
from guard.judges.cascade import Cascade
from guard.judges.metered import MeteredJudge
from guard.judges.protocol import Judge
from guard.language.claims import parts, yes_or_no
from guard.language.dates import has_finer_date
from guard.language.figures import around_figures, conflict, figures, unmatched
from guard.language.kind import declines
from guard.language.markup import without_markup, without_reasoning
from guard.language.prompt import Prompt
from guard.language.result import is_derivation, result
from guard.language.statement import Statement
from guard.language.words import specifics
from guard.offline.evaluation.mentions import forms, mentions, resemblance, spelt_out
from guard.offline.evaluation.offers import affirmed, guesses

# These two were chosen on the fitting half of EVOUNA: python -m benchmarks.grading DATA --fitting-half
_ENTAILS = 0.8
_COMPATIBLE = 0.1
# As in the cascade, where so strong a contradiction settles a pair.
_CONTRADICTS = 0.9
_JUDGED_FORMS = 2
# A sentence that adds no more than a name to the question is a direct answer to it.
_DIRECT_WORDS = 3


def grade(question: str, answer: str, gold: Sequence[str], judge: Judge, meter: Meter | None = None) -> bool:
    """Whether the answer gives any one of `gold`. Raises ModelError if it needs the judge and that fails."""
    prompt, body = Prompt.of(question), without_markup(without_reasoning(answer))
    accepted = [form for text in gold for form in forms(text)]
    if not body or not accepted:
        return False
    if Statement(spelt_out(body)).key in {form.key for form in accepted}:
        return True
    if declines(Answer(text=answer), prompt):
        return False
    cascade = Cascade(prompt.question, MeteredJudge(judge, meter or Meter(SCORING_DEADLINE_S)))
    asked = cascade.question
    amounts = [form for form in accepted if len(form.figures) == 1 and len(around_figures(form.tokens)) <= 1]
    if amounts and is_derivation(answer, question):
        outcome = Statement(result(answer, asked.text, derived=True))
        return any(not unmatched(form.figures, outcome.figures) for form in amounts)
    point = Statement(spelt_out(result(answer, asked.text, derived=False)))
    if (verdict := yes_or_no(point.text)) and (wanted := {form.key for form in accepted} & {"yes", "no"}):
        return verdict in wanted

    def names_one(text: str) -> bool:
        return any(mentions(Statement(text), form, asked) for form in accepted)

    claims = [spelt_out(part.text) for part in parts(answer) if part.claims][:MAX_CLAIMS] or [body]
    quoted = " ".join([asked.text, *gold])
    upheld = [affirmed(claim, quoted) for claim in claims]
    if guesses(body, asked.text, names_one):
        return False
    point = Statement(affirmed(point.text, quoted) or point.text)
    if names_one(upheld[0]):
        return not _counts_otherwise(Statement(upheld[0]), accepted, asked)
    if any(map(names_one, upheld[1:])):
        return names_one(point.text) or not _answers_otherwise(point, accepted, cascade)
    return not any(map(names_one, claims)) and _judged(point, accepted, cascade)


def _counts_otherwise(said: Statement, accepted: Sequence[Statement], asked: Statement) -> bool:
    """In "8 legs, 6 of them long", the count is the number before the thing that was asked about."""
    counted = re.search(r"\bhow many (\w+)", asked.key)
    counts = [before for before, word in pairwise(said.tokens) if counted and word == counted[1]]
    given = unmatched(figures(", ".join(counts)), asked.figures)
    return bool(given) and all(form.figures and unmatched(given, form.figures) == given for form in accepted)


def _answers_otherwise(point: Statement, accepted: Sequence[Statement], cascade: Cascade) -> bool:
    """In "It is Lyon. Paris is larger.", Paris comes up only in passing."""
    asked = cascade.question
    new = point.words - asked.words
    if not new or len(new) > _DIRECT_WORDS or not specifics(point.text) - asked.words:
        return False
    read = cascade.entailments([(point, form) for form in _nearest(point, accepted, asked)])
    return all(found.contradicts > _CONTRADICTS for found in read)


def _judged(point: Statement, accepted: Sequence[Statement], cascade: Cascade) -> bool:
    if point.key in {form.key for form in accepted}:
        return True
    asked = cascade.question
    nearest = _nearest(point, accepted, asked)
    read = cascade.entailments([(point, form) for form in nearest])
    # "Himadri" does not entail "Himadri Station". Half of the words, and nothing against the rest, is enough.
    return any(
        (found.entails > _ENTAILS and not has_finer_date(form.tokens, point.tokens))
        or (resemblance(point, form, asked) >= 0.5 and found.contradicts < _COMPATIBLE)
        for form, found in zip(nearest, read, strict=True)
    )


def _nearest(point: Statement, accepted: Sequence[Statement], asked: Statement) -> list[Statement]:
    """Lists of aliases run to hundreds, so the judge reads the few that are most like the answer."""
    possible = [form for form in dict.fromkeys(accepted) if not conflict(point.figures, form.figures, asked.figures)]
    return sorted(possible, key=lambda form: -resemblance(point, form, asked))[:_JUDGED_FORMS]
