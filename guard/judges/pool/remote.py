"""The judges of a pool that `guard serve-judge` runs, as an app sees them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

from guard.core.errors import ModelError
from guard.core.meter import Meter
from guard.judges.pool.connection import Connection, connection
from guard.judges.pool.messages import Operation, Query, encoded
from guard.judges.protocol import Entailment, Pair


@dataclass(frozen=True)
class _InPool:
    url: str
    key_env: str | None = None
    multilingual: bool = False
    meter: Meter | None = field(default=None, compare=False)

    _documents: ClassVar[bool] = False

    def __call__(self, pairs: Sequence[Pair], meter: Meter) -> list[Entailment]:
        return [Entailment(*row) for row in self._rows("entailment", pairs, meter, width=2)]

    def for_request(self, meter: Meter) -> Self:
        """One whose `likeness` and `inner_states`, which are given no meter, keep to this one's deadline."""
        return replace(self, meter=meter)

    def load(self) -> None:
        self._connection.traits(self.multilingual, self._documents)

    def backlog(self) -> float:
        """The seconds of judging that wait in the pool, going by its latest reply."""
        return self._connection.backlog()

    def likeness(self, first: str, second: str) -> float:
        key = hashlib.blake2b(encoded([self.multilingual, self._documents, first, second]), digest_size=16).digest()
        if (likeness := self._connection.known_likeness(key)) is None:
            [[likeness]] = self._rows("likeness", [(first, second)], self.meter, width=1)
            self._connection.keep_likeness(key, likeness)
        return likeness

    def inner_states(self, text: str) -> list[float] | None:
        return self._connection.rows(self._query("inner_states"), [(text,)], self.meter)[0]

    @property
    def _connection(self) -> Connection:
        return connection(self.url, self.key_env)

    def _query(self, operation: Operation) -> Query:
        return Query(operation=operation, multilingual=self.multilingual, documents=self._documents)

    def _rows(
        self, operation: Operation, items: Sequence[Sequence[str]], meter: Meter | None, width: int | None = None
    ) -> list[list[float]]:
        rows = [row or [] for row in self._connection.rows(self._query(operation), items, meter)]
        if not all(row and len(row) == (width or len(rows[0])) for row in rows):
            raise ModelError(f"The judge pool at {self.url} gave malformed results. Use one version on both sides.")
        return rows


@dataclass(frozen=True)
class RemoteDocumentsJudge(_InPool):
    name: str = ""
    reads_documents: bool = False

    _documents: ClassVar[bool] = True
    runs_in_parallel: ClassVar[bool] = True


@dataclass(frozen=True)
class RemoteJudge(_InPool):
    """It offers what `PolicyJudge` does, with the pool's models. It fails only with a ModelError."""

    runs_in_parallel: ClassVar[bool] = True
    """The pool reports its own backlog, which counts every caller's pairs."""

    @property
    def name(self) -> str:
        """That of the pool's judge of samples. While the pool has not answered, its address, which fits no profile."""
        status = self._connection.status()
        return status.name if status else self.url

    @property
    def encoder(self) -> str | None:
        status = self._connection.status()
        return status.encoder if status else None

    def revisions(self, loaded_only: bool = False) -> dict[str, str]:
        """Going by the pool's latest reply, which names only what it has loaded."""
        status = self._connection.status()
        return status.revisions if status else {}

    def embeddings(self, texts: Sequence[str], meter: Meter) -> Any:
        import numpy as np

        return np.array(self._rows("embeddings", [(text,) for text in texts], meter), dtype=np.float32)

    def for_documents(self) -> RemoteDocumentsJudge:
        traits = self._connection.traits(self.multilingual, documents=True)
        return RemoteDocumentsJudge(
            self.url, self.key_env, self.multilingual, self.meter, traits.name, traits.reads_documents
        )

    def for_other_languages(self) -> "RemoteJudge":
        return replace(self, multilingual=True)
