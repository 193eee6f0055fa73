"""An answer's gist, with the forms in which the cascade compares it."""

from dataclasses import dataclass

from guard.core.lazy import lazy
from guard.language.figures import Figure, figures
from guard.language.words import normalise, specifics, stemmed, tokens

_SENTENCE_WORDS = 6


@dataclass(frozen=True)
class Statement:
    text: str

    @lazy
    def key(self) -> str:
        return normalise(self.text)

    @lazy
    def _every_token(self) -> tuple[str, ...]:
        return tokens(self.text)

    @lazy
    def tokens(self) -> tuple[str, ...]:
        return tuple(word for word in self._every_token if word != "the")

    @property
    def is_sentence(self) -> bool:
        return len(self.tokens) >= _SENTENCE_WORDS

    @lazy
    def figures(self) -> list[Figure]:
        return figures(self.text)

    @lazy
    def words(self) -> frozenset[str]:
        return frozenset(stemmed(self._every_token))

    @lazy
    def names(self) -> frozenset[str]:
        """Those of its words that are numbers or have a capital, the first included."""
        return specifics(f"so {self.text}")
