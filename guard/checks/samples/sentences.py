"""Comparing a long answer with its samples, one sentence at a time."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from guard.checks.samples.comparison import DECLINED, Group, Match, largest_first, sidestepped
from guard.core.answer import Answer
from guard.core.claim import Claim
from guard.judges.cascade import Cascade
from guard.judges.protocol import Entailment, entailment_share, surprisal
from guard.language.claims import parts, yes_or_no
from guard.language.figures import unmatched
from guard.language.kind import declines
from guard.language.passages import Passages, covered, replacement, word_pairs
from guard.language.prompt import Prompt
from guard.language.statement import Statement
from guard.language.words import content_words, normalise, specifics

PAIRS_A_SENTENCE = 5
# A sample sentence that shares less than this of the words speaks of something else, and is not worth judging.
_RELATED = 0.2
# The small judge calls many unrelated sentences contradictory, so its word counts only where most words are shared.
_SAME_TOPIC = 0.6
_FEW_CLAIMS = 3


@dataclass(frozen=True)
class Reading:
    """What one sample says to one sentence."""

    nearby: float
    """The share of the sentence's new words that the sample's closest sentence holds."""
    anywhere: float
    named: float
    """The same, for the whole sample; and for the sentence's names and numbers alone."""
    phrased: float
    judged: Entailment
    disputes: bool

    @property
    def confirms(self) -> bool:
        return not self.disputes and (self.judged.entails > 0.5 or (self.anywhere >= _SAME_TOPIC and self.named == 1))


_SILENT = Reading(0, 0, 0, 0, Entailment(0, 0), False)
_CONFIRMS = Reading(1, 1, 1, 1, Entailment(1, 0), False)
_DISPUTES = Reading(0, 0, 0, 0, Entailment(0, 1), True)


