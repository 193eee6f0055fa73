"""Splitting entropy over groups of answers, and telling a real difference between them from chance."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr
from scipy.stats import binom

from guard.checks.samples.entropy import entropy

Labels: TypeAlias = Sequence[int]
"""The number of each answer's meaning."""

LEVEL = 0.02
"""The p-value of each test. It is low because one explanation makes several."""
NOTABLE = 0.15
"""Nats. One answer in thirty that differs gives this much entropy."""
SLIPS = 0.1
"""The share of stray answers that sampling may bring from a model that knows."""

_FEWEST = 8
_SHUFFLES = 2000
_TIE = 1e-9


@dataclass(frozen=True)
class Split:
    """H(meaning) = H(meaning | group) + I(meaning; group), with each group weighted by its count of answers."""

    entropy: float
    within: float
    mutual_information: float
    by_chance: float
    """The mean of the mutual information when the answers are dealt to the groups at random."""
    p_value: float
    answers: int

    @property
    def excess(self) -> float:
        return max(0.0, self.mutual_information - self.by_chance)

    @property
    def matters(self) -> bool | None:
        """Whether the group tells the meaning; None when these answers cannot say."""
        # Few answers overstate the information, so a low value can be believed.
        return _matters(self.mutual_information, self.p_value) if self.answers >= _FEWEST else None


def split(groups: Sequence[Labels]) -> Split:
    counts = _dealt(groups)
    shares = counts[0].sum(axis=1) / counts[0].sum()
    total, within = float(_entropies(counts[0].sum(axis=0))), _entropies(counts) @ shares
    information = np.maximum(0.0, total - within)
    by_chance, p_value = float(information[1:].mean()), _p_value(information)
    return Split(total, float(within[0]), float(information[0]), by_chance, p_value, int(counts[0].sum()))


@dataclass(frozen=True)
class Narrowing:
    """What some context does to the meanings. Fewer answers look more alike, so both sides are read at one count."""

    before: float
    after: float
    majorises: bool
    """For every m, the m commonest meanings hold at least as large a share after it. Then entropy cannot have risen."""
    p_value: float

    @property
    def fall(self) -> float:
        return max(0.0, self.before - self.after)

    @property
    def matters(self) -> bool | None:
        return _matters(self.fall, self.p_value)


def narrowing(before: Labels, after: Labels) -> Narrowing:
    size = min(len(before), len(after))
    without, given = _ranked(before, size), _ranked(after, size)
    entropies = _entropies(_dealt([before, after]))
    return Narrowing(
        before=float(entr(without).sum()),
        after=float(entr(given).sum()),
        majorises=bool(np.all(given.cumsum() >= without.cumsum() - _TIE)),
        p_value=_p_value(entropies[:, 0] - entropies[:, 1]),
    )


def entropy_of(labels: Sequence[object]) -> float:
    return entropy(list(Counter(labels).values()))


def mean_entropy(groups: Sequence[Sequence[object]]) -> float:
    return sum(len(group) * entropy_of(group) for group in groups) / sum(map(len, groups))


def overlap(first: Labels, second: Labels) -> float:
    """The share that the two distributions have in common."""
    ours, theirs = Counter(first), Counter(second)
    return sum(min(count / len(first), theirs[label] / len(second)) for label, count in ours.items())


def commonest(labels: Labels) -> int:
    return Counter(sorted(labels)).most_common(1)[0][0]


def strays(groups: Sequence[Labels]) -> tuple[int, int]:
    """How many answers differ from the commonest of their group, and of how many."""
    return sum(len(group) - group.count(commonest(group)) for group in groups), sum(map(len, groups))


def scatter(groups: Sequence[Labels]) -> bool | None:
    """Whether more answers stray than slips would explain; None when these cannot say."""
    count, total = strays(groups)
    if count <= SLIPS * total:
        return False
    return True if binom.sf(count - 1, total, SLIPS) <= LEVEL else None


def _matters(nats: float, p_value: float) -> bool | None:
    """True for an effect that is large and no accident, and False for one that is neither."""
    large, real = nats >= NOTABLE, p_value <= LEVEL
    return large if large == real else None


def _ranked(labels: Labels, size: int) -> NDArray[np.float64]:
    """The shares of the commonest meaning, the second and so on: their means over subsets of this many answers."""
    counts = _dealt([labels[:size], labels[size:]])[1:, 0]
    shares: NDArray[np.float64] = -np.sort(-counts).mean(axis=0)[:size] / size
    return np.pad(shares, (0, size - len(shares)))


def _dealt(groups: Sequence[Labels]) -> NDArray[np.int64]:
    """Counts by deal, group and meaning. The first deal is the real one, and the rest are shuffled."""
    _, labels = np.unique([label for group in groups for label in group], return_inverse=True)
    # A fixed seed and order give the same answers the same p-value.
    shuffled = np.random.default_rng(0).permuted(np.tile(np.sort(labels), (_SHUFFLES, 1)), axis=1)
    owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    shape = (_SHUFFLES + 1, len(groups), int(labels.max()) + 1)
    cells = np.ravel_multi_index((np.arange(shape[0])[:, None], owners, np.vstack([labels, shuffled])), shape)
    return np.bincount(cells.ravel(), minlength=int(np.prod(shape))).reshape(shape)


def _entropies(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    found: NDArray[np.float64] = entr(counts / counts.sum(axis=-1, keepdims=True)).sum(axis=-1)
    return found


def _p_value(values: NDArray[np.float64]) -> float:
    return float(np.mean(values >= values[0] - _TIE))
