"""What every signal reads."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from guard.checks.documents.features import against_context
from guard.checks.samples.comparison import Comparison
from guard.checks.samples.prose import ProseComparison
from guard.checks.samples.sentences import SentenceComparison
from guard.checks.samples.structure import StructureComparison
from guard.core.answer import Answer
from guard.core.lazy import lazy
from guard.core.meter import Meter
from guard.judges.cascade import Cascade, Relation
from guard.judges.protocol import Entailment, Judge, Pair
from guard.language.claims import Part
from guard.language.markers import Lookup, shipped_lookup
from guard.language.markup import without_reasoning
from guard.language.outline import Outline
from guard.language.prompt import Prompt
from guard.language.result import result


@dataclass(frozen=True)
class Evidence:
    """Each part is worked out, and the judge asked, only when something reads it."""

    prompt: Prompt
    served: Answer
    outline: Outline
    lookup: Lookup
    judge: Judge
    meter: Meter
    samples: Sequence[Answer] = ()
    panel: Sequence[Answer] = ()
    blank: Sequence[Answer] = ()
    """The model's answers with the request's images blanked."""
    wanted_samples: bool = False
    losses: tuple[str, ...] = ()
    """In words, the samples and panel answers that were asked for and cannot be used."""
    judged: dict[Pair, Entailment] = field(default_factory=dict, repr=False)
    """Shared with every copy that has other samples, so that the judge reads no pair twice."""

    @lazy
    def comparison(self) -> Comparison:
        if self.outline.form == "structure":
            return StructureComparison(self.prompt, self.served, self.samples, self._bare_cascade)
        if self.outline.form in {"account", "open"}:
            return self.sentencewise
        cascade = Cascade(self.prompt.question, self.judge, self.meter, self.judged)
        return ProseComparison(self.prompt, self.served, self.samples, cascade, self.outline.form == "derivation")

    @property
    def compared(self) -> int:
        """How many samples bear on the served answer."""
        return len(self.comparison.matches)

    @lazy
    def by_panel(self) -> "Evidence":
        """The same claim, with the panel's answers as its samples."""
        return replace(self, samples=self.panel, panel=())

    @lazy
    def when_blanked(self) -> "Evidence":
        return replace(self, samples=self.blank, panel=())

    @property
    def panel_compared(self) -> int:
        return self.by_panel.compared if self.panel else 0

    @property
    def result(self) -> str:
        """The part of the served answer that answers the question."""
        return result(self.served.text, self.prompt.question, self.outline.form == "derivation")

    def relations(self, served_only: bool = False) -> list[list[Relation]]:
        """A row for the served answer and for each sample, against them all. Empty unless each is one statement."""
        prose = self.comparison if isinstance(self.comparison, ProseComparison) and self.compared else None
        return prose.relations(served_only) if prose else []

    @lazy
    def sentencewise(self) -> SentenceComparison:
        """Has no claims where the answer is one statement, or a derivation, whose steps may differ freely."""
        several = self.outline.form in {"account", "open"} or (
            self.outline.form == "result" and len(self.outline.claims) > 1
        )
        claims, samples = (self.outline.claims, self.samples) if several and self.outline.claims else ((), ())
        return SentenceComparison(self.prompt, self.served, claims, samples, self._bare_cascade)

    @lazy
    def in_context(self) -> dict[Part, dict[str, float]]:
        """Each claim set against the context; empty without one."""
        return against_context(self.outline.claims, self.prompt, self._bare_cascade) if self.prompt.context else {}

    @lazy
    def markers(self) -> tuple[str, ...]:
        return self._markers(self.lookup)

    @lazy
    def heard(self) -> float | None:
        """The confidence that a person takes from the answer's markers, if it has any."""
        people = shipped_lookup()
        phrases = self.markers if self.lookup is people else self._markers(people)
        return people.value(phrases) if phrases else None

    def _markers(self, lookup: Lookup) -> tuple[str, ...]:
        if self.outline.form == "structure":
            return ()
        return tuple(marker.phrase for marker in lookup.find(without_reasoning(self.served.text), self.prompt.question))

    @lazy
    def _bare_cascade(self) -> Cascade:
        # A sentence of a paragraph, or a value such as a recipient, is no answer to the question; it is read alone.
        return Cascade("", self.judge, self.meter, self.judged)
