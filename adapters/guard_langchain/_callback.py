"""The guard as a callback, which can watch and raise but not replace."""

import math
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from cachetools import TTLCache
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult, LLMResult
from langchain_core.runnables import Runnable

from guard import Assessment, Check, Guard, Judge, PolicyLike, ProfileLike, Verdict, Withheld
from guard._settings import OnVerdict
from guard.wire.data import field_of, withholds, without
from guard_langchain._call import Call
from guard_langchain._reading import answer_of, response_id
from guard_langchain._runnables import unbound
from guard_langchain._wrapper import Wrapper

# LangChain never reports the end of some runs, such as the rest of a batch in which one failed.
_ABANDONED_AFTER_S = 24 * 3600
_PORTABLE = frozenset({"tools", "tool_choice", "response_format", "stop"})
_LABELS = frozenset({"_type", "model_name"})


class GuardCallback(BaseCallbackHandler):
    """Judges the reply of each chat model run that it is attached to, by samples of `model`."""

    raise_error = True

    def __init__(
        self,
        model: Runnable[LanguageModelInput, BaseMessage],
        policy: PolicyLike | None = None,
        *,
        profile: ProfileLike | None = None,
        raise_on_withhold: bool = False,
        on_verdict: OnVerdict | None = None,
        checks: Sequence[Check] = (),
        judge: Judge | None = None,
        max_verdicts: int = 1000,
    ) -> None:
        inner, _, _ = unbound(model)  # Whatever is bound comes with each run.
        self._model = inner.wrapped if isinstance(inner, Wrapper) else inner
        self.guard = Guard(policy, profile=profile, on_verdict=on_verdict, checks=checks, judge=judge)
        self.raise_on_withhold = raise_on_withhold
        self._max_verdicts = max_verdicts
        self._reset()

    def __getstate__(self) -> dict[str, Any]:
        """A copy starts afresh: the runs under way are the original's, and its verdicts hold withheld answers."""
        return without(vars(self), "_verdicts", "_open", "_lock")

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._reset()

    def _reset(self) -> None:
        self._verdicts: deque[Verdict] = deque(maxlen=self._max_verdicts)
        self._open: TTLCache[UUID, Assessment] = TTLCache(math.inf, _ABANDONED_AFTER_S)
        self._lock = threading.Lock()

    @property
    def verdicts(self) -> list[Verdict]:
        """The latest `max_verdicts`, oldest first."""
        with self._lock:
            return list(self._verdicts)

    def on_chat_model_start(
        self, serialized: dict[str, Any], messages: list[list[BaseMessage]], *, run_id: UUID, **kwargs: Any
    ) -> None:
        keywords = self._keywords(kwargs.get("invocation_params") or {})
        parsed = "ls_structured_output_format" in (kwargs.get("options") or {})
        assessment = Call(self._model, messages[0], keywords, parsed=parsed).begin(self.guard, repair=False).__enter__()
        with self._lock:
            self._open[run_id] = assessment

    def on_llm_new_token(self, token: Any, *, run_id: UUID, **kwargs: Any) -> None:
        with self._lock:
            assessment = self._open.get(run_id)
        if assessment:
            assessment.first_token()

    def on_llm_error(self, error: BaseException, *, run_id: UUID, **kwargs: Any) -> None:
        if assessment := self._take(run_id):
            assessment.close(error)

    def on_llm_end(self, response: LLMResult, *, run_id: UUID, **kwargs: Any) -> None:
        if not (assessment := self._take(run_id)):
            return
        generations = [each for each in response.generations[0] if isinstance(each, ChatGeneration)]
        served = ChatResult(generations=generations, llm_output=response.llm_output)
        try:
            replies = [assessment.finish(answer_of(each), response_id(served)) for each in generations]
        finally:
            assessment.close()
        for generation, reply in zip(generations, replies, strict=True):
            generation.message.response_metadata = generation.message.response_metadata | field_of([reply])
        with self._lock:
            self._verdicts.extend(reply.verdict for reply in replies)
        for reply in replies:
            if self.raise_on_withhold and withholds(reply):
                raise Withheld(reply.verdict)

    def _take(self, run_id: UUID) -> Assessment | None:
        with self._lock:
            return self._open.pop(run_id, None)

    def _keywords(self, invoked: Mapping[str, Any]) -> dict[str, Any]:
        """A callback is told the call's keywords only mixed with the model's description of itself."""
        own = self._model._get_invocation_params()
        if invoked.get("_type") != own.get("_type"):
            return {name: value for name, value in invoked.items() if name in _PORTABLE}
        return {name: value for name, value in invoked.items() if name not in _LABELS and value != own.get(name)}
