"""A chat model that looks, to LangChain and to the app, like the one that it wraps."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from langchain_core.language_models import BaseChatModel, LangSmithParams, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import Runnable
from langchain_core.runnables.config import merge_configs
from pydantic import Field

from guard_langchain._runnables import unbound, with_models_replaced

# The wrapped model is called beneath its callbacks, so the wrapper's run stands for its run and takes these over.
_TAKEN_OVER = ("name", "verbose", "output_version", "profile")
# `create_agent` reads these to choose a strategy for structured output.
_NAMES = frozenset({"model", "model_name", "model_id"})


class Wrapper(BaseChatModel):
    wrapped: BaseChatModel
    keywords: dict[str, Any] = Field(default_factory=dict, repr=False)
    """What was bound to the wrapped model."""

    def __init__(self, model: Runnable[LanguageModelInput, BaseMessage], **fields: Any) -> None:
        inner, keywords, config = unbound(model)
        own = {"callbacks": inner.callbacks, "tags": inner.tags or [], "metadata": inner.metadata or {}}
        config = merge_configs(own, config)  # type: ignore[arg-type]
        taken = {name: getattr(inner, name) for name in _TAKEN_OVER} | {name: config.get(name) for name in own}
        if isinstance(inner, Wrapper):
            keywords = inner.keywords | keywords
            inner = inner.wrapped
        # The wrapped model's cache holds what the provider said. A second one here would hold old verdicts.
        super().__init__(**{**taken, **fields, "wrapped": inner, "keywords": keywords, "cache": False})

    def __getattr__(self, name: str) -> Any:
        if name in _NAMES:
            return getattr(self.wrapped, name)
        return super().__getattr__(name)  # type: ignore[misc]

    def bind_tools(
        self, tools: Sequence[dict[str, Any] | type | Callable[..., Any] | Any], **kwargs: Any
    ) -> Runnable[LanguageModelInput, AIMessage]:
        """Bind tools in the wrapped model's own format."""
        bound = self.wrapped.bind_tools(tools, **kwargs)
        unbound(bound)  # Anything but a model with keywords would come out unwrapped, so it is an error.
        return with_models_replaced(bound, self._around)

    def get_token_ids(self, text: str) -> list[int]:
        return self.wrapped.get_token_ids(text)

    def get_num_tokens(self, text: str) -> int:
        return self.wrapped.get_num_tokens(text)

    def get_num_tokens_from_messages(self, messages: list[BaseMessage], *args: Any, **kwargs: Any) -> int:
        return self.wrapped.get_num_tokens_from_messages(messages, *args, **kwargs)

    def _around(self, model: BaseChatModel) -> Self:
        return self.model_copy(update={"wrapped": model})

    @property
    def _llm_type(self) -> str:
        return self.wrapped._llm_type

    @property
    def _identifying_params(self) -> Mapping[str, Any]:
        return self.wrapped._identifying_params

    def _get_invocation_params(self, stop: list[str] | None = None, **kwargs: Any) -> dict[str, Any]:
        return self.wrapped._get_invocation_params(**self._keywords(stop, kwargs))

    def _get_ls_params(self, stop: list[str] | None = None, **kwargs: Any) -> LangSmithParams:
        return self.wrapped._get_ls_params(**self._keywords(stop, kwargs))

    def _combine_llm_outputs(self, llm_outputs: list[dict[str, Any] | None], /) -> dict[str, Any]:
        return self.wrapped._combine_llm_outputs(llm_outputs)

    def _should_stream(self, **kwargs: Any) -> bool:
        unless_disabled: dict[str, Any] = kwargs | {"stream": True}
        return super()._should_stream(**unless_disabled) and self.wrapped._should_stream(**self.keywords | kwargs)

    def _should_use_protocol_streaming(self, **kwargs: Any) -> bool:
        return super()._should_use_protocol_streaming(**kwargs) and self._should_stream(**{"stream": True} | kwargs)

    def _keywords(self, stop: list[str] | None, kwargs: Mapping[str, Any]) -> dict[str, Any]:
        """All keywords of one call of the wrapped model."""
        keywords = {**self.keywords, **kwargs, "stop": stop or self.keywords.get("stop")}
        keywords.pop("ls_structured_output_format", None)  # For tracers only.
        return keywords
