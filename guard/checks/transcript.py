"""The conversation, as another model is shown it."""

from guard.core.answer import text_of
from guard.language.prompt import Prompt
from guard.models.draws import Conversation

_TURNS_SHOWN = 8
_CHARS_A_TURN = 2_000


def turns_of(prompt: Prompt) -> Conversation:
    """Its text, as far as its last request."""
    turns = [
        {"role": str(turn.get("role")), "content": text[:_CHARS_A_TURN]}
        for turn in prompt.messages
        if turn.get("role") in ("system", "developer", "user", "assistant") and (text := text_of(turn.get("content")))
    ]
    while turns and turns[-1]["role"] != "user":
        turns.pop()
    return [turn for turn in turns[:-_TURNS_SHOWN][:1] if turn["role"] != "user"] + turns[-_TURNS_SHOWN:]
