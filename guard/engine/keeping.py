"""Records of live requests."""

import random
import uuid
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, TypeAlias

from guard.core.answer import Completion
from guard.core.appending import append
from guard.core.limits import MAX_ANSWER_CHARS
from guard.core.log import logger
from guard.core.verdict import Reply
from guard.engine.case import Case
from guard.engine.recorded import independent_answers, written
from guard.models.draws import Draw, Drawn, Wanted
from guard.models.usable import answers_and_copies

OnRecord: TypeAlias = Callable[[dict[str, Any]], object]


class Keeper:
    """A profile is fitted for every count of samples, so a request that goes to the policy's file draws them all.

    The loop is still shown them round by round, so its verdict is the one that it would otherwise give.
    """

    def __init__(self, case: Case, model: str | None, on_record: OnRecord | None, name: str | None) -> None:
        self._case, self._model, self._on_record, self._name = case, model, on_record, name
        settings = case.policy.records
        # The system's generator, since an app that seeds `random` would always keep the same requests.
        is_kept = settings and not (case.skipped or case.script) and random.SystemRandom().random() < settings.fraction
        self._path = settings.path if settings and is_kept else None
        self._order = random.SystemRandom().random()
        self._kept = 0

    def widened(self, wanted: Wanted) -> Wanted:
        is_own = self._path and isinstance(wanted, Draw) and not wanted.model
        return Draw(self._case.policy.sampling.max_samples) if is_own else wanted

    def as_asked(self, wanted: Wanted, drawn: Drawn, served: Completion) -> Drawn:
        if not isinstance(wanted, Draw) or self.widened(wanted) is wanted:
            return drawn
        first = self._one_by_one(drawn, served)[: wanted.total]
        is_final = drawn.final or wanted.total >= drawn.asked
        return replace(drawn, completions=tuple(filter(None, first)), asked=len(first), final=is_final)

    def keep(self, served: Completion, drawn: Drawn | None, reply: Reply) -> None:
        if not (self._path or (self._on_record and drawn)):
            return
        record = self._record(served, drawn or Drawn(), reply)
        if self._on_record and drawn:
            self._on_record(record)
        if self._path and len(served.answers[0].shown) <= MAX_ANSWER_CHARS:  # No command would read a longer one.
            name = (self._name or served.id or uuid.uuid4().hex) + (f"-{self._kept}" if self._kept else "")
            self._kept += 1
            try:
                append(self._path, {"id": name, **record, "correct": None})
            except (OSError, TypeError, ValueError) as error:  # The last two are of messages that are not JSON.
                logger().error("record_not_written", error=getattr(error, "strerror", None) or type(error).__name__)

    def _one_by_one(self, drawn: Drawn, served: Completion) -> list[Completion | None]:
        """None is a sample that failed. They are shuffled, since the shortest arrive first, and failures never."""
        found = [Completion((answer,), cached=is_copy) for answer, is_copy in answers_and_copies(drawn, served)]
        samples = [*found, *[None] * drawn.asked][: drawn.asked]
        return random.Random(self._order).sample(samples, len(samples)) if self._path else samples

    def _record(self, served: Completion, drawn: Drawn, reply: Reply) -> dict[str, Any]:
        prompt, sampling, answer = self._case.prompt, self._case.policy.sampling, served.answers[0]
        own = (independent_answers(Drawn((one,) if one else (), 1), served) for one in self._one_by_one(drawn, served))
        samples = [written(sample) for (sample,) in own]
        theirs = [list(map(written, independent_answers(part, served))) for part in drawn.parts]
        record = {
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "messages": list(prompt.messages),
            "answer": written(answer),
            "samples": samples,
            "panel": {panelist.model: own for panelist, own in zip(sampling.panel, theirs, strict=False)} or None,
            "blank_answers": drawn.blank and list(map(written, independent_answers(drawn.blank, served))),
            "context": None if prompt.given_context is None else list(prompt.given_context),
            "tools": list(prompt.tools.given) or None,
            "model": self._model,
            "sampling": {"temperature": sampling.temperature, "max_samples": sampling.max_samples},
            "verdict": reply.verdict.revealed().model_dump(mode="json", exclude={"withheld"}),
            "repaired_answer": reply.original if reply.verdict.repaired else None,
        }
        return {key: value for key, value in record.items() if value is not None}
