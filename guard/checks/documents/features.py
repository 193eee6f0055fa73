"""What the judge and the wording say of a claim and its passages, as figures for the fitted models."""

import math
import re
from collections.abc import Sequence

from guard.checks.documents.cells import misreads_a_record
from guard.checks.documents.library import Library, root
from guard.checks.documents.queries import Query, follows
from guard.core.odds import logit
from guard.judges.metered import MeteredJudge
from guard.judges.protocol import Entailment
from guard.language.claims import yes_or_no
from guard.language.dates import has_finer_date
from guard.language.locales.current import ENGLISH, cached_by_language, language
from guard.language.locales.lexicon import lexicon
from guard.language.passages import Passages, covered, initials, is_a_word, replacement, word_pairs
from guard.language.prompt import Prompt
from guard.language.sources.records import NOTHING_FOUND
from guard.language.statement import Statement
from guard.language.units import UNITS
from guard.language.words import NEGATIONS, content_words, specifics

Features = dict[str, float]

# With less of its words than this in the passages, a long sentence is about something else, and is not worth judging.
_RELATED, _LONG = 0.15, 7
_UNRELATED = Entailment(0.02, 0.0)
_VERBATIM = Entailment(0.99, 0.0)
# No judge is surer than this, in log-odds, though some answer 0 or 1.
_SUREST = 4.5
_HALF = 0.5
# About two telling words.
_CLEAR_LEAD = 3.0
_USUAL_CLAIMS = 8
# A rating is given without the top of its scale.
_SCALE = re.compile(r"\d(?:[ -]stars?)? out of (5|10)\b")


@cached_by_language
def _connectives() -> frozenset[str]:
    """The words with which any answer frames what it reports."""
    return content_words(lexicon(ENGLISH).connectives) | content_words(lexicon(language()).connectives)


def judged(found: Sequence[Query], judge: MeteredJudge) -> list[Entailment]:
    """The judge reads one pair a query, however long the context, and none that the wording settles."""
    settled = list(map(_by_wording, found))
    read = iter(judge([query.pair for query, own in zip(found, settled, strict=True) if own is None]))
    return [own or next(read) for own in settled]


def judged_so_far(found: Sequence[Query], judge: MeteredJudge) -> list[Entailment | None]:
    return [_by_wording(query) or judge.known(query.pair) for query in found]


def _by_wording(query: Query) -> Entailment | None:
    stands_alone = query.own.is_sentence and query.hypothesis == query.own.text
    if stands_alone and any(entry.document and entry.statement.key == query.own.key for entry in query.entries[:1]):
        return _VERBATIM
    if query.is_across_languages:
        return None
    roots = frozenset(map(root, query.own.words))
    unrelated = len(roots) >= _LONG and covered(roots, frozenset(map(root, query.premise.words))) < _RELATED
    return _UNRELATED if unrelated and NOTHING_FOUND not in query.premise.text else None


def features_of(
    found: Sequence[Query], results: Sequence[Entailment], prompt: Prompt, library: Library
) -> list[Features]:
    # Somewhere in a long text, every word and number occurs, so only the stretches that were drawn on count.
    near = library.around([entry for query in found for entry in query.entries])
    known = Passages(f"{entry.passage.heading} {entry.passage.text}" for entry in near)
    terms = frozenset[str]().union(*(entry.terms for entry in near))
    asked = content_words(prompt.question)
    each = [
        _features(query, result, known, terms, asked)
        | {"misplaced": _misplaced(query, asked, library), "misread": float(misreads_a_record(query))}
        | (_across_languages(query, library) if query.is_across_languages else {})
        for query, result in zip(found, results, strict=True)
    ]
    # A model that invents in one sentence tends to in others. Sound neighbours count for nothing.
    doubts = [(1 - result.entails) ** 2 for result in results]
    lacking = [math.expm1(own["lacking_count"]) for own in each]
    # Each sentence is another chance of a false alarm, so a brief answer can be held to a stricter standard.
    brevity = {"brevity": math.log(max(1.0, _USUAL_CLAIMS / len(found)))}
    return [
        own
        | brevity
        | {"others_doubted": math.log1p(sum(doubts) - doubt), "others_lacking": math.log1p(sum(lacking) - count)}
        for own, doubt, count in zip(each, doubts, lacking, strict=True)
    ]


def _across_languages(query: Query, library: Library) -> Features:
    """Figures are the same in any language. How far the meanings are apart stands for the words that are lacking."""
    closeness = library.closeness(query.hypothesis)
    topic = min(1.0, max(0.0, *(closeness.get(entry, _HALF) for entry in query.entries)))
    by_words = ("absent_name", "astray_name", "flipped", "misplaced")
    return dict.fromkeys(by_words, 0.0) | {
        "topic": topic,
        **dict.fromkeys(("lacking", "lacking_nearby", "rephrased"), 1 - topic),
        "lacking_count": math.log1p((1 - topic) * len(query.own.words - _connectives())),
    }


