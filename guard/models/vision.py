"""Showing images to an embedded vision model."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from cachetools import LRUCache

from guard.core.errors import InputError
from guard.core.limits import MAX_EMBEDDED_IMAGES
from guard.models.images import picture_at, require_pillow
from guard.models.loading import load_processor
from guard.models.template import templated

# A CPU takes seconds for each tile. Left to itself, SmolVLM's processor enlarges any image to seventeen of them.
_LONGEST_SIDE = 1024


class ImageEncoder:
    """Encoding images is most of the work, and each round of samples shows the same ones, so the last few are kept."""

    def __init__(self, name: str) -> None:
        require_pillow()
        self._name, self._processor = name, load_processor(name)
        self._encoded: LRUCache[bytes, Any] = LRUCache(8)

    def inputs(self, chat: list[dict[str, Any]], urls: Sequence[str]) -> Any:
        """What the model's first step takes. `chat` has a part of the type `image` for each URL."""
        if len(urls) > MAX_EMBEDDED_IMAGES:
            raise InputError(f"An embedded model takes at most {MAX_EMBEDDED_IMAGES} images, not {len(urls)}.")
        pictures = [picture_at(url, _LONGEST_SIDE) for url in urls]
        apply = partial(self._processor.apply_chat_template, add_generation_prompt=True)
        text = templated(apply, [self._as_text(turn) for turn in chat], self._name)
        options = self._tiling(max(max(picture.size) for picture in pictures))
        return self._processor(text=text, images=pictures, return_tensors="pt", add_special_tokens=False, **options)

    def first_step(self, model: Any, inputs: Mapping[str, Any], urls: Sequence[str], **options: Any) -> Any:
        key = hashlib.sha256(ascii(list(urls)).encode()).digest()
        if key in self._encoded:
            inputs = {name: value for name, value in inputs.items() if not name.startswith("pixel_")}
            options["mm_encoder_outputs"] = {"image": self._encoded[key]}
        output = model(**inputs, **options)
        if (encoded := getattr(output, "image_outputs", None)) is not None:
            self._encoded[key] = type(encoded)(pooler_output=encoded.pooler_output)
        return output

    def _as_text(self, turn: dict[str, Any]) -> dict[str, Any]:
        """The processor takes each "<image>" in the text for a place to put one, also if the user typed it."""
        token = str(self._processor.image_token)
        spaced = f"{token[0]} {token[1:]}"
        parts = [
            {**part, "text": part["text"].replace(token, spaced)} if "text" in part else part
            for part in turn["content"]
        ]
        return {**turn, "content": parts}

    def _tiling(self, side: int) -> dict[str, Any]:
        """As few tiles as hold the image at its own size."""
        tile = (getattr(self._processor.image_processor, "max_image_size", None) or {}).get("longest_edge")
        if not tile:
            return {}
        return {"do_image_splitting": side > tile, "size": {"longest_edge": tile * math.ceil(side / tile)}}
