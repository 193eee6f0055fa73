"""One request under one policy: all that the loop is given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from guard.checks.protocol import Check
from guard.checks.vagueness.probe import ProbeResult
from guard.checks.verifier.review import Review
from guard.core.meter import Meter
from guard.engine.rounds import rounds
from guard.engine.script import Script
from guard.engine.shown import Shown
from guard.judges.metered import MeteredJudge
from guard.language.locales.conversation import Languages
from guard.language.prompt import Prompt
from guard.policy.schema import Panelist, Policy
from guard.scoring.scorer import Scorer

if TYPE_CHECKING:
    from guard.engine.checking import Checked


@dataclass(frozen=True)
class Case:
    prompt: Prompt
    policy: Policy
    judge: MeteredJudge
    meter: Meter
    scorer: Scorer
    stops_early: bool
    checks: Mapping[str, Check] = field(default_factory=dict)
    """The user's own, by name."""
    can_probe: bool = False
    """The probe's model could list readings, so the prompt's own score does not decide."""
    live: bool = False
    """Models can be asked; the samples are not recorded ones."""
    structured: bool = False
    """The caller will parse the reply, so no prose may be written into it."""
    may_hide_tools: bool = False
    """It must not be repeated if the response shows that the provider runs tools for it."""
    has_one_choice: bool = True
    skipped: str | None = None
    """Why the request is not assessed, if that is on purpose."""
    script: Script | None = None
    repairs: bool = False
    """The caller's model can be asked, and the adapter can put another answer in this one's place."""
    is_portable: bool = False
    """Another model can be sent all of the request: its turns, and any schema that the answer must fit."""
    unsampled: bool = False
    """The samples say nothing of this answer."""
    answering: Panelist | None = None
    """The model that gave the answer, if that is not the caller's."""
    review: Review | None = None
    """The verifier's, if a record holds it."""
    probed: ProbeResult | None = None
    """What the probe found, if a record holds that."""
    checked: dict[int, "Checked"] | None = None
    """By the count of samples, for the replays of one record under policies that differ in their rules alone."""
    shown: Shown | None = None
    """What a stream has shown of the answer already."""
    flowing: bool = False
    """Each sentence is judged as if the answer were long, so that it need not be judged again when more follow."""
    languages: Languages = field(default_factory=Languages)

    @property
    def rounds(self) -> tuple[int, ...]:
        return rounds(self.policy.sampling, self.stops_early, self.prompt)
