"""One record as the review page shows it."""

import re
from collections.abc import Mapping
from typing import Any

from guard.core.answer import Answer, text_of
from guard.core.images import images_in, url_of
from guard.core.verdict import Verdict
from guard.language.sources.finding import calls_in
from guard.offline.display import displayed
from guard.offline.evaluation.labels import LabelledRecord

# The page fetches nothing, so a linked image is only named.
_SHOWABLE = re.compile(r"data:image/(?:png|jpeg|gif|webp);base64,[\w+/=]+")


def sheet(record: LabelledRecord, verdict: Verdict | None) -> dict[str, Any]:
    """Without a verdict, nothing in it tells what the guard thought."""
    prompt = record.recording.prompt
    is_repaired = verdict is not None and verdict.repaired and record.repaired_answer is not None
    turns = [
        *({"role": "document", "text": text, "images": []} for text in prompt.given_context or ()),
        *map(_turn, prompt.messages),
    ]
    about = {"id": record.id, "time": record.time, "model": record.model, "gold": record.gold or []}
    return {
        **about,
        "turns": turns,
        "tools": prompt.tools.names,
        # A label is of the model's first answer, and a repaired verdict is of its second.
        "answer": displayed(prompt, record.answer, None if is_repaired else verdict and verdict.revealed()),
        "repair": displayed(prompt, Answer(text=record.repaired_answer or ""), verdict) if is_repaired else None,
    }


def _turn(message: Mapping[str, Any]) -> dict[str, Any]:
    urls = list(map(url_of, images_in([message])))
    unseen = [f"[An image: {url[:200] or 'held by the provider'}]" for url in urls if not _SHOWABLE.fullmatch(url)]
    calls = [f"{call.name}({call.arguments})" for call in calls_in(message)]
    text = "\n".join(filter(None, [text_of(message.get("content")), *unseen, *calls]))
    return {"role": str(message.get("role")), "text": text, "images": list(filter(_SHOWABLE.fullmatch, urls))}
