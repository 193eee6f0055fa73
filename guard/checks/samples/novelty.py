"""Whether a sentence that no sample has stands out, given how much each answer has that the others lack."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from guard.checks.samples.sentences import SentenceComparison
from guard.core.claim import Claim, Standing
from guard.language.passages import Passages, covered
from guard.language.words import content_words, specifics

_LEAST_NOVELTY, _PLAINLY_NOVEL, _WHOLLY_NOVEL = 0.4, 0.55, 0.7
_BRIEF = 10
# A sentence with fewer new words than this counts as that much less novel.
_TELLING_WORDS = 4
# A sound answer is just one more sample, so it stands out by chance about this often. Few are novel enough to count.
_MOST_RANK, _MOST_BRIEF_RANK = 0.201, 0.34
# A sample's sentence that has this much of the words says the same with a detail less.
_RESTATED = 0.4


def standing_out(comparison: SentenceComparison, standings: Sequence[Standing]) -> set[Claim]:
    """The unconfirmed sentences that are more novel than nearly any sample's, in an answer that is otherwise not."""
    claims, samples = comparison.claims, comparison.texts
    # The longer an answer, the more true details of its own it has, and the more it takes for one to be odd.
    is_brief = len(claims) <= _BRIEF
    if len(samples) < 2 or len(claims) < 2 or not (is_brief or standings.count("confirmed") >= len(claims) / 2):
        return set()
    ours = [" ".join(fact.text for fact in claim.facts) for claim in claims]
    texts = [ours, *(sample.sentences for sample in samples)]
    counts = Counter(word for own in texts for word in frozenset[str]().union(*map(content_words, own)))
    # Whatever heads a sentence, or comes from the question, is no news.
    counts.update(word for own in (comparison.asked.words, *(sample.subjects for sample in samples)) for word in own)
    novel = [novelty(sentence, counts) for sentence in ours]
    theirs = [max(novelty(sentence, counts) for sentence in own) for own in texts[1:] if own]
    if not theirs or sum(own >= _LEAST_NOVELTY for own in novel) > max(1, len(claims) / 3):
        return set()  # The answer goes into more detail than the samples do.
    return {
        claim
        for claim, sentence, standing, own in zip(claims, ours, standings, novel, strict=True)
        if standing == "unconfirmed" and own >= _LEAST_NOVELTY and not claim.facts[0].is_cell
        if fmean(other >= min(own, _WHOLLY_NOVEL) for other in theirs)
        <= (_MOST_RANK if not is_brief or own < _PLAINLY_NOVEL else _MOST_BRIEF_RANK)
        if not any(_restates(sample, content_words(sentence)) for sample in samples)
    }


def _restates(sample: Passages, words: frozenset[str]) -> bool:
    return covered(words, sample.closest(words, most=1).words) >= _RESTATED


def novelty(sentence: str, counts: Counter[str]) -> float:
    """The share of its words that no other answer has, if a name or figure is among them. Those count twice."""
    words, named = content_words(sentence), specifics(sentence)
    new = {word for word in words if counts[word] == 1}
    weight = len(new) + len(new & named)
    return weight / (len(words) + len(named)) * min(1.0, weight / _TELLING_WORDS) if new & named else 0.0
