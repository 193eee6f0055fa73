"""Running the experiments on one question."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from guard._answer import Answer
from guard._errors import InputError
from guard._meter import Meter
from guard._prompt import Prompt
from guard._verdict import Meaning
from guard.diagnosis.advice import NAMES
from guard.diagnosis.explanation import Cause, Explanation, Finding, Trial, Variation
from guard.diagnosis.fidelity import changes
from guard.diagnosis.findings import Observed, finding, findings, without_image
from guard.diagnosis.information import Labels
from guard.diagnosis.meanings import Meanings
from guard.diagnosis.paraphrases import paraphrases_in, paraphrasing, reframings
from guard.diagnosis.plan import FEWEST_A_TRIAL, MOST_PARAPHRASES, Options, Planned, shares, trials
from guard.diagnosis.variations import Question, conclusion
from guard.images.parts import images_in
from guard.meaning.cascade import Cascade
from guard.meaning.judge import Judge
from guard.policy.schema import Policy
from guard.sampling.draws import ThreadDraws
from guard.sampling.models import ChatModel, source_of
from guard.sampling.params import tool_names, unbounded
from guard.sampling.pools import ThreadPool
from guard.sampling.providers import provider_of
from guard.sampling.usable import usable
from guard.sampling.wishes import Ask, Conversation
from guard.text.kind import kind_of
from guard.text.outline import Outline
from guard.text.words import normalise
from guard.vagueness.readings import listing, readings_in
from guard.vagueness.score import vagueness

_ROUNDS = 10
_EMBEDDED_S = 1800
_JUDGING_S = 300
_NOT_ONE_FACT = {
    "structure": "The reply is JSON or a tool call. A verdict's `fields` say which of its values is in doubt.",
    "account": "The reply gives several facts. Ask for one of them; a verdict's `spans` say which are in doubt.",
    "open": "Replies to this request differ without being wrong, so their scatter has no cause to find.",
}


class Inquiry:
    """Used once. Making one checks the request, and spends nothing."""

    def __init__(
        self, prompt: Prompt, chat: ChatModel, params: Mapping[str, Any], policy: Policy, judge: Judge, options: Options
    ) -> None:
        self.question, self.source = Question.of(prompt), source_of(chat, params, chat.complete)
        if self.source.runs_provider_tools and not policy.sampling.repeat_provider_tools:
            raise InputError("The provider would run its tools for each answer. Set sampling.repeat_provider_tools.")
        self.chat, self.policy, self.judge, self.options = chat, policy, judge, options
        self._embedded = provider_of(self.source.model or "") == "local"
        # The policy's deadline is for one round of a provider's. An embedded model takes as long as the machine needs.
        seconds = _JUDGING_S + (_EMBEDDED_S if self._embedded else _ROUNDS * policy.sampling.deadline_s)
        self.meter = Meter(seconds, _JUDGING_S)
        self.on_progress: Callable[[int], object] = lambda answers: None
        self._used = 0
        self._losses: list[str] = []
        self._dropped: dict[str, str] = {}

    def explain(self) -> Explanation:
        """The first call is the caller's own, and its errors come back as they are."""
        self.meter.sent()
        self.meter.answered(served := self.chat.complete(self.source.params))
        self._spend(1)
        self.meter.start()
        try:
            return self._examine(served.answers[0] if served.answers else Answer(text=""), served.id)
        finally:
            self.meter.cancel()

    def _examine(self, served: Answer, served_id: str | None) -> Explanation:
        prompt = self.question.prompt
        kind, form = kind_of(served, prompt), Outline.of(served, prompt).form
        form = "open" if kind == "no_claim" else form if kind == "claim" else "result"
        # One rambling reply to a question of fact does not make it an essay.
        if form == "structure" or (form in _NOT_ONE_FACT and prompt.purpose != "fact"):
            return self._untested(served, _NOT_ONE_FACT[form])
        paraphrases, readings = self._paraphrases(), self._readings()
        planned = trials(self.question, paraphrases, readings or ())
        drawn = []
        for trial, count in zip(planned, shares(planned, self.options.max_answers - self._used), strict=True):
            drawn.append(self._draw(trial, count, served, served_id))
            if len(drawn[0]) < FEWEST_A_TRIAL:
                return self._untested(served, f"Too few answers could be used ({self._losses[-1]}).")
        meanings = Meanings.of(drawn, prompt, Cascade(prompt.question, self.judge, self.meter))

        def enough(*wanted: Variation) -> list[int]:
            return [n for n, own in enumerate(planned) if own.variation in wanted and len(drawn[n]) >= FEWEST_A_TRIAL]

        def labels(*wanted: Variation) -> list[Labels]:
            return [meanings.labels[n] for n in enough(*wanted)]

        seen = Observed(
            meanings.statements,
            wordings=labels("original", "paraphrase"),
            texts=[[normalise(answer.shown) for answer in drawn[n]] for n in enough("original", "paraphrase")],
            readings=labels("reading"),
            listed=None if readings is None else max(1, len(readings)),
            vagueness=vagueness(prompt).score,
            steps=next(iter(labels("steps")), ()),
            blank=next(iter(labels("blank")), ()) if images_in(prompt.messages) else None,
        )
        return self._explanation(served, findings(seen), planned, meanings)

    def _paraphrases(self) -> Sequence[str]:
        if self.options.paraphrases:
            return self.options.paraphrases
        text = self.question.text
        # Two more are asked for than are used, since some will be dropped.
        offered = paraphrases_in(self._consult(paraphrasing(text, MOST_PARAPHRASES + 2)) or "")
        offered = [own for own in offered if normalise(own) != normalise(text)]
        changed = dict(zip(offered, changes(text, offered, Cascade("", self.judge, self.meter)), strict=True))
        self._dropped = {own: change for own, change in changed.items() if change}
        kept = [own for own in offered if own not in self._dropped]
        return (kept if len(kept) > 1 else [*kept, *reframings(text)])[:MOST_PARAPHRASES]

    def _readings(self) -> Sequence[str] | None:
        if self.options.readings:
            return self.options.readings
        prompt = self.question.prompt
        # The images go to no model but the caller's own.
        images = [] if self.policy.probe.apart else images_in(prompt.messages)
        found = readings_in(self._consult(listing(prompt, tool_names(self.source.params), images)) or "")
        return found.readings if found else None

    def _consult(self, conversation: Conversation) -> str | None:
        """A reply of the probe's model. An embedded one is too small for this, unless the policy names it."""
        if not self.policy.probe.model and self._embedded:
            return None
        draws = ThreadDraws(self.source, self.question.prompt, self.policy, self.meter)
        found = usable(Answer(text=""), None, draws.collect(Ask((conversation,), times=1)).parts[0])
        self._spend(1, found.losses)
        return found.samples[0].text if found.samples else None

    def _draw(self, trial: Planned, count: int, served: Answer, served_id: str | None) -> Sequence[Answer]:
        """One trial at a time, so that a provider's rate limit meets a dozen requests and not sixty."""
        steps = trial.variation == "steps"
        params = {**(unbounded(self.source.params) if steps else self.source.params), "messages": list(trial.messages)}
        drawn = ThreadPool(replace(self.source, params=params), self.policy.sampling, self.meter).collect(count)
        found = usable(Answer(text="") if steps else served, served_id, drawn)
        self._spend(count, found.losses)
        return [conclusion(answer) if steps else answer for answer in found.samples[:count]]

    def _spend(self, answers: int, losses: str = "") -> None:
        self._used += answers
        self._losses += [losses] if losses else []
        self.on_progress(answers)

    def _untested(self, served: Answer, why: str) -> Explanation:
        found = {cause: finding(cause, None, "Not tested.").model_copy(update={"advice": why}) for cause in NAMES}
        found |= {} if images_in(self.question.prompt.messages) else {"grounding": without_image()}
        spent = {"answers_used": self._used, "cost": self.meter.cost()}
        return Explanation.model_validate(
            {"summary": why, "status": "unassessed", "answer": served.shown, "findings": found, **spent}
        )

    def _explanation(
        self, served: Answer, found: dict[Cause, Finding], planned: Sequence[Planned], meanings: Meanings
    ) -> Explanation:
        counts = Counter(label for labels in meanings.labels for label in labels)
        lost = f" Some answers could not be used ({'; '.join(dict.fromkeys(self._losses))})." if self._losses else ""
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
            trials=tuple(
                Trial(
                    variation=own.variation, question=own.question, counts=tuple(map(labels.count, range(len(counts))))
                )
                for own, labels in zip(planned, meanings.labels, strict=True)
            ),
            dropped=self._dropped,
            answers_used=self._used,
            cost=self.meter.cost(),
        )


def _summary(found: dict[Cause, Finding]) -> str:
    causes, unknown = (
        ", ".join(NAMES[cause] for cause, own in found.items() if own.outcome == outcome)
        for outcome in ("found", "cannot_tell")
    )
    return (f"Found: {causes}." if causes else "No cause was found.") + (f" Cannot tell: {unknown}." if unknown else "")
