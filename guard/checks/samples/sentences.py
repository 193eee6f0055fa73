"""Comparing a long answer with its samples: each fact is looked for in the whole of each sample."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from guard.checks.samples.comparison import DECLINED, Group, Match, largest_first, sidestepped
from guard.checks.samples.facts import FactMatch, SampleText, Wanted
from guard.core.answer import Answer
from guard.core.claim import Claim
from guard.judges.cascade import Cascade
from guard.judges.protocol import Entailment, entailment_share, surprisal
from guard.language.claims import is_all_code, yes_or_no
from guard.language.figures import Figure
from guard.language.kind import declines, partly_declines
from guard.language.passages import covered, word_pairs
from guard.language.prompt import Prompt
from guard.language.statement import Statement
from guard.language.words import normalise

# The passages that the judge reads for a sentence, by what the wording leaves open. Chosen on the fitting half of the
# biographies, where reading five for every sentence marks no more false ones.
_WHEN_CONFIRMED, _WHEN_OPEN, _IN_AN_ESSAY, _AT_MOST = 1, 2, 3, 5
_REPLY, _PARAGRAPH = 3, 10
_PREMISE_SENTENCES = 2
# A passage that shares less than this of the words speaks of something else, and is not worth judging.
_RELATED = 0.2
_MOST_RIVALS = 8
_UNJUDGED = Entailment(0, 0)


@dataclass(frozen=True)
class Reading:
    """What one sample says to one sentence."""

    facts: tuple[FactMatch, ...]
    judged: Entailment = _UNJUDGED
    phrased: float = 0.0
    """The share of the sentence's pairs of words that the sample has."""
    entails: bool = False
    """The judge read this very sample, and found the whole sentence in it."""
    disputes: bool = False

    @property
    def confirms(self) -> bool:
        return not self.disputes and (self.entails or all(fact.found for fact in self.facts))


