"""An app's connection to a pool: retries, the deadline, and what the latest reply said."""

import json
import os
import ssl
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import cache

import httpx
from cachetools import LRUCache

from guard.core.errors import ModelError
from guard.core.meter import SCORING_DEADLINE_S, Meter
from guard.core.native import in_forked_child
from guard.judges.metered import OUT_OF_TIME
from guard.judges.pool.messages import MAX_ITEMS, MAX_MESSAGE_BYTES, PATH, Query, Result, Status, Traits, encoded

_PATIENCE_S = 10.0
"""For a query that comes with no deadline."""
_STATUS_PATIENCE_S = 2.0
_ASK_STATUS_AGAIN_S = 5.0
_LONGEST_LOAD_S = 900.0
"""Enough to download a model."""
_PAUSES_S = (0.05, 0.1, 0.25, 0.5, 1.0)
# A pool whose replica died still answers, and is waited for. One that does not answer at all is given up sooner.
_UNREACHABLE_TRIES = 5
_CACHED_LIKENESSES = 20_000


class Connection:
    def __init__(self, url: str, key_env: str | None) -> None:
        self.url, self._key_env = url.rstrip("/"), key_env
        # Texts go to the named address alone: through no proxy of the environment, and after no redirect.
        self._client = httpx.Client(
            verify=ssl.create_default_context(), trust_env=False, limits=httpx.Limits(max_keepalive_connections=16)
        )
        self._latest: tuple[Status, float] | None = None
        self._ask_status_at = 0.0
        self._traits: dict[tuple[bool, bool], Traits] = {}
        self._likenesses: LRUCache[bytes, float] = LRUCache(_CACHED_LIKENESSES)
        self._lock = threading.Lock()

    def backlog(self) -> float:
        """The pool works off a second of it each second."""
        if (latest := self._latest) is None:
            return 0.0
        return max(0.0, latest[0].backlog - (time.monotonic() - latest[1]))

    def status(self) -> Status | None:
        """The latest. If there is none yet, the pool is asked briefly, and not for every request."""
        if self._latest is None and time.monotonic() >= self._ask_status_at:
            with suppress(ModelError, httpx.HTTPError):
                self._send(Query(operation="status"), _STATUS_PATIENCE_S)
            self._ask_status_at = time.monotonic() + _ASK_STATUS_AGAIN_S
        return self._latest[0] if self._latest else None

    def traits(self, multilingual: bool, documents: bool) -> Traits:
        """The first time, it waits for the pool to load that judge."""
        if (known := self._traits.get((multilingual, documents))) is None:
            known = self._ask(Query(operation="load", multilingual=multilingual, documents=documents), None).traits
            if known is None:
                raise self._not_a_pool()
            self._traits[multilingual, documents] = known
        return known

    def known_likeness(self, key: bytes) -> float | None:
        with self._lock:
            return self._likenesses.get(key)

    def keep_likeness(self, key: bytes, likeness: float) -> None:
        with self._lock:
            self._likenesses[key] = likeness

    def rows(self, query: Query, items: Sequence[Sequence[str]], meter: Meter | None) -> list[list[float] | None]:
        """One for each item. Raises ModelError."""
        found = []
        for part in _parts(items):
            rows = self._ask(query.model_copy(update={"items": part}), meter).rows
            if len(rows) != len(part):
                raise self._not_a_pool()
            found += rows
        return found

    def _ask(self, query: Query, meter: Meter | None) -> Result:
        if meter is None:
            meter = Meter(_PATIENCE_S)
            meter.start()
        began, tries, unreachable = time.monotonic(), 0, 0
        while seconds := min(meter.deadline.remaining(), SCORING_DEADLINE_S):
            result = None
            try:
                result, unreachable = self._send(query, seconds), 0
            except httpx.TimeoutException:
                break
            except httpx.HTTPError as error:
                if (unreachable := unreachable + 1) == _UNREACHABLE_TRIES:
                    raise ModelError(
                        f"Cannot reach the judge pool at {self.url} ({type(error).__name__}). "
                        "Check judge.url, and that `guard serve-judge` is running."
                    ) from None
            if result and not result.loading:
                return result
            if result and time.monotonic() - began > _LONGEST_LOAD_S:
                raise ModelError(f"The judge pool at {self.url} is still loading a model. Look at its log.")
            with meter.paused() if result else nullcontext():
                time.sleep(min(_PAUSES_S[min(tries, len(_PAUSES_S) - 1)], meter.deadline.remaining()))
            tries += 1
        raise ModelError(OUT_OF_TIME)

    def _send(self, query: Query, seconds: float) -> Result | None:
        """None if another try may do better."""
        body, ends = bytearray(), time.monotonic() + seconds
        content = encoded(query.model_copy(update={"seconds": seconds}))
        if len(content) > MAX_MESSAGE_BYTES:
            raise ModelError(f"A text is too long for the judge pool, which takes {MAX_MESSAGE_BYTES // 2**20} MiB.")
        with self._client.stream(
            "POST", self.url + PATH, content=content, headers=self._headers(), timeout=seconds
        ) as response:
            if response.status_code in {502, 503}:
                return None
            self._raise_if_refused(response.status_code)
            for chunk in response.iter_raw():
                body += chunk
                if len(body) > MAX_MESSAGE_BYTES:
                    raise self._not_a_pool()
                if time.monotonic() > ends:
                    raise ModelError(OUT_OF_TIME)
        try:
            result = Result.model_validate(json.loads(body))
        except (ValueError, RecursionError):
            raise self._not_a_pool() from None
        self._note(result.status)
        if result.error:
            raise ModelError(OUT_OF_TIME if result.error == OUT_OF_TIME else f"In the judge pool: {result.error[:500]}")
        return result

    def _note(self, status: Status) -> None:
        with self._lock:
            if self._latest and self._latest[0].models != status.models:
                self._traits.clear()
                self._likenesses.clear()
            self._latest = status, time.monotonic()

    def _headers(self) -> dict[str, str]:
        headers = {"content-type": "application/json", "accept-encoding": "identity"}
        return headers | ({"authorization": f"Bearer {key_in(self._key_env)}"} if self._key_env else {})

    def _raise_if_refused(self, code: int) -> None:
        if code in {408, 429, 504}:
            raise ModelError(OUT_OF_TIME)
        if code in {401, 403}:
            raise ModelError(
                f"The judge pool at {self.url} wants its key. Set judge.api_key_env to a variable that holds it."
            )
        if code != 200:
            raise self._not_a_pool(f" (HTTP {code})")

    def _not_a_pool(self, detail: str = "") -> ModelError:
        return ModelError(
            f"{self.url} did not answer as a judge pool does{detail}. "
            "Set judge.url to the address that `guard serve-judge` prints, and run the same version on both sides."
        )


def key_in(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        raise ModelError(f"The variable {variable} should hold the judge pool's key, in ASCII. Set it.")
    return key


def _parts(items: Sequence[Sequence[str]]) -> Iterator[list[list[str]]]:
    part: list[list[str]] = []
    size = 0
    for item in items:
        own = len(encoded(item))
        if part and (len(part) == MAX_ITEMS or size + own > MAX_MESSAGE_BYTES // 2):
            yield part
            part, size = [], 0
        part.append(list(item))
        size += own
    if part:
        yield part


@cache
def connection(url: str, key_env: str | None) -> Connection:
    return Connection(url, key_env)


# A forked worker must not talk on its parent's sockets.
in_forked_child(connection.cache_clear)
