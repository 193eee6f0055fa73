"""What every signal reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from guard._answer import Answer
from guard._meter import Meter
from guard._prompt import Prompt
from guard.meaning.cascade import Cascade
from guard.meaning.comparison import Comparison
from guard.meaning.grounding import grounding
from guard.meaning.judge import Judge
from guard.meaning.prose import ProseComparison
from guard.meaning.sentencewise import SentenceComparison
from guard.meaning.structure import StructureComparison
from guard.text.claims import Part
from guard.text.markers import Lookup
from guard.text.markup import without_reasoning
from guard.text.outline import Outline


@dataclass(frozen=True)
class Evidence:
    """Each part is worked out, and the judge asked, only when something reads it."""

    prompt: Prompt
    served: Answer
    outline: Outline
    samples: Sequence[Answer]
    lookup: Lookup
    judge: Judge
    meter: Meter

    @cached_property
    def comparison(self) -> Comparison:
        if self.outline.form == "structure":
            return StructureComparison(self.prompt, self.served, self.samples, self._bare_cascade)
        if self.outline.form in {"account", "open"}:
            return self.sentencewise
        cascade = Cascade(self.prompt.question, self.judge, self.meter)
        return ProseComparison(self.prompt, self.served, self.samples, cascade, self.outline.form == "derivation")

    @cached_property
    def sentencewise(self) -> SentenceComparison:
        """Has no claims where the answer is one statement, or a derivation, whose steps may differ freely."""
        several = self.outline.form in {"account", "open"} or (
            self.outline.form == "result" and len(self.outline.claims) > 1
        )
        claims, samples = (self.outline.claims, self.samples) if several and self.outline.claims else ((), ())
        return SentenceComparison(self.prompt, self.served, claims, samples, self._bare_cascade)

    @cached_property
    def grounding(self) -> dict[Part, dict[str, float]]:
        """Each claim set against the context; empty without one."""
        return grounding(self.outline.claims, self.prompt, self._bare_cascade) if self.prompt.context else {}

    @cached_property
    def markers(self) -> tuple[str, ...]:
        if self.outline.form == "structure":
            return ()
        found = self.lookup.find(without_reasoning(self.served.text), self.prompt.question)
        return tuple(marker.phrase for marker in found)

    @cached_property
    def _bare_cascade(self) -> Cascade:
        # A sentence of a paragraph, or a value such as a recipient, is no answer to the question; it is read alone.
        return Cascade("", self.judge, self.meter)