class SentenceComparison:
    wordy = True

    def __init__(
        self, prompt: Prompt, served: Answer, claims: Sequence[Claim], samples: Sequence[Answer], cascade: Cascade
    ) -> None:
        self.claims = claims
        self._served = served
        self._cascade = cascade
        self._question, self._whole = Statement(prompt.question), Statement(served.text)
        self._samples = sorted((sample for sample in samples if not sample.tool_calls), key=lambda s: s.text)
        self.gaps = sidestepped(len(samples) - len(self._samples), len(samples))
        self._texts = [None if declines(sample, prompt) else _passages(sample.text) for sample in self._samples]
        self.readings = self._read()
        by_sample = zip(self._samples, self._texts, zip(*self.readings, strict=True), strict=False)
        self.matches = [_match(sample, readings) if text else DECLINED for sample, text, readings in by_sample]

    def _read(self) -> list[list[Reading]]:
        """For each claim, each sample's reading."""
        statements = [Statement(claim.text) for claim in self.claims]
        closest = [[_closest(statement, text) for text in self._texts] for statement in statements]
        stand_ins = [self._stand_ins(*pair) for pair in zip(statements, closest, strict=True)]
        pairs = [
            (p, s) for s, chosen in zip(statements, stand_ins, strict=True) for p in dict.fromkeys(chosen.values())
        ]
        judged = dict(zip(pairs, self._cascade.entailments(pairs), strict=True))
        return [
            [
                self._reading(statement, text, near, judged.get((chosen.get(near, near), statement)), chosen.get(near))
                for text, near in zip(self._texts, nearest, strict=True)
            ]
            for statement, nearest, chosen in zip(statements, closest, stand_ins, strict=True)
        ]

    def features(self) -> list[dict[str, float]]:
        """Each claim's readings as means over the samples, for the fitted model."""
        return list(map(self._features, self.claims, self.readings))

    def _features(self, claim: Claim, readings: list[Reading]) -> dict[str, float]:
        words = self._new(content_words(claim.text))
        shares = [fmean(bool(text and word in text.words) for text in self._texts) for word in sorted(words)] or [1.0]
        return {
            "nearby": fmean(reading.nearby for reading in readings),
            "anywhere": fmean(reading.anywhere for reading in readings),
            "named": fmean(reading.named for reading in readings),
            "phrased": fmean(reading.phrased for reading in readings),
            "rarest": math.sqrt(min(shares)),
            "seen": fmean(share > 0 for share in shares),
            "entailed": fmean(reading.judged.entails for reading in readings),
            "best_entailed": max(reading.judged.entails for reading in readings),
            "contradicted": fmean(reading.judged.contradicts for reading in readings),
            "leaning": fmean(entailment_share(reading.judged) for reading in readings),
            "doubt": fmean(surprisal(reading.judged) for reading in readings),
            "disputed": fmean(reading.disputes for reading in readings),
        }

    def groups(self) -> list[Group]:
        """Samples that bear the answer out join it. The others are not judged against each other."""
        others: dict[object, list[Answer]] = defaultdict(list)
        for sample, match in zip(self._samples, self.matches, strict=True):
            others["" if match.agreement else match.key].append(sample)
        own, declined = Group(self._served.text, (self._served, *others.pop("", ()))), others.pop(None, [])
        return largest_first([own, *(Group(answers[0].text, tuple(answers)) for answers in others.values())], declined)

    def _gives_another_figure(self, claim: Statement, sample: Passages) -> bool:
        """In place of the claim's year, code or amount, the sample has another. In a brief reply that is a rival."""
        theirs = [figure for statement in sample.statements for figure in statement.figures]
        lacking = unmatched(unmatched(claim.figures, self._question.figures), theirs)
        known = self._question.figures + self._whole.figures
        rivals = {(figure.kind, figure.unit) for figure in unmatched(theirs, known)}
        return any((f.kind, f.unit) in rivals and (f.unit or len(str(f.value)) > 2) for f in lacking)

    def _new(self, words: frozenset[str]) -> frozenset[str]:
        return words - self._question.words or words

    def _stand_ins(self, claim: Statement, closest: list[Statement]) -> dict[Statement, Statement]:
        """For each related sample sentence, the one that the judge reads for it: itself, or the next in likeness."""
        related = {near for near in closest if near.text and covered(claim.words, near.words) >= _RELATED}
        ranked = sorted(related, key=lambda near: (-covered(claim.words, near.words), near.text))
        settled = {near: near for near in ranked if self._cascade.settle(near, claim)}
        ranked = [near for near in ranked if near not in settled]
        size = len(ranked) / PAIRS_A_SENTENCE
        return settled | {near: ranked[math.ceil(rank // size * size - 1e-9)] for rank, near in enumerate(ranked)}

    def _reading(
        self,
        claim: Statement,
        text: Passages | None,
        near: Statement,
        judged: Entailment | None,
        read: Statement | None,
    ) -> Reading:
        if text is None:
            return _SILENT
        ours, theirs = yes_or_no(claim.text), next(filter(None, (yes_or_no(s.text) for s in text.statements[:3])), None)
        if ours and theirs:
            return _CONFIRMS if ours == theirs else _DISPUTES
        if len(self.claims) <= _FEW_CLAIMS and self._gives_another_figure(claim, text):
            return _DISPUTES
        words, judged = self._new(claim.words), judged or _SILENT.judged
        if judged.entails > 0.5 and read == near:
            return Reading(1, 1, 1, covered(word_pairs(claim), text.pairs), judged, False)
        named = self._new(specifics(claim.text))
        replaced = replacement(claim, near, named - text.words) > 0
        topic = covered(claim.words - named if replaced else claim.words, near.words)
        return Reading(
            nearby=covered(words, near.words),
            anywhere=covered(words, text.words),
            named=covered(named or words, text.words),
            phrased=covered(word_pairs(claim), text.pairs),
            judged=judged,
            disputes=topic >= _SAME_TOPIC and (judged.contradicts > 0.8 or (replaced and judged.contradicts > 0.3)),
        )


def _passages(answer: str) -> Passages:
    return Passages(part.text for part in parts(answer) if part.text)


def _closest(claim: Statement, text: Passages | None) -> Statement:
    return text.closest(claim.words, most=1) if text else Statement("")


def _match(sample: Answer, readings: Sequence[Reading]) -> Match:
    consistency = 1 - fmean(reading.disputes for reading in readings)
    agrees = consistency == 1 and fmean(reading.confirms for reading in readings) >= 0.5
    overlap = fmean(reading.anywhere * (not reading.disputes) for reading in readings)
    entailment = fmean(reading.judged.entails for reading in readings)
    return Match(normalise(sample.text), agrees, entailment, consistency, overlap, overlap)
