"""What the commands that call a model share: their options, the messages, and its errors in plain words."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from guard.core.errors import GuardError, InputError, ModelError, first_line
from guard.core.images import image_part
from guard.models.faults import status_of
from guard.models.images import url_of_file

ModelOption = Annotated[
    str | None, typer.Option(help="A LiteLLM name, or local/<hub id or folder>. By default, a small embedded model.")
]
ApiBaseOption = Annotated[str | None, typer.Option(metavar="URL", help="Where to reach the model.")]
SystemOption = Annotated[str | None, typer.Option(help="A system prompt.")]
ImageOption = Annotated[list[str] | None, typer.Option(metavar="FILE", help="An image to ask about. May be repeated.")]


def messages_of(question: str, system: str | None, images: Sequence[str] | None) -> list[dict[str, Any]]:
    if not question.strip():
        raise InputError("The question is empty. Give some text to answer.")
    shown = [image_part(url_of_file(name)) for name in images or ()]
    content = [*shown, {"type": "text", "text": question}] if shown else question
    return [{"role": "system", "content": system}] * bool(system) + [{"role": "user", "content": content}]


@contextmanager
def calling(model: str | None, api_base: str | None) -> Iterator[dict[str, Any]]:
    """Gives the parameters that locate the model, and turns a provider's error into one line."""
    try:
        yield {"api_base": api_base} if api_base else {}
    except GuardError:
        raise
    except Exception as error:
        raise ModelError(failure_in_words(error, model or "the embedded model", api_base)) from error


def failure_in_words(error: Exception, model: str, api_base: str | None) -> str:
    message, status = str(error).lower(), status_of(error)
    if "provider not provided" in message:
        return f"{model!r} names no provider. Write it as PROVIDER/NAME, such as openai/gpt-4o-mini or local/<hub id>."
    if status in {401, 403} or "api_key" in message:
        return (
            f"{model!r} needs a key that works. Set its variable, such as OPENAI_API_KEY, to anything if it takes none."
        )
    if "connect" in message or status == 408:
        return f"Cannot reach {api_base or model!r}. Check that the server is up, and --api-base."
    advice = "Check --model and --api-base." if status in {400, 404} else "Try again later."
    return f"{model!r} did not answer: {first_line(error)}. {advice}"
