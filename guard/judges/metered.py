"""A judge at work for one request."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from guard.core.errors import GuardError, ModelError, where_raised
from guard.core.meter import Meter
from guard.judges.protocol import Entailment, Judge, Pair, name_of

OUT_OF_TIME = "The judge ran out of time. Raise sampling.deadline_s."


class MeteredJudge:
    """Keeps to the request's deadline, asks about no pair twice, and fails only with a ModelError."""

    def __init__(self, judge: Judge, meter: Meter) -> None:
        self._judge, self._meter = judge, meter
        self._known: dict[Pair, Entailment] = {}
        self._loaded = False

    def __call__(self, pairs: Sequence[Pair]) -> list[Entailment]:
        if new := list(dict.fromkeys(pair for pair in pairs if pair not in self._known)):
            self.load()
            if self._meter.deadline.over:
                raise ModelError(OUT_OF_TIME)
            with self._failing_plainly():
                results = [Entailment(*map(float, result)) for result in self._judge(new, self._meter)]
            if len(results) != len(new) or not all(0 <= chance <= 1 for result in results for chance in result):
                raise ModelError(f"The judge {name_of(self._judge)!r} must give two probabilities for each pair.")
            self._known.update(zip(new, results, strict=True))
        return [self._known[pair] for pair in pairs]

    def likeness(self, first: str, second: str) -> float:
        """1 if the judge has no way to tell."""
        if not hasattr(self._judge, "likeness"):
            return 1.0
        self.load()
        with self._failing_plainly():
            return float(self._judge.likeness(first, second))

    def inner_states(self, text: str) -> list[float] | None:
        """The default judge's, which the vagueness score reads. None from any other, or if it fails."""
        if not hasattr(self._judge, "inner_states"):
            return None
        with suppress(ModelError), self._failing_plainly():
            self.load()
            found: list[float] | None = self._judge.inner_states(text)
            return found
        return None

    @property
    def reads_documents(self) -> bool:
        return bool(getattr(self._judge, "reads_documents", False))

    def for_documents(self) -> "MeteredJudge":
        """The judge of claims against documents, which may be this one. Finding out may load a model."""
        if not hasattr(self._judge, "for_documents"):
            return self
        with self._meter.paused(), self._failing_plainly():
            return MeteredJudge(self._judge.for_documents(), self._meter)

    def for_other_languages(self) -> "MeteredJudge":
        """The judge of texts that are not all English, which may be this one."""
        if not hasattr(self._judge, "for_other_languages"):
            return self
        with self._failing_plainly():
            return MeteredJudge(self._judge.for_other_languages(), self._meter)

    def embeddings(self, texts: Sequence[str], encoder: str | None = None) -> Any:
        """Unit vectors, as rows. None if the judge has none, or has them from another `encoder`."""
        if not hasattr(self._judge, "embeddings") or encoder not in {None, getattr(self._judge, "encoder", None)}:
            return None
        with self._failing_plainly():
            return self._judge.embeddings(texts, self._meter)

    def load(self) -> None:
        if not self._loaded and hasattr(self._judge, "load"):
            with self._meter.paused(), self._failing_plainly():
                self._judge.load()
        self._loaded = True

    @contextmanager
    def _failing_plainly(self) -> Iterator[None]:
        try:
            yield
        except GuardError:
            raise
        except Exception as error:
            raise ModelError(f"The judge {name_of(self._judge)!r} failed ({where_raised(error)}).") from error
