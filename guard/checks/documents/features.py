"""Setting each sentence of an answer against the documents that it should rest on."""

import math
from collections.abc import Sequence
from decimal import Decimal

from guard.core.claim import Claim
from guard.core.linear import with_passage_means
from guard.judges.cascade import Cascade
from guard.judges.metered import MeteredJudge
from guard.judges.protocol import Entailment, entailment_share, surprisal
from guard.language.claims import yes_or_no
from guard.language.dates import has_finer_date
from guard.language.figures import Figure, figures, unmatched
from guard.language.passages import Passages, covered, initials, replacement, word_pairs
from guard.language.prompt import Prompt
from guard.language.restating import restated
from guard.language.sentences import sentences
from guard.language.statement import Statement
from guard.language.units import UNITS
from guard.language.words import content_words, specifics

_PREMISE_SENTENCES = 3
_FRAGMENT_WORDS = 4
# Below this share of its words, the documents do not speak to a sentence, and the judge would only guess.
_RELATED = 0.25
_HALF = 0.5
_VERBATIM = 0.75
_NEGATIONS = content_words("not no never none nor neither")
# Words with which any answer frames what it reports.
_CONNECTIVES = content_words(
    "additionally furthermore moreover however therefore finally first next lastly overall alternatively whereas hand "
    "note important following follow steps include including based according passage article text provided given "
    "mention suggest state summary answer question main difference way method use make sure help need may might "
    "typically generally usually often various several despite due"
)


def against_context(claims: Sequence[Claim], prompt: Prompt, judge: MeteredJudge) -> dict[Claim, dict[str, float]]:
    """Each claim's features for the fitted models. The judge reads one pair a claim, however long the context."""
    documents = Passages(sentence.text for sentence in sentences(prompt.context))
    # A bare yes or no has no words to look for, and a bare "1932" means something only after its question.
    claims = [claim for claim in claims if content_words(claim.text) - {"yes", "no"}]
    fragment = len(claims) == 1 and len(claims[0].text.split()) <= _FRAGMENT_WORDS
    statements = [Statement(f"{prompt.question} {claim.text}" if fragment else claim.text) for claim in claims]
    pairs = [(documents.closest(claim.words, _PREMISE_SENTENCES), claim) for claim in statements]
    related = [
        (premise, claim) for premise, claim in pairs if premise.text and covered(claim.words, premise.words) >= _RELATED
    ]
    read = Cascade("", judge).entailments([(restated(premise, claim), claim) for premise, claim in related])
    judged = dict(zip(related, read, strict=True))
    asked = content_words(prompt.question)
    documents = documents.around((claim.words for claim in statements), _PREMISE_SENTENCES)
    found = [_features(*pair, judged.get(pair), documents, asked) for pair in pairs]
    total = {"passage_lacking_total": math.log1p(sum(math.expm1(own["lacking_count"]) for own in found))}
    return {claim: own | total for claim, own in zip(claims, with_passage_means(found), strict=True)}


def _features(
    premise: Statement, claim: Statement, judged: Entailment | None, documents: Passages, asked: frozenset[str]
) -> dict[str, float]:
    # Between samples a finer date is the same fact, but it does not follow from a document that gives only the year.
    if not judged or has_finer_date(claim.tokens, premise.tokens):
        judged = Entailment(0, judged.contradicts if judged else 0)
    # The question's own figures are given, unless a "yes" affirms them.
    echoed = frozenset(word for word in asked if not word[-1].isdigit()) if yes_or_no(claim.text) == "yes" else asked
    words, named = claim.words - asked, specifics(claim.text) - echoed
    numbers = frozenset(word for word in named if word[-1].isdigit())
    # The same quantity in other units is nothing new, also where the claim itself converts it.
    given = premise.figures + figures(" ".join(sorted(echoed))) + _scaled(premise.figures)
    given += [figure for figure in claim.figures if _follows(figure, given)]
    if all(_follows(figure, given) for figure in claim.figures):
        named, words, numbers = named - numbers, words - numbers, frozenset()
    named -= UNITS.keys()
    # A long form of the documents' abbreviation is nothing new.
    named -= content_words(" ".join(long for short, long in initials(claim.text).items() if short in documents.words))
    absent = documents.lacking(named)
    astray = absent | ((named & documents.words) - premise.words)
    lacking = documents.lacking(words - _CONNECTIVES)
    # How surely the premise is about the same thing, leaving out the very words that may be wrong.
    topic = covered(claim.words - astray, premise.words) if premise.text else 0.0
    nearest = documents.closest(claim.words - _NEGATIONS, 1)
    return {
        "lacking": len(lacking) / max(1, len(words)),
        "lacking_count": math.log1p(len(lacking)),
        "lacking_nearby": 1 - covered(words, premise.words),
        "rephrased": 1 - covered(word_pairs(claim), documents.pairs),
        "length": math.log1p(len(claim.words)),
        "absent_number": float(bool(absent & numbers)),
        "absent_name": float(bool(absent - numbers)),
        "astray_number": float(bool(astray & numbers)),
        "astray_name": float(bool(astray - numbers)),
        "replaced": replacement(claim, premise, astray) if topic > _HALF else 0.0,
        "topic": topic,
        "verbatim": float(covered(claim.words - astray - _NEGATIONS, nearest.words) >= _VERBATIM),
        "flipped": float(claim.words.isdisjoint(_NEGATIONS) != nearest.words.isdisjoint(_NEGATIONS)),
        "unentailed": 1 - judged.entails,
        "doubt": surprisal(judged),
        "leaning": entailment_share(judged),
        "contradicted": judged.contradicts,
    }


def _follows(figure: Figure, given: list[Figure]) -> bool:
    """An answer may round what it was given, but may not add digits to it."""
    return not unmatched([figure], [other for other in given if not other.rounds(figure)])


def _scaled(given: list[Figure]) -> list[Figure]:
    """What a faithful answer works out unasked: a monthly price by the year, or cents as whole units."""
    amounts = [(figure, figure.value) for figure in given if isinstance(figure.value, Decimal)]
    return [
        Figure(figure.kind, scaled, figure.unit) for figure, value in amounts for scaled in (value * 12, value / 100)
    ]
