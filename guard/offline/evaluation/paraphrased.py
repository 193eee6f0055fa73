"""A record that may also hold other wordings of its question, and the answers to them."""

from typing import Annotated, Self

from pydantic import BeforeValidator, model_validator

from guard.core.answer import Answer
from guard.core.limits import MAX_SAMPLES
from guard.offline.evaluation.labels import LabelledRecord
from guard.offline.evaluation.records import as_drawn

_Answers = Annotated[list[Answer | None], BeforeValidator(lambda given: given if isinstance(given, list) else [given])]


class ParaphrasedRecord(LabelledRecord):
    paraphrases: list[str] | None = None
    paraphrase_answers: list[_Answers] | None = None
    """For each paraphrase, one answer or a list of them."""

    @model_validator(mode="after")
    def _each_paraphrase_is_answered(self) -> Self:
        asked, answered = len(self.paraphrases or ()), len(self.paraphrase_answers or ())
        if asked != answered:
            raise ValueError(
                f"has {asked} 'paraphrases' and {answered} 'paraphrase_answers'. "
                "Give each paraphrase one answer, or one list of answers"
            )
        if max(asked, sum(map(len, self.reworded_answers))) > MAX_SAMPLES:
            raise ValueError(f"has more than the limit of {MAX_SAMPLES} 'paraphrase_answers'. Keep fewer")
        return self

    @property
    def reworded_answers(self) -> list[list[Answer]]:
        return list(map(as_drawn, self.paraphrase_answers or ()))
