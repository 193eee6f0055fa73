"""A transformers chat model in this process."""

import threading
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from guard.core.answer import Answer, Completion, text_of
from guard.core.errors import InputError, ModelError
from guard.core.images import images_in, parts_of, url_of
from guard.core.meter import SCORING_DEADLINE_S, Deadline
from guard.core.native import native_call
from guard.core.threads import in_thread
from guard.models.loading import load_pretrained, takes_images
from guard.models.template import templated
from guard.models.vision import ImageEncoder

VISION_MODEL = "local/HuggingFaceTB/SmolVLM-256M-Instruct"

_OTHER_MEDIA = ("file", "input_file", "document", "audio", "input_audio", "video", "video_url")
# Under their built-in system prompts, small models ramble and decline at random.
_BE_BRIEF = "Answer the question in one short sentence."


class Options(BaseModel):
    """The parameters that an embedded model takes. Without a temperature it gives its greedy answer."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    messages: list[Mapping[str, Any]]
    n: int = Field(default=1, ge=1)
    temperature: float = Field(default=0, ge=0)
    # The long tail of a small model is noise, which would read as doubt.
    top_p: float = Field(default=0.9, gt=0, le=1)
    top_k: int = Field(default=50, ge=1)
    max_tokens: int = Field(default=256, ge=1)
    max_completion_tokens: int | None = Field(default=None, ge=1)
    seed: int | None = None
    logprobs: bool = True


class LocalModel:
    """Loads once, and generates for one request at a time."""

    takes_n = True

    def __init__(self, name: str) -> None:
        self.name = name
        self._loading = threading.Lock()
        self._generating = threading.Lock()
        self._loaded: tuple[Any, Any] | None = None
        self._sees = False
        self._images: ImageEncoder | None = None

    def load(self) -> tuple[Any, Any]:
        with native_call(), self._loading:
            if self._loaded is None:
                self._sees = takes_images(self.name)
                kind = "AutoModelForImageTextToText" if self._sees else "AutoModelForCausalLM"
                tokenizer, model = load_pretrained(kind, self.name, "chat model")
                if not tokenizer.chat_template:
                    raise ModelError(f"{self.name!r} has no chat template. Name an instruction-tuned model.")
                self._loaded = tokenizer, model
            return self._loaded

    def complete(self, params: Mapping[str, Any], deadline: Deadline | None = None) -> Completion:
        """With a deadline, it gives the answers that have ended by then."""
        options = _options(params)
        with native_call():
            self.load()
            # A request that has ended must not go on waiting for another's turn to be over.
            while not self._generating.acquire(timeout=0.05):
                if deadline and deadline.over:
                    return Completion((), usd=0.0)
            try:
                return self._generate(options, deadline)
            finally:
                self._generating.release()

    async def acomplete(self, params: Mapping[str, Any], deadline: Deadline | None = None) -> Completion:
        own = Deadline(SCORING_DEADLINE_S)
        try:
            return await in_thread(self.complete, params, deadline or own)
        finally:
            own._cancel()  # Cancelling a task does not stop its thread.

    def _generate(self, options: Options, deadline: Deadline | None) -> Completion:
        from guard.models.generation import generate

        tokenizer, model = self.load()
        length, first_step = self._reading(options)
        room = getattr(model.config.get_text_config(), "max_position_embeddings", 1 << 20) - length
        if room < 1:
            raise InputError(f"The prompt's {length} tokens do not fit in {self.name!r}. Shorten it.")
        limit = min(room, options.max_completion_tokens or options.max_tokens)
        rows = generate(model, first_step, _end_tokens(tokenizer, model), limit, options, deadline)
        answers = tuple(
            Answer(
                text=tokenizer.decode(row.tokens, skip_special_tokens=True).strip(),
                finish_reason="stop" if row.finished else "length",
                logprobs=tuple(row.logprobs),
            )
            for row in rows
        )
        return Completion(answers, None, length, sum(len(row.tokens) for row in rows), usd=0.0)

    def _reading(self, options: Options) -> tuple[int, Callable[..., Any]]:
        """The prompt's length in tokens, and the call that has the model read it."""
        tokenizer, model = self.load()
        urls = [url_of(part) for part in images_in(options.messages)]
        # An answer given without them would be judged as if the model had seen them.
        if any(part.get("type") in _OTHER_MEDIA for part in parts_of(options.messages)):
            raise InputError("An embedded model takes text and images, and no other file, audio or video.")
        if urls and not self._sees:
            raise InputError(f"{self.name!r} cannot see images. Name a model that can, such as {VISION_MODEL}.")
        chat = _chat(options, in_parts=self._sees)
        if not urls:
            apply = partial(tokenizer.apply_chat_template, add_generation_prompt=True, return_tensors="pt")
            tokens = templated(apply, chat, self.name)["input_ids"]
            return tokens.shape[1], partial(model, input_ids=tokens.to(model.device))
        self._images = self._images or ImageEncoder(self.name)
        inputs = self._images.inputs(chat, urls).to(model.device, model.dtype)
        return inputs["input_ids"].shape[1], partial(self._images.first_step, model, inputs, urls)


def _options(params: Mapping[str, Any]) -> Options:
    try:
        return Options.model_validate({name: value for name, value in params.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            f"An embedded model cannot take this {problem['loc'][0]!r}. It takes {', '.join(Options.model_fields)}; "
            "for a server, name the model as LiteLLM does, such as openai/NAME."
        ) from None


def _chat(options: Options, in_parts: bool) -> list[dict[str, Any]]:
    """A vision model's template takes each message's content in parts, and any other's as text."""
    read = _parts if in_parts else text_of
    chat: list[dict[str, Any]] = [
        {"role": str(message.get("role")).replace("developer", "system"), "content": read(message.get("content"))}
        for message in options.messages
    ]
    if any(message["role"] == "system" for message in chat):
        return chat
    if not in_parts:
        return [{"role": "system", "content": _BE_BRIEF}, *chat]
    # Small vision models were trained without system prompts, and heed only what follows the question.
    for message in chat:
        if message["role"] == "user":
            message["content"][-1]["text"] += f"\n{_BE_BRIEF}"
    return chat


def _parts(content: object) -> list[dict[str, str]]:
    """The images come first, which is how small models were trained."""
    return [*({"type": "image"} for _ in images_in([{"content": content}])), {"type": "text", "text": text_of(content)}]


def _end_tokens(tokenizer: Any, model: Any) -> set[int]:
    configured = model.generation_config.eos_token_id
    return {tokenizer.eos_token_id, *(configured if isinstance(configured, list) else [configured])} - {None}
