"""JSON objects to and from bytes."""

import json

from guard.wire.data import FIELD, Json, without


def decode(raw: bytes) -> Json | None:
    """The object, or None if these bytes hold anything else."""
    try:
        data = json.loads(raw)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


def encode(data: Json) -> bytes:
    return json.dumps(data, separators=(",", ":")).encode()


def encode_like(raw: bytes, served: Json, data: Json) -> bytes:
    """Encode `data`. If it is `served` plus a verdict, the bytes that `served` came in are kept around that."""
    if served and FIELD in data and raw.rstrip().endswith(b"}") and without(data, FIELD) == served:
        end = raw.rindex(b"}")
        return raw[:end] + b"," + encode({FIELD: data[FIELD]})[1:-1] + raw[end:]
    return encode(data)
