"""What a check is given, and what it reports. The built-in checks and a user's own are called alike."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from guard.core.answer import Answer
from guard.core.claim import Claim, ClaimScore
from guard.core.meter import Deadline
from guard.judges.metered import MeteredJudge
from guard.language.locales.conversation import Languages
from guard.language.outline import Form
from guard.language.prompt import Prompt


@dataclass(frozen=True)
class Evidence:
    """All that the guard knows of one request."""

    prompt: Prompt
    """Has the request's `messages`, its `question`, and the `context` that the answer should rest on."""
    answer: Answer
    form: Form
    judge: MeteredJudge
    """Call it with a list of `Pair` to get an `Entailment` for each."""
    deadline: Deadline
    samples_wanted: bool = False
    """Samples were asked for, so having none is a loss and not the policy's choice."""
    samples: Sequence[Answer] = ()
    """Further answers of the same model. Those that failed, or are cached, empty or cut off, are left out."""
    panel: Sequence[Answer] = ()
    blank: Sequence[Answer] = ()
    """The model's answers with the request's images blanked."""
    flowing: bool = False
    """The answer is streamed by the sentence, so more of it may follow."""
    languages: Languages = field(default_factory=Languages)
    """The tags of the `answer`'s and the `user`'s."""


@dataclass(frozen=True)
class Report:
    """A check's scores, with what it says of the answer as a whole."""

    scores: Sequence[ClaimScore] = ()
    signals: Mapping[str, float] = field(default_factory=dict)
    """Figures for the verdict's `signals`."""
    gaps: Sequence[str] = ()
    """What could not be checked, in words that do not quote the answer. Any makes the verdict `degraded`."""


class Check(Protocol):
    """A function, or an object that can be called. Threads share it.

    It is called once an answer, unless it has `needs_samples = True`: then it is called after each round of samples.
    The trace calls it by its `name`, or else by that of its function or class.
    """

    def __call__(self, claims: Sequence[Claim], evidence: Evidence, /) -> Report | Iterable[ClaimScore]:
        """A score for each claim that it has something to say of."""
