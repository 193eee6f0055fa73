"""The fitted weights that turn what the samples say into confidence. `make fit` writes their values."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict, NonNegativeFloat

from guard.core.linear import Linear
from guard.core.odds import logit, sigmoid


class _Weights(BaseModel):
    """Each signal can push only one way, so more agreement never lowers confidence."""

    model_config = ConfigDict(frozen=True)

    half_trust: NonNegativeFloat
    offset: float
    raising: dict[str, NonNegativeFloat]
    lowering: dict[str, NonNegativeFloat] = {}

    def trust(self, samples: int) -> float:
        """n / (n + half_trust): few samples move confidence less than many."""
        return samples / (samples + self.half_trust) if samples else 0.0

    def _shift(self, signals: Mapping[str, float], samples: int) -> float:
        weighted = sum(weight * signals[name] for name, weight in self.raising.items())
        weighted -= sum(weight * signals[name] for name, weight in self.lowering.items())
        return self.trust(samples) * (self.offset + weighted)


class Blend(_Weights):
    """logit(confidence) = prior + trust(n) * (offset + Σ ±weight * signal)."""

    prior: float
    verbal: NonNegativeFloat
    """What the `hedges` step takes off the log-odds for each unit of `hedging`."""

    def confidence(self, signals: Mapping[str, float], samples: int) -> float:
        return sigmoid(self.prior + self._shift(signals, samples))

    def unanimous(self, samples: int) -> float:
        """The confidence of a typical answer when this many samples all agree."""
        signals = dict.fromkeys(self.raising, 1.0) | dict.fromkeys(self.lowering, 0.0)
        return sigmoid(self.prior + self._shift(signals, samples))


class PanelBlend(_Weights):
    """logit(confidence) = prior + own * logit(confidence from its own samples) + trust(m) * (offset + Σ …)."""

    prior: float
    own: NonNegativeFloat

    def confidence(self, alone: float, signals: Mapping[str, float], answers: int) -> float:
        return sigmoid(self.prior + self.own * logit(alone) + self._shift(signals, answers))


class Blends(BaseModel):
    model_config = ConfigDict(frozen=True)

    short: Blend
    sentence: Blend
    """For a result that is a whole sentence, whose samples differ in detail even when it is right."""
    panel: PanelBlend

    def for_answer(self, wordy: bool) -> Blend:
        return self.sentence if wordy else self.short


@cache
def shipped_blends() -> Blends:
    return Blends.model_validate_json((files(__package__) / "weights.json").read_bytes())


@cache
def sentence_model() -> Linear:
    """That one sentence of a long answer is true."""
    return Linear.model_validate_json((files(__package__) / "claims.json").read_bytes())
