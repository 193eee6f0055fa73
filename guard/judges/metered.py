"""A judge at work for one request."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from itertools import chain
from typing import Any

from guard.core.errors import GuardError, ModelError, where_raised
from guard.core.meter import SCORING_DEADLINE_S, Meter
from guard.judges.load import current_ticket
from guard.judges.protocol import Entailment, Judge, Pair, name_of

OUT_OF_TIME = "The judge ran out of time under its load. Send fewer requests, or raise sampling.deadline_s."
# Between answers, a pair that nobody read is no agreement, and as likely a dispute as not.
_UNREAD = Entailment(0.0, 0.5)


class OutOfTimeError(ModelError):
    def __init__(self, judged: Mapping[Pair, Entailment] | None = None) -> None:
        super().__init__(OUT_OF_TIME)
        self.judged = judged or {}


class MeteredJudge:
    """Keeps to the request's deadline, asks about no pair twice, and fails only with a ModelError."""

    def __init__(self, judge: Judge, meter: Meter) -> None:
        self._judge: Judge = judge.for_request(meter) if hasattr(judge, "for_request") else judge
        self._meter = meter
        self._known: dict[Pair, Entailment] = {}
        self._loaded = False
        self._others: dict[str, MeteredJudge] = {}

    def __call__(self, pairs: Sequence[Pair]) -> list[Entailment]:
        if new := list(dict.fromkeys(pair for pair in pairs if pair not in self._known)):
            self.load()
            results = self._judged(new)
            if len(results) != len(new) or not all(0 <= chance <= 1 for result in results for chance in result):
                raise ModelError(f"The judge {name_of(self._judge)!r} must give two probabilities for each pair.")
            self._known.update(zip(new, results, strict=True))
        return [self._known[pair] for pair in pairs]

    def known(self, pair: Pair) -> Entailment | None:
        return self._known.get(pair)

    def without_waiting(self) -> "MeteredJudge":
        """For when the time is up: it gives what it has judged, and asks nothing more."""
        return MeteredJudge(_Spent(self), Meter(SCORING_DEADLINE_S))

    def _judged(self, pairs: Sequence[Pair]) -> list[Entailment]:
        if self._meter.deadline.over:
            raise OutOfTimeError
        ticket = None if getattr(self._judge, "runs_in_parallel", False) else current_ticket.get()
        try:
            with ticket.judging(sum(map(len, chain(*pairs)))) if ticket else nullcontext(), self._failing_plainly():
                return [Entailment(*map(float, result)) for result in self._judge(pairs, self._meter)]
        except ModelError as error:
            self._known.update(getattr(error, "judged", {}))
            if self._meter.deadline.over:
                raise OutOfTimeError from error
            raise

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
        return self._other("for_documents")

    def for_other_languages(self) -> "MeteredJudge":
        """The judge of texts that are not all English, which may be this one."""
        return self._other("for_other_languages")

    def _other(self, job: str) -> "MeteredJudge":
        if hasattr(self._judge, job) and job not in self._others:
            with self._meter.paused(), self._failing_plainly():
                self._others[job] = MeteredJudge(getattr(self._judge, job)(), self._meter)
        return self._others.get(job, self)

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
        except GuardError as error:
            if str(error) == OUT_OF_TIME and not isinstance(error, OutOfTimeError) and isinstance(error, ModelError):
                raise OutOfTimeError from error  # As a pool or an LLM judge says it.
            raise
        except Exception as error:
            raise ModelError(f"The judge {name_of(self._judge)!r} failed ({where_raised(error)}).") from error


class _Spent:
    def __init__(self, judge: MeteredJudge) -> None:
        self._judge = judge

    def __call__(self, pairs: Sequence[Pair], meter: Meter) -> list[Entailment]:
        return [self._judge.known(pair) or _UNREAD for pair in pairs]

    def likeness(self, first: str, second: str) -> float:
        with suppress(ModelError):
            return self._judge.likeness(first, second)
        return 1.0