def _misplaced(query: Query, asked: frozenset[str], library: Library) -> float:
    """How much better the claim's words fit a passage with another figure of the kind than one with its own figure."""
    own = [figure for figure in query.own.figures if figure not in query.worked_out]
    weights = {root(word): library.weight(root(word)) / 2 for word in asked}
    weights |= {term: library.weight(term) for term in query.terms}
    weights = {term: weight for term, weight in weights.items() if is_a_word(term)}
    entries = [entry for entry in query.entries if entry.document]
    fit = {entry: sum(weights[term] for term in entry.terms & weights.keys()) for entry in entries}
    stating = {figure: [entry for entry in entries if follows(figure, entry.statement.figures)] for figure in own}
    unused = [entry for entry in entries if not any(entry in holders for holders in stating.values())]
    leads = [
        fit[rival] - max(map(fit.__getitem__, holders))
        for figure, holders in stating.items()
        for rival in unused
        if holders and any(other.kind == figure.kind for other in rival.statement.figures)
    ]
    return min(1.0, max([0.0, *leads]) / _CLEAR_LEAD)


def _features(
    query: Query, judged: Entailment, known: Passages, terms: frozenset[str], asked: frozenset[str]
) -> Features:
    claim, premise = query.own, query.premise
    # The question's own figures are given, unless a "yes" affirms them.
    affirms = query.affirms or yes_or_no(claim.text) == "yes"
    echoed = frozenset(word for word in asked if not word[-1].isdigit()) if affirms else asked
    stated = [figure for entry in query.entries if entry.document or not affirms for figure in entry.statement.figures]
    given = [*stated, *query.worked_out, *Statement(" ".join(sorted(echoed))).figures]
    # The same quantity in other units is nothing new, also where the claim itself converts it.
    given += [figure for figure in claim.figures if follows(figure, given)]
    numbers = frozenset(word for word in claim.words - echoed if word[-1].isdigit())
    if all(follows(figure, given) for figure in claim.figures if figure.kind != "weekday"):
        numbers = frozenset()
    written = specifics(claim.text)
    names = frozenset(word for word in written - echoed - UNITS.keys() if not word[-1].isdigit())
    # A long form of the documents' abbreviation is nothing new.
    names -= content_words(" ".join(long for short, long in initials(claim.text).items() if short in known.words))
    names -= frozenset(str(figure.value) for figure in query.worked_out)
    numbers &= written - frozenset(_SCALE.findall(claim.text))
    words = frozenset(word for word in claim.words - asked - _connectives() if not word[-1].isdigit()) | numbers
    lacking = frozenset(word for word in known.lacking(words | names) if root(word) not in terms)
    absent_numbers = (lacking & numbers) | (numbers & asked if affirms else frozenset()) - premise.words
    astray = lacking & names | absent_numbers | (names | numbers) & known.words - premise.words
    # How surely the premise is about the same thing, leaving out the very words that may be wrong.
    topic = covered(claim.words - astray, premise.words) if premise.text else 0.0
    nearest = query.entries[0].statement if query.entries else premise
    verbatim = covered(claim.words - astray - NEGATIONS, nearest.words)
    doubt = -max(-_SUREST, min(_SUREST, logit(judged.entails)))
    return {
        "doubt": doubt,
        "unentailed": 1 - judged.entails,
        "contradicted": judged.contradicts,
        "against": max(-_SUREST, min(_SUREST, logit(judged.contradicts))),
        "lacking": len(lacking & words) / max(1, len(words)),
        "lacking_count": math.log1p(len(lacking)),
        "lacking_nearby": 1 - covered(words, premise.words),
        "rephrased": 1 - covered(word_pairs(claim), known.pairs),
        "length": math.log1p(len(claim.words)),
        "absent_number": float(bool(absent_numbers)),
        "absent_name": float(bool(lacking & names)),
        "astray_number": float(bool(astray & numbers)),
        "astray_name": float(bool(astray - numbers)),
        "finer_date": float(has_finer_date(claim.tokens, premise.tokens) and bool(numbers or astray)),
        "replaced": replacement(claim, premise, astray) if topic > _HALF else 0.0,
        "topic": topic,
        "shared_figure": float(any(len(f"{own.value}") > 2 and follows(own, stated) for own in claim.figures)),
        "flipped": verbatim**2 * (claim.words.isdisjoint(NEGATIONS) != nearest.words.isdisjoint(NEGATIONS)),
    }
