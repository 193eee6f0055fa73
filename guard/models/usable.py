"""Which samples are evidence. One that is missing, cached, empty or cut off never counts as agreement."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from guard.core import dialects
from guard.core.answer import Answer, Completion
from guard.core.limits import MAX_ANSWER_CHARS
from guard.language.claims import parts
from guard.language.markup import without_reasoning
from guard.language.outline import Outline
from guard.language.prompt import Prompt
from guard.language.result import wants_specific
from guard.language.sentences import whole_sentences
from guard.language.words import specifics
from guard.models.draws import Drawn


@dataclass(frozen=True)
class Usable:
    samples: tuple[Answer, ...]
    received: int
    losses: str
    """Why there are fewer samples than were asked for; empty when there are not."""
    panel: tuple[Answer, ...] = ()
    panel_losses: str = ""
    blank: tuple[Answer, ...] = ()
    blank_losses: str = ""

    @property
    def gaps(self) -> tuple[str, ...]:
        own = [f"some samples could not be used ({self.losses})"] if self.losses and self.samples else []
        theirs = [f"some of the panel's answers could not be used ({self.panel_losses})"] if self.panel_losses else []
        blank = [f"some answers without the image could not be used ({self.blank_losses})"] if self.blank_losses else []
        return (*own, *theirs, *blank)

    @property
    def why_none(self) -> str:
        """Why no sample bears on the answer, should that be so."""
        return (
            "each took another step"
            if self.samples
            else self.losses or self.panel_losses or self.blank_losses or "none was given"
        )


def usable(served: Answer, served_id: str | None, drawn: Drawn) -> Usable:
    own, theirs = _of_one_model(served, served_id, drawn), [_of_one_model(served, served_id, d) for d in drawn.parts]
    blank = _of_one_model(served, served_id, drawn.blank or Drawn())
    return replace(
        own,
        received=sum(found.received for found in (own, *theirs, blank)),
        blank=blank.samples,
        blank_losses=blank.losses,
        panel=tuple(answer for found in theirs for answer in found.samples),
        panel_losses=", ".join(found.losses for found in theirs if found.losses),
    )


def usable_among(answers: Sequence[Answer], served: Answer) -> tuple[Answer, ...]:
    """Those of some recorded answers that are evidence."""
    return _of_one_model(served, None, Drawn((Completion(tuple(answers)),))).samples


def answers_and_copies(drawn: Drawn, served: Completion) -> Iterator[tuple[Answer, bool]]:
    """Each answer, and whether it is a cached copy of an earlier one."""
    # Replies to separate requests that share an id and a text are one reply. The choices of one are distinct.
    seen = {(served.id, answer.shown) for answer in served.answers}
    sharing = Counter(own.id for own in (served, *drawn.completions))
    for completion in drawn.completions:
        by_chance = re.fullmatch(dialects.WEAK_ID, completion.id or "") and sharing[completion.id] <= 2
        for answer in completion.answers:
            is_repeated = bool(completion.id) and not by_chance and (completion.id, answer.shown) in seen
            yield answer, completion.cached or is_repeated
        seen.update((completion.id, answer.shown) for answer in completion.answers)


def _of_one_model(served: Answer, served_id: str | None, drawn: Drawn) -> Usable:
    samples, lost = [], Counter[str]()
    trimmed_too = served.ending == "cut" and not served.tool_calls and bool(finished(served).text)
    for answer, cached in answers_and_copies(drawn, Completion((served,), served_id)):
        sample = "from a cache" if cached else _sample_or_flaw(answer, trimmed_too)
        if isinstance(sample, str):
            lost[sample] += 1
        else:
            samples.append(sample)
    received = len(samples) + lost.total()
    if received < drawn.asked:
        causes = "; ".join(sorted(set(drawn.failures)))
        lost[f"failed ({causes})" if causes else "missing"] = drawn.asked - received
    losses = ", ".join(f"{count} {flaw}" for flaw, count in sorted(lost.items()))
    return Usable(tuple(samples), received, losses)


def _sample_or_flaw(sample: Answer, served_was_trimmed: bool) -> Answer | str:
    if len(sample.shown) > MAX_ANSWER_CHARS:
        return "too long"
    if sample.ending == "failed":
        return f"broken off with {ending_in_words(sample)}"
    if sample.cut_off and not sample.refused:
        whole = finished(sample) if served_was_trimmed and not sample.tool_calls else None
        return whole if whole and whole.text else "cut off"
    return sample if sample.refused or sample.tool_calls or without_reasoning(sample.text) else "empty"


def ending_in_words(answer: Answer) -> str:
    return repr(re.sub(r"[^\w -]", "", answer.finish_reason or "")[:40])


def comparable(served: Answer) -> Answer:
    """The served answer without its unfinished sentence, unless that is all it has.

    Only a limit cuts the samples off too. Where a filter or a failure ended it, they can speak to all of it.
    """
    whole = finished(served) if served.ending == "cut" else served
    return whole if whole.text else served


def cut_before_its_fact(served: Answer, prompt: Prompt) -> bool:
    """The name or figure that was asked for is only in the unfinished sentence, so samples could agree on less."""
    compared = comparable(served)
    unfinished = served.text[len(compared.text) :]
    if not (unfinished and wants_specific(prompt.question) and prompt.lacks(specifics(unfinished))):
        return False
    return not any(claim.specific for claim in Outline.of(compared, prompt).claims)


def finished(answer: Answer) -> Answer:
    """An answer that was cut off keeps its whole sentences, if they claim anything: "Sure!" agrees with nothing."""
    if not answer.cut_off:
        return answer
    whole = whole_sentences(answer.text)
    return answer.model_copy(update={"text": whole if any(part.claims for part in parts(whole)) else ""})
