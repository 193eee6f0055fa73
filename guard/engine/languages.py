"""Setting a request up for the languages that it turns out to be in."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from guard.checks.agents.history import steps_in
from guard.checks.agents.words import only_reads
from guard.checks.meaning import purpose_by_meaning
from guard.core.answer import Answer
from guard.core.errors import ModelError
from guard.engine.case import Case
from guard.judges.metered import MeteredJudge
from guard.language.locales.conversation import languages_of
from guard.language.locales.current import ENGLISH
from guard.language.locales.identify import identifier
from guard.language.locales.lexicon import SHIPPED, name_of
from guard.language.locales.vocabulary import known_stems
from guard.language.purpose import Guess
from guard.scoring.reports import Reports


def in_its_languages(case: Case, served: Answer) -> Case:
    languages = languages_of(case.prompt, served, case.policy.languages)
    case = replace(case, languages=languages, scorer=case.scorer.for_language(languages.answer))
    if languages.read == ENGLISH:
        return case
    # What the prompt has worked out so far was read as English.
    return replace(case, prompt=replace(case.prompt), judge=case.judge.for_other_languages())


def with_its_purpose(case: Case) -> Case:
    """It may load a model, so it waits until there is something to assess."""
    if case.languages.user == ENGLISH or case.prompt.purpose in {"small_talk", "invention"}:
        return case
    guess: Guess = ("unclear", 0.0)
    with suppress(ModelError):  # The reply's own form then decides.
        guess = purpose_by_meaning(case.prompt.request, case.judge)
    return replace(case, prompt=replace(case.prompt, guessed_purpose=guess))


def unread_in_its_language(case: Case, reports: Reports) -> list[str]:
    """The parts that only English, or a language with a data file, could be checked for."""
    tag, prompt = case.languages.answer, case.prompt
    if tag == ENGLISH:
        return []
    found = [] if tag in SHIPPED or reports.outline.form == "structure" else ["hedges and refusals"]
    tools = [*prompt.tools.names, *(step.call.name for step in steps_in(prompt.messages))]
    if any(claim.pointer is None for claim in reports.outline.claims) and not all(map(only_reads, tools)):
        found.append("reports of actions")
    return [f"{', and '.join(found)} are not read in {name_of(tag)}"] if found else []


def warm_up(judge: MeteredJudge, tags: Sequence[str]) -> None:
    """Loads what answers in these languages need. With none named, that is English."""
    others = [tag for tag in tags if tag != ENGLISH]
    for own in [judge] * (not tags or ENGLISH in tags) + [judge.for_other_languages()] * bool(others):
        own.load()
        own.for_documents().load()
    for tag in others:
        from guard.language.locales.notation import notation

        judge.embeddings([tag])
        identifier()
        notation(tag)
        known_stems(tag)