class SentenceComparison:
    wordy = True

    def __init__(
        self,
        prompt: Prompt,
        served: Answer,
        claims: Sequence[Claim],
        samples: Sequence[Answer],
        cascade: Cascade,
        disputes_only: bool = False,
    ) -> None:
        """With `disputes_only`, the judge reads just the passages whose wording looks like a dispute."""
        self._disputes_only = disputes_only
        self.claims = claims
        self._served = served
        self._cascade = cascade
        # One that answers in code alone says nothing of facts, as one that turns to a tool does not.
        spoken = (own for own in samples if not own.tool_calls and (disputes_only or not is_all_code(own.text)))
        self._samples = sorted(spoken, key=lambda own: own.text)
        self.gaps = sidestepped(len(samples) - len(self._samples), len(samples))
        asked, whole = Statement(prompt.question), Statement(served.text)
        self.asked = asked
        agreed = disputes_only and partly_declines(served.text)
        declining = {own.text for own in self._samples if not agreed and declines(own, prompt)}
        self.texts = [SampleText("" if own.text in declining else own.text, asked) for own in self._samples]
        self.wanted = [[Wanted.of(fact, asked, whole) for fact in claim.facts] for claim in claims]
        self.readings = self._read()
        by_sample = zip(*self.readings, strict=True) if claims else [()] * len(self.texts)
        self.matches = [
            DECLINED if sample.text in declining else _match(sample, readings)
            for sample, readings in zip(self._samples, by_sample, strict=True)
        ]

    def groups(self) -> list[Group]:
        """Samples that bear the answer out join it. The others are not judged against each other."""
        others: dict[object, list[Answer]] = defaultdict(list)
        for sample, match in zip(self._samples, self.matches, strict=True):
            others["" if match.agreement else match.key].append(sample)
        own, declined = Group(self._served.text, (self._served, *others.pop("", ()))), others.pop(None, [])
        return largest_first([own, *(Group(answers[0].text, tuple(answers)) for answers in others.values())], declined)

    def features(self) -> list[dict[str, float]]:
        """Each claim's readings as means over the samples, for the fitted model."""
        return list(map(self._features, self.wanted, self.readings))

    def _features(self, wanted: Sequence[Wanted], readings: Sequence[Reading]) -> dict[str, float]:
        by_fact = list(zip(*(reading.facts for reading in readings), strict=True))
        words = sorted({word for fact in wanted for word in fact.words})
        shares = [fmean(text.has(word) for text in self.texts) for word in words] or [1.0]
        names = [fmean(own) for fact in by_fact for own in zip(*(match.names for match in fact), strict=True)]
        return {
            "nearby": fmean(match.nearby for fact in by_fact for match in fact),
            "anywhere": fmean(shares),
            "weakest": min(fmean(match.anywhere for match in fact) for fact in by_fact),
            "named": fmean(names or shares),
            "rarest_name": math.sqrt(min(names or [fmean(shares)])),
            "names": math.log1p(len(names)),
            "phrased": fmean(reading.phrased for reading in readings),
            "rarest": math.sqrt(min(shares)),
            "seen": fmean(share > 0 for share in shares),
            "rivalled": max(fmean(bool(match.rivals) for match in fact) for fact in by_fact),
            "replaced": max(fmean(match.replaced for match in fact) for fact in by_fact),
            "refigured": max(fmean(match.refigured for match in fact) for fact in by_fact),
            "one_rival": max(map(_commonest_rival, by_fact)),
            "one_figure": max(_commonest_rival(fact, Figure) for fact in by_fact),
            "unnamed": math.log1p(sum(1 - share for share in names)),
            "never_named": math.log1p(sum(share == 0 for share in names)),
            "facts": math.log(len(wanted)),
            "length": math.log1p(len(words)),
            "confirmed": fmean(reading.confirms for reading in readings),
            "entailed": fmean(reading.judged.entails for reading in readings),
            "best_entailed": max(reading.judged.entails for reading in readings),
            "contradicted": fmean(reading.judged.contradicts for reading in readings),
            "leaning": fmean(entailment_share(reading.judged) for reading in readings),
            "doubt": fmean(surprisal(reading.judged) for reading in readings),
            "disputed": fmean(reading.disputes for reading in readings),
        }

    def _read(self) -> list[list[Reading]]:
        """For each claim, each sample's reading."""
        statements = [_as_sentence(claim) for claim in self.claims]
        found = [[tuple(map(text.match, wanted)) for text in self.texts] for wanted in self.wanted]
        closest = [[text.closest(own.words, _PREMISE_SENTENCES) for text in self.texts] for own in statements]
        stand_ins = list(map(self._stand_ins, self.claims, statements, closest, found))
        pairs = [(p, s) for s, own in zip(statements, stand_ins, strict=True) for p in dict.fromkeys(own.values())]
        judged = dict(zip(pairs, self._cascade.entailments(pairs), strict=True))
        return [
            [
                _reading(claim, facts, text, near, judged.get((chosen.get(near, near), claim)), chosen.get(near))
                for facts, text, near in zip(matches, self.texts, nearest, strict=True)
            ]
            for claim, matches, nearest, chosen in zip(statements, found, closest, stand_ins, strict=True)
        ]

    def _stand_ins(
        self, claim: Claim, sentence: Statement, closest: list[Statement], found: Sequence[Sequence[FactMatch]]
    ) -> dict[Statement, Statement]:
        """For each passage that is worth it, the one that the judge reads for it: itself, or the next in likeness."""
        at_odds = [any(fact.replaced or fact.flipped for fact in facts) for facts in found]
        # With no name or figure to confirm, or where many answers are right, only a dispute of most samples matters.
        is_brief = len(self.claims) <= _PARAGRAPH
        if self._disputes_only or not (is_brief or claim.specific or yes_or_no(claim.text)):
            closest = [near for near, odd in zip(closest, at_odds, strict=True) if odd and fmean(at_odds) >= 0.5]
        related = {near for near in closest if near.text and covered(sentence.words, near.words) >= _RELATED}
        ranked = sorted(related, key=lambda near: (-covered(sentence.words, near.words), near.text))
        settled = {near: near for near in ranked if self._cascade.settle(near, sentence)}
        ranked = [near for near in ranked if near not in settled]
        size = max(1, len(ranked) / self._worth_reading(at_odds, found))
        return settled | {near: ranked[math.ceil(rank // size * size - 1e-9)] for rank, near in enumerate(ranked)}

    def _worth_reading(self, at_odds: Sequence[bool], found: Sequence[Sequence[FactMatch]]) -> int:
        if len(self.claims) > _PARAGRAPH:
            return _IN_AN_ESSAY
        if len(self.claims) <= _REPLY or 2 * sum(at_odds) >= len(at_odds):
            return _AT_MOST
        return _WHEN_CONFIRMED if any(all(fact.found for fact in facts) for facts in found) else _WHEN_OPEN


def _commonest_rival(matches: Sequence[FactMatch], kind: type = object) -> float:
    """The share of the samples that have one and the same name or figure, however rounded, in the fact's stead."""
    rivals = [[own for own in match.rivals if isinstance(own, kind)] for match in matches]
    counts = Counter(own for found in rivals for own in found)
    likely = sorted(counts, key=lambda own: (-counts[own], str(own)))[:_MOST_RIVALS]
    return max((fmean(any(_same(one, own) for own in found) for found in rivals) for one in likely), default=0.0)


def _same(first: Figure | str, second: Figure | str) -> bool:
    if isinstance(first, str) or isinstance(second, str):
        return first == second
    return first.matches(second) or first.spans(second) or second.spans(first)


def _as_sentence(claim: Claim) -> Statement:
    """The judge cannot read a row without its columns."""
    in_cells = len(claim.facts) > 1 and claim.facts[0].is_cell
    return Statement("; ".join(map(str, claim.facts)) if in_cells else claim.text)


def _reading(
    claim: Statement,
    facts: tuple[FactMatch, ...],
    text: SampleText,
    near: Statement,
    judged: Entailment | None,
    read: Statement | None,
) -> Reading:
    judged = judged or _UNJUDGED
    ours = yes_or_no(claim.text)
    if ours and text.verdict and ours != text.verdict:
        return Reading(facts, Entailment(0, 1), disputes=True)
    if ours and text.verdict and not claim.words - {ours}:
        return Reading(facts, Entailment(1, 0), 1.0, entails=True)
    # The judge overlooks one odd name or figure in a long sentence.
    entails = judged.entails > 0.5 and read == near and all(all(fact.names) for fact in facts)
    rival = judged.contradicts > 0.3 and any(fact.replaced for fact in facts)
    denied = judged.contradicts > 0.8 and read == near and any(fact.flipped for fact in facts)
    disputes = not entails and (rival or denied)
    return Reading(facts, judged, covered(word_pairs(claim), text.pairs), entails, disputes)


def _match(sample: Answer, readings: Sequence[Reading]) -> Match:
    if not readings:  # The answer is code alone.
        return Match.of(normalise(sample.text), 0.0)._replace(consistency=1.0)
    consistency = 1 - fmean(reading.disputes for reading in readings)
    agrees = consistency == 1 and fmean(reading.confirms for reading in readings) >= 0.5
    overlap = fmean(fmean(fact.anywhere for fact in own.facts) * (not own.disputes) for own in readings)
    entailment = fmean(reading.judged.entails for reading in readings)
    return Match(normalise(sample.text), agrees, entailment, consistency, overlap, overlap)
