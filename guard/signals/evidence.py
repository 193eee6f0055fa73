"""What every signal reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from guard._answer import Answer
from guard._meter import Meter
from guard._prompt import Prompt
from guard.meaning.cascade import Cascade
from guard.meaning.comparison import Comparison
from guard.meaning.judge import Judge
from guard.meaning.prose import ProseComparison
from guard.meaning.structure import StructureComparison, calls_of
from guard.text.markers import Lookup, shipped_lookup
from guard.text.markup import without_reasoning


@dataclass(frozen=True)
class Evidence:
    served: Answer
    comparison: Comparison
    """It asks the judge only when a signal asks it."""
    markers: tuple[str, ...]
    lookup: Lookup

    @classmethod
    def gather(cls, prompt: Prompt, served: Answer, samples: Sequence[Answer], judge: Judge, meter: Meter) -> Self:
        lookup = shipped_lookup()
        if calls_of(served):
            # A value such as a recipient is no answer to the user's words, so the judge reads it alone.
            return cls(served, StructureComparison(prompt, served, samples, Cascade("", judge, meter)), (), lookup)
        comparison = ProseComparison(prompt, served, samples, Cascade(prompt.question, judge, meter))
        markers = lookup.find(without_reasoning(served.text), prompt.question)
        return cls(served, comparison, tuple(marker.phrase for marker in markers), lookup)
