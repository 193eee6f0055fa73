"""Which record comes next, and what a label does."""

import math
import threading
from collections import Counter
from collections.abc import Iterator
from typing import Any, Literal, TypeAlias

import numpy as np

from guard.core.errors import InputError
from guard.core.verdict import Verdict
from guard.engine.assessor import Assessor
from guard.offline.calibration.needs import labels_needed
from guard.offline.evaluation.label_file import Chosen, Label, LabelFile
from guard.offline.evaluation.labels import LabelledRecord
from guard.offline.review.index import OUTCOMES, Index
from guard.offline.review.sheet import sheet

View: TypeAlias = Literal["random", "all", "withheld", "edited"]

_FILTERS = {"withheld": ("abstain", "clarify"), "edited": ("caveat", "mark", "remove")}
_CHOSEN: dict[View, Chosen] = {"random": "random", "all": "browsing", "withheld": "filtered", "edited": "filtered"}


class Desk:
    """Records are dealt in the order of their keys, which are hashes: at random, and the same after a restart."""

    def __init__(self, index: Index, labels: LabelFile, assessor: Assessor, anew: bool, max_error: float) -> None:
        """The assessor judges a record that has no verdict; and with `anew`, every record."""
        self._index, self._labels, self._assessor, self._max_error = index, labels, assessor, max_error
        self._judged: dict[int, str] | None = {} if anew else None
        self._undoable: list[tuple[int, View, Label]] = []
        self._lock = threading.Lock()

    def find(self, view: View, start: int, step: Literal[-1, 1]) -> dict[str, Any]:
        """The first record of the view, from `start` on."""
        with self._lock:
            self._index.refresh()
            found = self._dealt() if view == "random" else self._matching(view, start, step)
            return self._state(view, next(found, None))

    def label(self, view: View, number: int, key: str, label: Literal["right", "wrong", "unsure"]) -> None:
        with self._lock:
            if number >= len(self._index.keys) or self._index.key(number) != key:
                raise InputError("The file has changed, so that label was not saved. Reload the page.")
            before = self._labels.by_person.get(key)
            # One that was dealt stays in the sample when its label is corrected.
            chosen = min(_CHOSEN[view], before.chosen if before else "filtered", key=list(_CHOSEN.values()).index)
            self._labels.add(Label(record=key, label=label, chosen=chosen))
            self._undoable.append((number, view, before or Label(record=key, label=None)))

    def undo(self) -> dict[str, Any]:
        with self._lock:
            if not self._undoable:
                raise InputError("There is no label to take back.")
            number, view, before = self._undoable[-1]
            self._labels.add(before)
            self._undoable.pop()
            return self._state(view, number if number < len(self._index.keys) else None)

    def upcoming(self) -> Iterator[int]:
        """The records that may be dealt, in their order."""
        index = self._index
        order = map(int, np.argsort(np.array(index.keys, np.uint64), kind="stable"))
        return (number for number in order if index.are_claims[number] and index.own_label(number) is None)

    def _dealt(self) -> Iterator[int]:
        for number in self.upcoming():
            label = self._labels.by_person.get(self._index.key(number))
            if label is None:
                yield number
            elif label.chosen != "random":  # To pass it over would thin the sample of what the filters show.
                self._labels.add(label.model_copy(update={"chosen": "random"}))

    def _matching(self, view: View, start: int, step: int) -> Iterator[int]:
        count = len(self._index.keys)
        for number in range(max(start, 0), count) if step > 0 else range(min(start, count - 1), -1, -1):
            if view == "all" or self._outcome(number) in _FILTERS[view]:
                yield number

    def _outcome(self, number: int) -> str | None:
        index = self._index
        known = OUTCOMES[index.outcomes[number]] if self._judged is None else self._judged.get(number)
        try:
            return known or self._verdict(number, index.record(number)).outcome
        except InputError:
            return None

    def _verdict(self, number: int, record: LabelledRecord) -> Verdict:
        if record.verdict and self._judged is None:
            return record.verdict
        verdict = self._assessor.replay(record.recording, as_live=True)
        if self._judged is None:
            self._index.outcomes[number] = OUTCOMES.index(verdict.outcome)
        else:
            self._judged[number] = verdict.outcome
        return verdict

    def _state(self, view: View, number: int | None) -> dict[str, Any]:
        state = {"view": view, "number": number, "records": len(self._index.keys), "can_undo": bool(self._undoable)}
        return state | self._progress() | ({} if number is None else self._shown(view, number))

    def _shown(self, view: View, number: int) -> dict[str, Any]:
        key, own = self._index.key(number), self._index.own_label(number)
        label, proposed = self._labels.by_person.get(key), self._labels.by_model.get(key)
        about = {
            "key": key,
            "label": label.label if label else None if own is None else "right" if own else "wrong",
            "proposed": proposed and {"label": proposed.label, "model": proposed.model},
        }
        try:
            record = self._index.record(number)
            return about | sheet(record, None if view == "random" else self._verdict(number, record))
        except InputError as error:
            return about | {"fault": f"This record cannot be read: {error}"}

    def _progress(self) -> dict[str, Any]:
        index, labels = self._index, self._labels
        keys = np.array(index.keys, np.uint64)
        labelled = np.array([int(key, 16) for key in labels.by_person], np.uint64)
        own = np.array(index.own_labels, np.uint8) > 0
        sample: dict[int, tuple[float, bool]] = {}
        counts = Counter[str]()
        for number in np.flatnonzero(np.isin(keys, labelled) | own).tolist():
            label = labels.by_person.get(index.key(number))
            correct = label.correct if label else index.own_label(number)
            counts[{True: "right", False: "wrong", None: "unsure"}[correct]] += 1
            if correct is not None and (label is None or label.chosen == "random"):
                # A guarantee counts each question once.
                sample[index.prompts[number]] = index.confidences[number], correct
        scored = [pair for pair in sample.values() if not math.isnan(pair[0])]
        return {
            "counts": {name: counts[name] for name in ("right", "wrong", "unsure")},
            "sample": len(sample),
            "needed": labels_needed(scored, len(sample), self._max_error),
            "max_error": self._max_error,
            "skipped": index.skipped,
        }
