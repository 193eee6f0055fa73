"""What all the checks said of one answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from guard.checks.agents.check import AgentReport
from guard.checks.agents.choice import Choice
from guard.checks.documents.check import DocumentsReport
from guard.checks.hedges import HedgesReport
from guard.checks.protocol import Report
from guard.checks.samples.check import SamplesReport
from guard.checks.verifier.check import VerifierReport
from guard.language.outline import Outline


@dataclass(frozen=True)
class Reports:
    outline: Outline
    samples_wanted: bool
    """Samples were asked for, so having none is a loss and not the policy's choice."""
    hedges: HedgesReport = field(default_factory=HedgesReport)
    documents: DocumentsReport = field(default_factory=DocumentsReport)
    identifiers: Report = field(default_factory=Report)
    agent: AgentReport = field(default_factory=AgentReport)
    choice: Choice = field(default_factory=Choice)
    samples: SamplesReport = field(default_factory=SamplesReport)
    panel: SamplesReport = field(default_factory=SamplesReport)
    verifier: VerifierReport = field(default_factory=VerifierReport)
    custom: Mapping[str, Report] = field(default_factory=dict)
    """Those of the user's own checks, by name."""

    @property
    def signals(self) -> dict[str, float]:
        """Of the built-in checks."""
        reports = (self.samples, self.panel, self.hedges, self.documents, self.verifier)
        return {name: value for report in reports for name, value in report.signals.items()}

    @property
    def unconfirmed_detail(self) -> bool:
        """An answer of one sentence adds a name or figure that no sample has, nor does a verifier confirm it."""
        return self.samples.unconfirmed_detail and all(own.standing != "confirmed" for own in self.verifier.scores)

    @property
    def count(self) -> int:
        """The samples that the confidence rests on. A panel alone counts as one."""
        return self.samples.count or min(1, self.panel.count)
