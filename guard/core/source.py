"""Where in the request a claim's evidence stands."""

from pydantic import BaseModel, ConfigDict


class SourcePassage(BaseModel):
    """The passage that confirms or disputes a claim. It quotes nothing, so a verdict can be logged."""

    model_config = ConfigDict(frozen=True)

    document: int
    """The index of its text in `context`; or else of its document, among those that the messages hold."""
    start: int
    end: int
    """Character offsets into that text of `context`, or into the text of the message."""
    message: int | None = None
    """The index of the message that holds the document. None for a text of `context`."""
    name: str | None = None
    """The number or id by which the request knows the document."""
