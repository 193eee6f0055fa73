"""Whether an answer gives one of the accepted answers."""

from collections.abc import Sequence

from guard._answer import Answer
from guard._meter import Meter
from guard._prompt import Prompt
from guard.meaning.cascade import Cascade
from guard.meaning.judge import Judge
from guard.meaning.statement import Statement
from guard.text.kind import declines
from guard.text.markup import without_markup, without_reasoning
from guard.text.result import is_derivation, result


def grade(question: str, answer: str, gold: Sequence[str], judge: Judge) -> bool:
    body = without_markup(without_reasoning(answer))
    accepted = [Statement(text) for text in gold if text.strip()]
    if not body or not accepted:
        return False
    if any(Statement(body).key == one.key for one in accepted):
        return True
    prompt = Prompt.of(question)
    if declines(Answer(text=answer), prompt):
        return False
    said = Statement(result(answer, prompt.question, is_derivation(answer, question)))
    cascade = Cascade(prompt.question, judge, Meter(3600))
    return any(one.entails > 0.5 for one in cascade.entailments([(said, one) for one in accepted[:3]]))
