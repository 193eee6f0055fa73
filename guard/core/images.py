"""The image parts of messages, in the forms of Chat Completions, Responses and Anthropic. Nothing is decoded here."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

_IMAGE_TYPES = ("image_url", "input_image", "image")
# A Responses tool result keeps its parts under `output`.
_HOLDERS = ("content", "output")


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def image_part(url: str, detail: object = None) -> dict[str, Any]:
    """In the form of Chat Completions."""
    return {"type": "image_url", "image_url": {"url": url} | ({"detail": detail} if detail else {})}


def is_image(part: object) -> bool:
    return isinstance(part, Mapping) and part.get("type") in _IMAGE_TYPES


def url_of(part: Mapping[str, Any]) -> str:
    """A data URL or a link; empty for an image that a provider holds under an id."""
    holder = part.get("image_url") or part.get("source") or part
    if not isinstance(holder, Mapping):
        return str(holder)
    if data := holder.get("data") or holder.get("base64"):
        return f"data:{holder.get('media_type') or holder.get('mime_type')};base64,{data}"
    return str(holder.get("url") or "")


def parts_of(messages: object) -> Iterator[Mapping[str, Any]]:
    """Every part of every message, also those inside a tool's result. What is malformed is passed over."""
    for holder in messages if isinstance(messages, list | tuple) else ():
        for name in _HOLDERS if isinstance(holder, Mapping) else ():
            if isinstance(parts := holder.get(name), list | tuple):
                yield from (part for part in parts if isinstance(part, Mapping))
                yield from parts_of(parts)


def images_in(messages: object) -> list[Mapping[str, Any]]:
    return [part for part in parts_of(messages) if is_image(part)]


def blanked(messages: Sequence[Any]) -> list[Any]:
    """A copy with a plain grey square in place of each image."""
    return [_blank(item) if is_image(item) else _blanked_within(item) for item in messages]


def in_chat_form(message: Mapping[str, Any]) -> Mapping[str, Any]:
    """A message whose parts may be those of another API, as Chat Completions takes it."""
    content, kept = message.get("content"), {key: own for key, own in message.items() if key != "is_error"}
    return kept | {"content": list(map(_chat_part, content))} if isinstance(content, list | tuple) else kept


def _chat_part(part: Any) -> Any:
    kind = part.get("type") if isinstance(part, Mapping) else None
    if kind in ("text", "input_text", "output_text"):
        return {"type": "text", "text": part.get("text")}
    return image_part(url_of(part), part.get("detail")) if kind in ("input_image", "image") and url_of(part) else part


def _blanked_within(item: Any) -> Any:
    if not isinstance(item, Mapping):
        return item
    return {**item, **{name: blanked(item[name]) for name in _HOLDERS if isinstance(item.get(name), list | tuple)}}


def _blank(part: Mapping[str, Any]) -> dict[str, Any]:
    url = _grey_square()
    if part["type"] == "input_image":
        return {"type": "input_image", "image_url": url, "detail": part.get("detail") or "auto"}
    if "source" in part:
        return {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": url.partition(",")[2]}}
    given = part.get("image_url")
    return image_part(url, given.get("detail") if isinstance(given, Mapping) else None)


@cache
def _grey_square() -> str:
    return data_url((files(__package__) / "blank.png").read_bytes(), "image/png")
