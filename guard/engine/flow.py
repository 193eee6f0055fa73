"""Following an answer while it is streamed: showing what may be shown, and judging ahead of the verdict.

Like the loop, it does no I/O. It yields a `Peek` when it needs the samples so far.
"""

import contextvars
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeAlias

from guard.checks.documents.library import library_of
from guard.checks.vagueness.outcome import Underspecification, is_suspect
from guard.core.answer import Answer
from guard.core.findings import Findings
from guard.core.limits import MAX_ANSWER_CHARS, MAX_CLAIMS
from guard.engine.case import Case
from guard.engine.checking import Checking
from guard.engine.clearing import LONG_ANSWER, Cleared, Clearing
from guard.engine.examining import vagueness_of
from guard.engine.languages import in_its_languages, with_its_purpose
from guard.engine.reading import read_claims
from guard.engine.shown import Shown
from guard.language.growing import finished_part, is_not_prose
from guard.language.locales.current import read_in, reading_in
from guard.models.draws import Drawn, Peek
from guard.models.usable import usable

Following: TypeAlias = Generator[Peek, Drawn, str]

# Up to this many, an answer's sentences are put to the judge in the same way whatever their count.
_BRIEF_ANSWER = 3
_GROWTH = 1.15


class Flow:
    def __init__(self, case: Case) -> None:
        self._given = self._case = case
        self._mode = case.policy.stream if _may_be_shown(case) else "hold"
        self._request: Underspecification | None = None
        self._finished = self._steps = self._judged_ahead = 0
        self._ahead: threading.Thread | None = None
        self._may_cite, self._may_pass = True, case.has_one_choice and not (case.structured or case.script)
        self._is_ready = self._mode != "sentences"
        self.is_over = not self._may_pass
        """Nothing more will be shown or judged before the verdict."""
        self.shown = Shown(checked=self._mode != "live")

    @property
    def is_live(self) -> bool:
        return self._mode == "live" and self._may_pass

    def stop(self) -> None:
        self.is_over, self._may_pass = True, False

    def at_once(self, text: str) -> str:
        """What `stream: live` adds to what it has shown."""
        if not self.is_live or not text.strip() or is_not_prose(text):
            return ""
        added, self.shown = text[self.shown.upto :], replace(self.shown, text=text, upto=len(text))
        return added

    def is_due(self, text: str) -> bool:
        """There is work for `follow`. This is quick."""
        if self.is_over or is_not_prose(text) or len(text) > MAX_ANSWER_CHARS or self._steps >= MAX_CLAIMS:
            return False
        return not self._is_ready or self._finished_part(text) > self._finished

    def follow(self, text: str) -> Following:
        """Gives the text that may go out now. Whatever goes wrong is left for the verdict to meet and report."""
        before, finished = self.shown.text, self._finished_part(text)
        self._steps, self._finished = self._steps + 1, finished
        if self._mode != "sentences":
            self._start_ahead(text[:finished], (yield Peek(0)))
            return ""
        with self._giving_up_on_error():
            if self._request is None:
                self._set_up(text[:finished])
            if text[:finished].strip() and self._mode == "sentences":
                with self._case.meter.ahead_of_time():
                    yield from read_in(self._case.languages.read, self._clear(text[:finished]))
        return self.shown.text[len(before) :]

    def catch_up(self) -> None:
        """Wait for the pairs that are being judged ahead, which the verdict would otherwise ask again."""
        if self._ahead:
            self._ahead.join(self._case.meter.deadline.remaining())

    @contextmanager
    def _giving_up_on_error(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self.is_over = True

    def concluding(self) -> Case:
        """The case for the verdict."""
        if not self.shown.text:
            return self._given
        return replace(self._given, shown=self.shown, flowing=self.shown.checked, repairs=False)

    def _finished_part(self, text: str) -> int:
        may_cite = self._mode != "sentences" or self._may_cite
        with reading_in(self._case.languages.read):
            return finished_part(text, self._finished, may_cite)

    def _set_up(self, text: str) -> None:
        """First by the request alone, so that its documents are ready by the end of the first sentence."""
        case = in_its_languages(self._given, Answer(text=text))
        with reading_in(case.languages.read):
            case = with_its_purpose(case)
            self._may_cite = any(own.name for own in case.prompt.sources.documents)
            library_of(case.prompt, case.languages.answer, case.judge)
            if text.strip():
                self._request = Underspecification(vague := vagueness_of(case))
                self._mode = "hold" if self._mode == "sentences" and is_suspect(vague, case.policy) else self._mode
        self._case, self._is_ready = replace(case, flowing=self._mode == "sentences"), True

    def _clear(self, text: str) -> Generator[Peek, Drawn, None]:
        assert self._request
        case, most = self._case, self._case.policy.sampling.max_samples
        clearing, cleared = Clearing(case, text, self.shown.upto, self._request), Cleared(0, is_waiting=True)
        if case.prompt.sources.documents or not most:
            cleared = clearing.by(None, are_all=not most)
        drawn = Drawn(final=True)
        while most and cleared.is_waiting and not (drawn.final and drawn.asked >= most):
            if cleared.upto > self.shown.upto:  # What is clear does not wait for what is not.
                self._finished = cleared.upto
                break
            total = next(own for own in case.rounds if own > drawn.asked) if drawn.final else drawn.asked
            peek = Peek(total, None if drawn.final else drawn.progress)
            drawn = yield peek
            if drawn.failures or (drawn.progress == peek.after and not drawn.final):
                self.is_over = True
                return
            found = usable(Answer(text=text), None, replace(drawn, asked=0))
            cleared = clearing.by(found, drawn.final and drawn.asked >= most) if found.samples else cleared
        if cleared.upto > self.shown.upto:
            self.shown = self.shown.extended(text[: cleared.upto], cleared.edits, case.languages.user)

    def _start_ahead(self, text: str, drawn: Drawn) -> None:
        """On a thread, since nothing waits for it. Each run reads the whole text, so they grow rarer."""
        if not (self._ahead and self._ahead.is_alive()) and len(text) >= _GROWTH * self._judged_ahead:
            self._judged_ahead, run = len(text), contextvars.copy_context().run
            self._ahead = threading.Thread(target=run, args=(self._judge_ahead, text, drawn), name="guard-work")
            self._ahead.start()

    def _judge_ahead(self, text: str, drawn: Drawn) -> None:
        """The judge remembers its pairs, so the verdict finds these done."""
        with self._giving_up_on_error():
            if self._request is None:
                self._set_up(text)
            with reading_in(self._case.languages.read):
                case, read = replace(self._case, checks={}), read_claims(Answer(text=text), self._case.prompt)
                if isinstance(read, Findings) or _BRIEF_ANSWER < len(read[1].claims) < LONG_ANSWER:
                    return
                is_sampled = drawn.final and drawn.completions and len(read[1].claims) >= LONG_ANSWER
                samples = usable(read[0], None, drawn) if is_sampled else None
                self.is_over |= Checking(case, *read, clusters=False).run(samples).failed


def _may_be_shown(case: Case) -> bool:
    needs_all = case.policy.needs_whole_answers or case.scorer.floor or case.may_hide_tools
    return case.policy.stream == "live" or not needs_all
