"""One copy of a pool's judges. Each query has a thread, so the judge's queue batches the pairs of all callers."""

import asyncio
import hashlib
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import chain
from typing import Any

from guard.core.errors import GuardError, ModelError, where_raised
from guard.core.meter import Meter
from guard.core.threads import in_thread
from guard.judges.load import Load
from guard.judges.metered import OUT_OF_TIME
from guard.judges.pool.messages import Query, Result, Status, Traits
from guard.judges.protocol import Pair, name_of
from guard.judges.registry import PolicyJudge
from guard.policy.schema import JudgeSettings

# After this long the caller is told that the model is loading, which stops its clock.
_WAIT_FOR_LOAD_S = 0.1


def status_of(settings: JudgeSettings, backlog: float = 0.0) -> Status:
    models = hashlib.sha256(settings.model_dump_json().encode()).hexdigest()[:16]
    judge = PolicyJudge(settings)
    revisions = judge.revisions(loaded_only=True)
    return Status(name=judge.name, encoder=judge.encoder, models=models, backlog=backlog, revisions=revisions)


class Replica:
    def __init__(self, settings: JudgeSettings, english: bool = True, other_languages: bool = False) -> None:
        """It loads the judges for those languages now, and the rest when they are first asked for."""
        self._settings, self._judge, self._work = settings, PolicyJudge(settings), Load()
        self._loads: dict[tuple[bool, bool, bool], asyncio.Task[Any]] = {}
        for multilingual in [False] * english + [True] * other_languages:
            self._load(multilingual, documents=False, encoder=False)
            self._load(multilingual, documents=True, encoder=False)
        if other_languages:
            self._load(multilingual=False, documents=False, encoder=True)

    async def answer(self, query: Query) -> Result:
        meter = Meter(query.seconds)
        meter.start()
        try:
            if (judge := await self._loaded(query)) is None:
                return Result(status=self._status(), loading=True)
            if query.operation == "load":
                traits = Traits(name=name_of(judge), reads_documents=getattr(judge, "reads_documents", False))
                return Result(status=self._status(), traits=traits)
            is_queued = query.operation == "entailment" and not self._judge.runs_in_parallel
            with self._work.judging(sum(map(len, chain(*query.items)))) if is_queued else nullcontext():
                rows = await in_thread(_rows, judge, query, meter)
            return Result(status=self._status(), rows=rows)
        except GuardError as error:
            return Result(status=self._status(), error=str(error))
        except Exception as error:
            # Ray would log its message, which may quote a prompt.
            return Result(status=self._status(), error=f"The judge failed ({where_raised(error)}).")
        finally:
            meter.cancel()  # A query that was given up leaves the judge's queue.

    async def _loaded(self, query: Query) -> Any:
        """None while it loads."""
        key = (False, False, True) if query.operation == "embeddings" else (query.multilingual, query.documents, False)
        if key not in self._loads:
            self._loads[key] = asyncio.create_task(in_thread(self._load, *key))
        load = self._loads[key]
        if not load.done():
            await asyncio.wait([load], timeout=_WAIT_FOR_LOAD_S)
        if not load.done():
            return None
        if load.exception():
            self._loads.pop(key, None)
        return load.result()

    def _load(self, multilingual: bool, documents: bool, encoder: bool) -> Any:
        if encoder:
            self._judge.embeddings([], Meter(1))
            return self._judge
        of_samples = self._judge.for_other_languages() if multilingual else self._judge
        judge = of_samples.for_documents() if documents else of_samples
        judge.load()
        return judge

    def _status(self) -> Status:
        return status_of(self._settings, self._work.backlog())


def _rows(judge: Any, query: Query, meter: Meter) -> list[list[float] | None]:
    if query.operation == "entailment":
        return [list(result) for result in judge([Pair(*item) for item in query.items], meter)]
    if query.operation == "embeddings":
        return list(judge.embeddings([text for [text] in query.items], meter).tolist())
    return [_row(judge, query, item, meter) for item in query.items]


def _row(judge: Any, query: Query, texts: Sequence[str], meter: Meter) -> list[float] | None:
    if meter.deadline.over:
        raise ModelError(OUT_OF_TIME)
    if query.operation == "likeness":
        return [judge.likeness(*texts) if hasattr(judge, "likeness") else 1.0]
    states: list[float] | None = judge.inner_states(*texts) if hasattr(judge, "inner_states") else None
    return states
