"""The ids of the Responses messages that the guard writes. No provider knows them, and a client may send one back."""

import hashlib

from guard.wire.data import Json, string

_PREFIX = "msg_guard_"
_KEPT, _KEPT_CHARS = 2048, 4000
_FORGOTTEN = "(This reply was withheld.)"

_texts: dict[str, str] = {}


def name_for(response_id: str, text: str) -> str:
    name = _PREFIX + hashlib.sha256(ascii((response_id, text)).encode()).hexdigest()[:48]
    _texts[name] = text[:_KEPT_CHARS]
    for oldest in list(_texts)[:-_KEPT]:
        _texts.pop(oldest, None)
    return name


def written_out(params: Json) -> Json:
    """The request with each reference to such a message replaced by its text. It is the same object if it has none."""
    items = params.get("input")
    if not (isinstance(items, list) and any(map(_is_ours, items))):
        return params
    return {**params, "input": [_message(item["id"]) if _is_ours(item) else item for item in items]}


def _is_ours(item: object) -> bool:
    is_reference = isinstance(item, dict) and item.get("type") in (None, "item_reference") and "role" not in item
    return is_reference and isinstance(item, dict) and string(item.get("id")).startswith(_PREFIX)


def _message(name: str) -> Json:
    """Another process may have written it."""
    return {"role": "assistant", "content": _texts.get(name, _FORGOTTEN)}
