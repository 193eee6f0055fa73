"""Reading data that a caller or a provider shaped. What is malformed reads as empty."""

from collections.abc import Mapping
from typing import Any


def as_mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}
