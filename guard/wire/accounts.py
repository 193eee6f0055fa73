"""Telling one account from another, since each has a rate limit of its own."""

import hashlib
import re
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import SecretStr

# Not every key or token: `Idempotency-Key` or `max_tokens` would make each request an account, and no pause would hold.
_CREDENTIAL = re.compile(
    r"(authorization|(api|access|subscription|virtual)[-_]?key(_id)?|(ad|api|auth|access)[-_]token"
    r"|(key|token)_provider|credentials?(_name)?|organization|project|aws_(profile|role)_name)$",
    re.IGNORECASE,
)


def account(*settings: Mapping[str, Any]) -> str:
    """A digest of the credentials among these parameters, headers or attributes of a client."""
    found = sorted(credential for named in settings for credential in _credentials(named))
    return hashlib.sha256(repr(found).encode()).hexdigest()[:12]


def _credentials(settings: Mapping[str, Any]) -> Iterator[str]:
    for name, value in settings.items():
        if isinstance(value, SecretStr):
            yield value.get_secret_value()
        elif str(name).endswith("headers") and isinstance(value, Mapping):
            yield from _credentials(value)
        elif _CREDENTIAL.search(str(name)) and (isinstance(value, str | Mapping) or callable(value)):
            yield str(value)
