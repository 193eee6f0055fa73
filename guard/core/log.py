"""One structured event a verdict. As a library we configure no logging."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Any

import structlog

from guard.core.verdict import Verdict

_FIELDS = {
    "action",
    "edit",
    "repaired",
    "kind",
    "language",
    "confidence",
    "status",
    "calibrated",
    "rule",
    "error",
    "semantic_entropy",
    "samples_used",
    "cost",
    "trace",
}


class _Logger:
    """A log that cannot be written, as on a full disk, must cost the app no answer."""

    def __getattr__(self, level: str) -> Callable[..., None]:
        def write(event: str, **fields: Any) -> None:
            with suppress(OSError, ValueError):  # The second is a closed file's.
                getattr(_structlog(), level)(event, **fields)

        return write


def logger() -> _Logger:
    return _Logger()


def _structlog() -> Any:
    if structlog.is_configured():
        return structlog.get_logger("guard")
    # Unconfigured, structlog prints every event on standard output, which belongs to the app.
    return structlog.wrap_logger(
        logging.getLogger("guard"),
        processors=[structlog.stdlib.filter_by_level, structlog.processors.KeyValueRenderer(key_order=["event"])],
        wrapper_class=structlog.stdlib.BoundLogger,
    )


@lru_cache(maxsize=256)
def warn_once(event: str, advice: str) -> None:
    """For what would otherwise be logged with every request."""
    logger().warning(event, advice=advice)


def log_verdict(verdict: Verdict, **text: str) -> None:
    log = logger().warning if verdict.error and verdict.status == "unassessed" else logger().info
    log("verdict", would=verdict.would and verdict.outcome, **verdict.model_dump(include=_FIELDS), **text)
