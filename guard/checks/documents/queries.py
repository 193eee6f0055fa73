"""What the judge is asked about each claim: the claim made to stand alone, and the passages that it draws on."""

import calendar
import math
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from guard.checks.documents.library import Entry, Library, as_premise, terms_of
from guard.core.claim import Claim
from guard.core.lazy import lazy
from guard.judges.protocol import Pair
from guard.language.arithmetic import working_for
from guard.language.claims import yes_or_no
from guard.language.figures import Figure, unmatched
from guard.language.locales.breaks import word_count
from guard.language.locales.lexicon import cue
from guard.language.prompt import Prompt
from guard.language.restating import restated
from guard.language.sources.document import Document
from guard.language.sources.records import in_words, plainly
from guard.language.sources.tables import cell_value
from guard.language.statement import Statement
from guard.language.words import MONTHS, word_overlap

_FRAGMENT_WORDS, _BRIEF_WORDS = 4, 9
# The words of a premise: the judge's time grows with them, and a long sentence draws on more passages.
_LEAST_WORDS, _MOST_WORDS = 55, 100
# An answer of a few sentences can afford more for each.
_FEW_CLAIMS, _MOST_EXTRA = 8, 1.5
_MOST_QUERIES = 90
_ALIKE = 0.5
_DATE = re.compile(rf"\b({'|'.join(MONTHS)}) (\d\d?), (\d{{4}})\b", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Query:
    claim: Claim
    own: Statement
    """The claim's own words, or one cell of its row."""
    hypothesis: str
    entries: Sequence[Entry]
    """The most telling first."""
    worked_out: Sequence[Figure]
    """Its figures that follow from given ones by arithmetic or the calendar."""
    workings: Sequence[str]
    affirms: bool
    """It takes up what the user supposed, which is then no evidence for it."""

    @lazy
    def premise(self) -> Statement:
        return Statement(as_premise(self.entries))

    @lazy
    def terms(self) -> frozenset[str]:
        return terms_of(Statement(self.hypothesis))

    @property
    def is_across_languages(self) -> bool:
        return any(entry.is_foreign for entry in self.entries[:2])

    @property
    def pair(self) -> Pair:
        return Pair("", " ".join([restated(self.premise, self.own).text, *self.workings]), self.hypothesis)


def queries(
    claims: Sequence[Claim],
    prompt: Prompt,
    library: Library,
    within: Collection[Document] | None = None,
    as_if_long: bool = False,
) -> list[Query]:
    """One a claim, or one a cell of a table's row while there is room."""
    asked, found = Statement(prompt.question), list[Query]()
    # What the user gave, and what the answer has worked out so far, may be worked on.
    brought = [*Statement(prompt.request[-600:]).figures]
    texts, results = [Statement(claim.text) for claim in claims], dict[Figure, str]()
    extra = 1.0 if as_if_long else min(_MOST_EXTRA, max(1.0, math.sqrt(_FEW_CLAIMS / max(1, len(claims)))))
    own_case = [
        entry
        for entry in library.entries[-3:]
        if entry.passage.heading == "User"
        and cue("own_case").search(entry.passage.text)
        and entry.passage.text in prompt.request
    ]
    for number, claim in enumerate(claims):
        before = claims[number - 1] if number and claim.pointer is None else None
        for own, hypothesis in _hypotheses(claim, before, asked.text, len(found) + len(claims) - number):
            whole = Statement(hypothesis)
            hints = terms_of(asked) | terms_of(Statement(_about(claim, before)))
            words = round(extra * min(_MOST_WORDS, max(_LEAST_WORDS, 35 + 2 * word_count(own.text))))
            entries = library.passages_for(whole, hints, words, within)
            hypothesis = _in_its_section(hypothesis, entries, asked) if number == 0 else hypothesis
            remarks = dict.fromkeys([*library.remarks_for(own, entries), *(own_case if number < 3 else ())])
            echoed = [remark for remark in remarks if _is_only_echoed(remark, own, entries)]
            entries += [remark for remark in remarks if remark not in echoed]
            stated = [figure for near in texts[max(0, number - 2) : number + 3] for figure in near.figures]
            given = [figure for entry in entries for figure in entry.statement.figures]
            named = [*brought, *(figure for figure in stated if _is_in(figure, given, library))]
            worked = dict(_workings(own, given, named, as_premise(entries), asked.text))
            brought += worked
            notes = [*worked.values(), *_comparisons(own, brought, given)]
            found.append(Query(claim, own, hypothesis, entries, list(worked), notes, bool(echoed)))
            results = worked | results
    return [_with_results(query, results) for query in found]


def _with_results(query: Query, results: dict[Figure, str]) -> Query:
    """An answer may give its result first, and work it out below."""
    given = [*query.worked_out, *query.premise.figures]
    later = {own: results[own] for own in query.own.figures if own in results and not follows(own, given)}
    return replace(query, worked_out=[*query.worked_out, *later], workings=[*query.workings, *later.values()])


def _hypotheses(claim: Claim, before: Claim | None, question: str, count: int) -> Iterator[tuple[Statement, str]]:
    if claim.pointer is not None:
        keys = " ".join(in_words(key) for key in claim.pointer.split("/") if not key.isdigit()).strip()
        yield Statement(plainly(claim.value)), f"{keys}: {plainly(claim.value)}"
    elif claim.facts and claim.facts[0].is_cell:
        cells = [(cell_value(fact.text), f"{fact.subject}: {cell_value(fact.text)}") for fact in claim.facts]
        rows = cells if count + len(cells) <= _MOST_QUERIES else [(claim.text, "; ".join(own for _, own in cells))]
        yield from ((Statement(own), hypothesis) for own, hypothesis in rows)
    else:
        size, refers_back = word_count(claim.text), cue("refers_back").match(claim.text)
        if before is None and (
            size <= _FRAGMENT_WORDS or (size <= _BRIEF_WORDS and (refers_back or yes_or_no(claim.text)))
        ):
            yield Statement(claim.text), f"{question} {claim.text}".strip()
        else:
            subject = _about(claim, before, names_only=True) if refers_back or size <= _BRIEF_WORDS else ""
            yield (
                Statement(claim.text),
                f"{subject}: {claim.text}" if subject and subject not in claim.text else claim.text,
            )


def _is_only_echoed(remark: Entry, own: Statement, passages: Sequence[Entry]) -> bool:
    """A question is no evidence for its "yes", nor is a user's figure where the documents give their own."""
    if remark.passage.heading == "Question":
        return yes_or_no(own.text) == "yes"
    if remark.passage.heading != "User" or cue("own_case").search(remark.passage.text) or not passages:
        return False
    theirs = passages[0].statement.figures
    rivals = (
        follows(figure, remark.statement.figures) and figure.kind in {other.kind for other in theirs}
        for figure in own.figures
    )
    return any(rivals) and not any(follows(figure, theirs) for figure in own.figures)


def _in_its_section(hypothesis: str, entries: Sequence[Entry], asked: Statement) -> str:
    """Where two sections say much the same, the claim is about the one that the question names."""
    named = [entry for entry in entries if (words := Statement(entry.passage.heading).words) and words <= asked.words]
    if not named or named[0].passage.heading == entries[0].passage.heading or named[0].passage.heading in hypothesis:
        return hypothesis
    alike = word_overlap(named[0].statement.words, entries[0].statement.words) >= _ALIKE
    return f"{named[0].passage.heading}: {hypothesis}" if alike else hypothesis


def _about(claim: Claim, before: Claim | None, names_only: bool = False) -> str:
    """Its heading; and if it refers back, the sentence before, or the first name there."""
    subject = claim.facts[0].subject if claim.facts else ""
    if not (before and cue("refers_back").match(claim.text)):
        return subject
    name = re.search(r"(?<=[a-z] )[A-Z][\w-]+(?: [A-Z][\w-]+)*", " ".join(before.text.split()[:4]))
    return (subject or (name[0] if name else "")) if names_only else f"{subject} {before.text}"


def _is_in(figure: Figure, given: list[Figure], library: Library) -> bool:
    written = f"{figure.value.normalize():f}" if isinstance(figure.value, Decimal) else figure.value
    return follows(figure, given) or bool(library.weight(written) or library.weight(str(figure.value)))


def follows(figure: Figure, given: Sequence[Figure]) -> bool:
    """An answer may round what it was given, but may not add digits to it."""
    return not unmatched([figure], [other for other in given if not other.rounds(figure)])


def _workings(
    own: Statement, given: list[Figure], named: list[Figure], premise: str, question: str
) -> Iterator[tuple[Figure, str]]:
    # A passage says whether its amount is taken off, but its "total" is not the one that the answer means.
    rules = " " + re.sub(r"(?i)total|sum|other|rest|remaining|average|together|=", "", premise)
    for figure in own.figures[:8]:
        if follows(figure, given) or (figure in named and figure.kind != "weekday"):
            continue
        if figure.kind == "weekday":
            yield from (
                (figure, f"{day} is a {name}.") for day, name in _weekdays(premise) if name.lower() == figure.value
            )
        elif working := working_for(
            figure,
            given,
            [*named, *(other for other in own.figures if follows(other, given))],
            f"{question} {own.text}{rules}",
        ):
            yield figure, f"That makes {_written(figure)} ({working})."


def _weekdays(text: str) -> Iterator[tuple[str, str]]:
    for found in _DATE.finditer(text):
        with suppress(ValueError):
            day = date(int(found[3]), MONTHS.index(found[1].lower()) + 1, int(found[2]))
            yield f"{found[1]} {found[2]}", calendar.day_name[day.weekday()]


def _comparisons(own: Statement, brought: Sequence[Figure], given: Sequence[Figure]) -> list[str]:
    """A small judge cannot tell which side of a limit the user's own figure falls on, so it is told."""
    pairs = [
        (theirs, limit)
        for theirs in brought
        for limit in own.figures
        if theirs.unit and theirs.unit == limit.unit and theirs.value != limit.value and follows(limit, given)
        if limit not in brought
    ]
    return [
        f"{_written(a)} is {'more' if Decimal(a.value) > Decimal(b.value) else 'less'} than {_written(b)}."
        for a, b in list(dict.fromkeys(pairs))[:2]
    ]


def _written(figure: Figure) -> str:
    signs = {"dollars": "${}", "euros": "€{}", "sterling": "£{}", "share": "{}%"}
    return signs.get(figure.kind, "{}").format(f"{Decimal(figure.value):,f}")
