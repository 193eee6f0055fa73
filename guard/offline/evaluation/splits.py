"""For records that carry paraphrases: how their entropy splits, and what each part says about wrong answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from pydantic import BaseModel

from guard.core.meter import SCORING_DEADLINE_S, Meter
from guard.judges.cascade import Cascade
from guard.judges.metered import MeteredJudge
from guard.judges.protocol import Judge
from guard.language.prompt import Prompt
from guard.models.usable import cut_before_its_fact, usable_among
from guard.offline.diagnosis.explanation import OUTCOMES
from guard.offline.diagnosis.fidelity import changes
from guard.offline.diagnosis.information import Split, split
from guard.offline.diagnosis.meanings import Meanings
from guard.offline.diagnosis.paraphrases import tidied
from guard.offline.evaluation.metrics import auroc, mean
from guard.offline.evaluation.paraphrased import ParaphrasedRecord

PARTS = {
    "entropy": "Entropy over all wordings",
    "within": "Within a wording",
    "mutual_information": "Between wordings (mutual information)",
    "by_chance": "  of which by chance",
    "excess": "  of which beyond chance",
}


@dataclass(frozen=True)
class RecordSplit:
    split: Split | None
    """None when fewer than two wordings have answers, none has two, or they were cut off before their fact."""
    paraphrases: int
    dropped: int


class PartScore(BaseModel):
    mean: float
    mean_right: float | None
    mean_wrong: float | None
    auroc: float | None
    """For telling wrong answers from right ones, with a higher figure read as wrong."""
    auroc_interval: tuple[float, float] | None


class OutcomeScore(BaseModel):
    records: int
    wrong: float | None


class WordingSummary(BaseModel):
    records: int
    paraphrases: int
    dropped: int
    parts: dict[str, PartScore]
    outcomes: dict[str, OutcomeScore]
    """By whether the wording was found to matter."""


def split_of(record: ParaphrasedRecord, judge: Judge) -> RecordSplit | None:
    """None for a record without paraphrases."""
    if not record.paraphrases:
        return None
    recording, metered = record.recording, MeteredJudge(judge, Meter(SCORING_DEADLINE_S))
    prompt = recording.prompt
    # Of a long prompt only the part that asks is compared, so the same goes for its paraphrases.
    asking = [Prompt.of(tidied(paraphrase)).question for paraphrase in record.paraphrases]
    changed = changes(prompt.question, asking, Cascade("", metered))
    kept = [answers for answers, change in zip(record.reworded_answers, changed, strict=True) if not change]
    groups = [own for answers in (record.answers, *kept) if (own := usable_among(answers, recording.served))]
    found = None
    if len(groups) > 1 and max(map(len, groups)) > 1 and not cut_before_its_fact(recording.served, prompt):
        found = split(Meanings.of(groups, prompt, Cascade(prompt.question, metered)).labels)
    return RecordSplit(found, len(changed), len(changed) - len(kept))


def summarise_wordings(labelled: Sequence[tuple[RecordSplit, bool]]) -> WordingSummary:
    splits = [(own.split, correct) for own, correct in labelled if own.split]
    outcomes: dict[str, OutcomeScore] = {}
    for matters, name in OUTCOMES.items():
        wrong = [not correct for own, correct in splits if own.matters is matters]
        outcomes[name] = OutcomeScore(records=len(wrong), wrong=mean(wrong))
    return WordingSummary(
        records=len(splits),
        paraphrases=sum(own.paraphrases for own, _ in labelled),
        dropped=sum(own.dropped for own, _ in labelled),
        parts={name: _part([(getattr(own, name), correct) for own, correct in splits]) for name in PARTS if splits},
        outcomes=outcomes,
    )


def _part(labelled: Sequence[tuple[float, bool]]) -> PartScore:
    # Rounded, or sums that differ in their last bit alone would be ranked.
    area = auroc([-round(value, 9) for value, _ in labelled], [correct for _, correct in labelled])
    return PartScore(
        mean=fmean(value for value, _ in labelled),
        mean_right=mean([value for value, correct in labelled if correct]),
        mean_wrong=mean([value for value, correct in labelled if not correct]),
        auroc=area.value if area else None,
        auroc_interval=(area.low, area.high) if area else None,
    )
