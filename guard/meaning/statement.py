"""An answer's gist, with the forms in which the cascade compares it."""

from dataclasses import dataclass
from functools import cached_property

from guard.text.figures import Figure, figures
from guard.text.words import content_words, normalise, specifics, tokens

_SENTENCE_WORDS = 6


@dataclass(frozen=True)
class Statement:
    text: str

    @cached_property
    def key(self) -> str:
        return normalise(self.text)

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        return tuple(word for word in tokens(self.text) if word != "the")

    @property
    def is_sentence(self) -> bool:
        return len(self.tokens) >= _SENTENCE_WORDS

    @cached_property
    def figures(self) -> list[Figure]:
        return figures(self.text)

    @cached_property
    def words(self) -> frozenset[str]:
        return content_words(self.text)

    @cached_property
    def names(self) -> frozenset[str]:
        """Those of its words that are numbers or have a capital, the first included."""
        return specifics(f"so {self.text}")
