"""From the answers of each trial to the explanation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from guard.checks.vagueness.score import vagueness
from guard.core.answer import Answer
from guard.core.verdict import Cost, Meaning
from guard.judges.cascade import Cascade
from guard.language.prompt import Prompt
from guard.language.words import normalise
from guard.offline.diagnosis.advice import NAMES
from guard.offline.diagnosis.explanation import Cause, Explanation, Finding, Trial, Variation
from guard.offline.diagnosis.findings import Observed, finding, findings, without_image
from guard.offline.diagnosis.meanings import Meanings
from guard.offline.diagnosis.plan import FEWEST_A_TRIAL, Planned
from guard.offline.diagnosis.steps import conclusion, states_conclusion


@dataclass(frozen=True)
class Results:
    prompt: Prompt
    planned: Sequence[Planned]
    drawn: Sequence[Sequence[Answer]]
    """The usable answers of each planned trial."""
    listed: int | None
    """How many readings there are; None if nobody could list them."""

    def meanings(self, cascade: Cascade) -> Meanings:
        read = [
            list(map(conclusion, answers)) if trial.variation == "steps" else answers
            for trial, answers in zip(self.planned, self.drawn, strict=True)
        ]
        return Meanings.of(read, self.prompt, cascade)

    def observed(self, meanings: Meanings) -> Observed:
        wordings, steps = self._enough("original", "paraphrase", "reframing"), self._enough("steps")
        blank = [label for n in self._enough("blank") for label in meanings.labels[n]]
        worked = [answer for n in steps for answer in self.drawn[n]]
        return Observed(
            meanings.statements,
            wordings=[meanings.labels[n] for n in wordings],
            texts=[[normalise(answer.shown) for answer in self.drawn[n]] for n in wordings],
            reworded=bool(self._enough("paraphrase")),
            readings=[meanings.labels[n] for n in self._enough("reading")],
            listed=self.listed,
            vagueness=vagueness(self.prompt).score,
            steps=[label for n in steps for label in meanings.labels[n]],
            steps_conclude=2 * sum(map(states_conclusion, worked)) > len(worked),
            blank=blank if self.prompt.shows_image else None,
        )

    def trials(self, meanings: Meanings) -> tuple[Trial, ...]:
        numbers = range(len(meanings.statements))
        return tuple(
            Trial(variation=own.variation, question=own.question, counts=tuple(map(labels.count, numbers)))
            for own, labels in zip(self.planned, meanings.labels, strict=True)
        )

    def _enough(self, *wanted: Variation) -> list[int]:
        """The numbers of those trials that have enough answers."""
        trials = enumerate(self.planned)
        return [n for n, trial in trials if trial.variation in wanted and len(self.drawn[n]) >= FEWEST_A_TRIAL]


@dataclass(frozen=True)
class Spent:
    answers: int
    cost: Cost
    losses: Sequence[str]


def explained(
    served: Answer, results: Results, meanings: Meanings, dropped: dict[str, str], spent: Spent
) -> Explanation:
    found = findings(results.observed(meanings))
    counts = Counter(label for labels in meanings.labels for label in labels)
    lost = f" Some answers could not be used ({'; '.join(dict.fromkeys(spent.losses))})." if spent.losses else ""
    return Explanation(
        causes=tuple(cause for cause, own in found.items() if own.outcome == "found"),
        summary=_summary(found) + lost,
        status="degraded" if lost else "ok",
        answer=served.shown,
        findings=found,
        meanings=tuple(
            Meaning(text=statement.text, count=counts[label], probability=counts[label] / counts.total())
            for label, statement in enumerate(meanings.statements)
        ),
        trials=results.trials(meanings),
        dropped=dropped,
        answers_used=spent.answers,
        cost=spent.cost,
    )


def untested(served: Answer, prompt: Prompt, why: str, spent: Spent) -> Explanation:
    found = {cause: finding(cause, None, "Not tested.").model_copy(update={"advice": why}) for cause in NAMES}
    found |= {} if prompt.shows_image else {"grounding": without_image()}
    return Explanation(
        summary=why,
        status="unassessed",
        answer=served.shown,
        findings=found,
        answers_used=spent.answers,
        cost=spent.cost,
    )


def _summary(found: dict[Cause, Finding]) -> str:
    causes, unknown = (
        ", ".join(NAMES[cause] for cause, own in found.items() if own.outcome == outcome)
        for outcome in ("found", "cannot_tell")
    )
    return (f"Found: {causes}." if causes else "No cause was found.") + (f" Cannot tell: {unknown}." if unknown else "")
