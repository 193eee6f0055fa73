"""From one question to its record."""

from collections.abc import Sequence
from typing import Any

from guard.checks.verifier.review import Review
from guard.core.answer import Answer, Completion
from guard.core.errors import InputError
from guard.core.limits import MAX_ANSWER_CHARS
from guard.engine.recorded import written
from guard.engine.verifying import whole_review
from guard.judges.registry import judge_for
from guard.language.prompt import Prompt
from guard.models.blank import blank_count, blank_params
from guard.models.draws import Ask, Drawn
from guard.models.panel import panel_params
from guard.models.questions import source_for
from guard.offline.evaluation.grading import grade
from guard.offline.evaluation.llm_grading import grading_messages, label_in
from guard.offline.recording.calls import Calls, Route
from guard.offline.recording.questions import Question
from guard.offline.recording.settings import Settings
from guard.policy.schema import Panelist


def record_of(question: Question, settings: Settings, calls: Calls) -> dict[str, Any]:
    """Raises CallError, ModelError from the judge, and InputError for an answer past the limit."""
    messages = question.chat(settings.system)
    own = Route(settings.model, {"messages": messages} | ({"api_base": settings.api_base} if settings.api_base else {}))
    served = Completion((question.answer,)) if question.answer else calls.once(own)
    answer = served.answers[0] if served.answers else Answer(text="")
    if len(answer.shown) > MAX_ANSWER_CHARS:
        raise InputError(f"The answer is past the limit of {MAX_ANSWER_CHARS:,} characters. Ask for a shorter one.")
    # The samples are most of the bill, so they wait until all else has worked.
    correct = _label(question, answer, settings, own, calls)
    sampling = settings.sampling
    panel = [Route(panelist.model, panel_params(panelist, own.source, messages)) for panelist in sampling.panel]
    blanked = Route(settings.model, blank_params(own.params, messages))
    wanted = [(own, sampling.max_samples), (blanked, blank_count(settings.signals, Prompt.of(messages)))]
    wanted += [(route, sampling.panel_samples) for route in panel]
    drawn = calls.samples(wanted, served)
    samples, blank, *theirs = ([written(sample) for sample in own] for own in drawn)
    others = [sample for own in (drawn[0], *drawn[2:]) for sample in own if sample]
    review = _review(Prompt.of(messages, question.context), answer, others, settings, own, calls)
    record = {
        "id": question.id,
        "question": question.question,
        "messages": messages if question.messages or settings.system else None,
        "answer": written(answer),
        "samples": samples,
        "panel": {route.model: answers for route, answers in zip(panel, theirs, strict=True)} or None,
        "blank_answers": blank or None,
        "verifier": review and review.model_dump(mode="json", exclude_defaults=True),
        "context": question.context,
        "gold": question.gold,
        "correct": correct,
        "grader": settings.graded_by(question),
        "model": settings.model,
        "sampling": settings.recorded_sampling,
    }
    return {key: value for key, value in record.items() if value is not None or key == "correct"}


def _review(
    prompt: Prompt, answer: Answer, others: Sequence[Answer], settings: Settings, own: Route, calls: Calls
) -> Review | None:
    """A reply that is malformed leaves the record without one, as it would leave a live call."""
    if not (settings.verifier and (model := settings.verifying_model)):
        return None

    def send(ask: Ask) -> Drawn:
        params = source_for(ask, ask.conversations[0], own.source, lambda chat: chat.complete).params
        return Drawn(parts=(Drawn((calls.once(Route(model, {**params, "temperature": ask.temperature})),)),))

    found = whole_review(settings.verifier, answer, prompt, others, send)
    return found if isinstance(found, Review) else None


def _label(question: Question, answer: Answer, settings: Settings, own: Route, calls: Calls) -> bool | None:
    if question.correct is not None or not question.gold:
        return question.correct
    if answer.refused:
        return False
    asked = Prompt.of(own.params["messages"]).request
    if not settings.grader:
        return grade(asked, answer.shown, question.gold, judge_for(settings.judge), calls.judging())
    # Like a panelist, a grader of the same provider is looked for behind the same server.
    params = panel_params(
        Panelist(model=settings.grader), own.source, grading_messages(asked, answer.shown, question.gold)
    )
    reply = calls.once(Route(settings.grader, params | {"temperature": 0}))
    return label_in(reply.answers[0].text) if reply.answers and not reply.answers[0].cut_off else None
