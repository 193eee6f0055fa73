"""The documents that `guard ask --context` answers from."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from guard.core.errors import InputError
from guard.core.limits import MAX_CONTEXT_CHARS

ContextOption = Annotated[
    list[str] | None,
    typer.Option(metavar="FILE", help="A document to answer from: text, Markdown, HTML, CSV or JSON. May be repeated."),
]


class File(NamedTuple):
    name: str
    text: str


def read_documents(names: Sequence[str]) -> list[File]:
    found = [File(name, _text_of(name)) for name in names]
    if sum(len(own.text) for own in found) > MAX_CONTEXT_CHARS:
        raise InputError(f"The documents are past the limit of {MAX_CONTEXT_CHARS:,} characters. Give less.")
    return found


def _text_of(name: str) -> str:
    try:
        with Path(name).expanduser().open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CONTEXT_CHARS + 1)
    except OSError as error:
        raise InputError(f"Cannot read {name!r}: {error.strerror}. Give a text file.") from None
    except UnicodeDecodeError:
        raise InputError(f"{name!r} is not UTF-8 text. Save it as UTF-8, or export its text first.") from None
    if not text.strip() or "\0" in text:
        raise InputError(f"{name!r} holds no UTF-8 text. Give a document to answer from.")
    return text


def with_documents(system: str | None, documents: Sequence[File]) -> str | None:
    """The system prompt that hands them to the model, numbered as the guard numbers them."""
    if not documents:
        return system
    listed = "\n\n".join(f"[{number}]\n{own.text.strip()}" for number, own in enumerate(documents, 1))
    return f"{system or 'Answer the question from these documents.'}\n\n<documents>\n{listed}\n</documents>"
