"""The requests in which the guard puts a question of its own to a model."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from guard.models.chat import ChatModel, chat_model, source_of
from guard.models.draws import Ask, Conversation
from guard.models.panel import connection_to
from guard.models.params import asking, token_limits
from guard.models.providers import honours_n
from guard.models.source import Source


def source_for(
    ask: Ask, conversation: Conversation, own: Source[Any] | None, send: Callable[[ChatModel], Any]
) -> Source[Any]:
    """`own` is the caller's model. Without one, `ask` must name another."""
    if own and not ask.model:
        source, limits = replace(own, params=asking(own.params, conversation)), _limit_names(own)
        # Of the APIs, only Chat Completions takes this parameter.
        takes_logprobs = "messages" in own.params
    elif ask.model:
        chat, limits, takes_logprobs = chat_model(ask.model.model), ["max_tokens"], True
        source = source_of(chat, {"messages": conversation, **connection_to(ask.model, own)}, send(chat))
    else:
        raise ValueError("No model was named.")
    added: dict[str, Any] = dict.fromkeys(limits, ask.max_tokens) if ask.max_tokens else {}
    return replace(
        source, params={**source.params, **added, **({"logprobs": True} if ask.logprobs and takes_logprobs else {})}
    )


def _limit_names(own: Source[Any]) -> list[str]:
    """The caller's, which its server is known to take. OpenAI's reasoning models refuse the usual one."""
    usual = (
        "max_output_tokens" if "input" in own.params else "max_completion_tokens" if honours_n(own) else "max_tokens"
    )
    return token_limits(own.params) or [usual]
