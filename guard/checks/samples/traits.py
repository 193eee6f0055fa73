"""What the question and the answer look like. It ranks the answers that all samples agree with."""

import math

from guard.checks.protocol import Evidence
from guard.language.figures import figures
from guard.language.locales.breaks import word_count
from guard.language.result import result
from guard.language.words import content_words

# Near the medians of the recordings, so that a typical turn scores 0.
_TYPICAL_QUESTION = 12
_TYPICAL_ANSWER = 2
_TYPICAL_SENTENCE = 18


def traits(evidence: Evidence, wordy: bool) -> dict[str, float]:
    """figure: the answer recalls a number, which models guess more often than a name. The lengths are log ratios."""
    if evidence.form not in {"result", "derivation"}:
        return {"figure": 0.0, "question_length": 0.0, "answer_length": 0.0}
    question = evidence.prompt.question
    answer = result(evidence.answer.text, question, evidence.form == "derivation")
    new = content_words(answer) - content_words(question)
    worked_out = sum(figure.kind != "year" for figure in figures(question)) > 1
    return {
        "figure": float(any(word[-1].isdigit() for word in new if word) and not worked_out),
        "question_length": _length(question, _TYPICAL_QUESTION),
        "answer_length": _length(answer, _TYPICAL_SENTENCE if wordy else _TYPICAL_ANSWER),
    }


def _length(text: str, typical: int) -> float:
    return max(-1.0, min(1.0, math.log((1 + word_count(text)) / (1 + typical))))
