"""Finding the chat model inside the runnables that LangChain builds around one."""

from collections.abc import Callable
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import Runnable, RunnableBinding, RunnableConfig, RunnableParallel, RunnableSequence
from langchain_core.runnables.config import merge_configs

from guard import InputError


def unbound(model: object) -> tuple[BaseChatModel, dict[str, Any], RunnableConfig]:
    """A model, with the keywords and the config that `bind`, `bind_tools` and `with_config` gave it."""
    if isinstance(model, BaseChatModel):
        return model, {}, {}
    if isinstance(model, RunnableBinding):
        inner, keywords, config = unbound(model.bound)
        return inner, {**keywords, **model.kwargs}, merge_configs(config, model.config)
    raise InputError(
        f"The guard needs a LangChain chat model, and was given a {type(model).__name__}. "
        "Guard the model itself, and add fallbacks, retries or parsers to the result."
    )


def with_models_replaced(
    runnable: Runnable[Any, Any], replace: Callable[[BaseChatModel], Runnable[Any, Any]]
) -> Runnable[Any, Any]:
    if isinstance(runnable, BaseChatModel):
        return replace(runnable)
    if isinstance(runnable, RunnableBinding):
        return runnable.model_copy(update={"bound": with_models_replaced(runnable.bound, replace)})
    if isinstance(runnable, RunnableSequence):
        return RunnableSequence(*(with_models_replaced(step, replace) for step in runnable.steps), name=runnable.name)
    if isinstance(runnable, RunnableParallel):
        return RunnableParallel({key: with_models_replaced(step, replace) for key, step in runnable.steps__.items()})
    return runnable
