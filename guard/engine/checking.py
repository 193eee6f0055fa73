"""Running the checks on one answer's claims."""

from dataclasses import dataclass, replace

from guard.checks.agents.check import agent_step
from guard.checks.agents.choice import choice_of
from guard.checks.custom import run_custom
from guard.checks.documents.check import DocumentsReport, documents, with_repeated_figures
from guard.checks.hedges import HedgesCheck
from guard.checks.identifiers import by_identifier
from guard.checks.panel import panel
from guard.checks.protocol import Evidence, Report
from guard.checks.samples.check import SamplesCheck, SamplesReport
from guard.core.answer import Answer
from guard.core.errors import ModelError, where_raised
from guard.engine.case import Case
from guard.judges.metered import OutOfTimeError
from guard.language.outline import Outline
from guard.models.usable import Usable
from guard.scoring.reports import Reports


@dataclass(frozen=True)
class Checked:
    reports: Reports
    found: Usable
    """The samples that they rest on."""
    error: str | None = None
    """Why the judge failed. Of the built-in checks, only doubts that needed no judge, or came before, count."""
    unjudged: str | None = None
    """Why these are the reports of an earlier round."""
    out_of_time: bool = False
    """They rest on what needed no judge, and on what it had read by the deadline."""

    @property
    def took_other_steps(self) -> bool:
        return any(own.tool_calls or self.reports.choice.is_a_call for own in self.found.samples)

    @property
    def failed(self) -> bool:
        return bool(self.error or self.unjudged or self.out_of_time)


class Checking:
    """The checks that need no samples run once, and the others after each round."""

    def __init__(self, case: Case, answer: Answer, outline: Outline, clusters: bool = True) -> None:
        wanted = bool(case.policy.sampling.max_samples)
        self.evidence = Evidence(
            case.prompt,
            answer,
            outline.form,
            case.judge,
            case.meter.deadline,
            wanted,
            flowing=case.flowing,
            languages=case.languages,
        )
        self._outline, self._checks = outline, case.checks
        self._samples = SamplesCheck(case.scorer.requested, clusters)
        self._hedges = HedgesCheck(case.scorer.lookup)(outline.claims, self.evidence)
        self._agent = agent_step(outline.claims, self.evidence)
        self._documents: DocumentsReport | None = None
        self._custom: dict[str, Report] = {}
        self._earlier: Checked | None = None

    def run(self, found: Usable | None) -> Checked:
        """With None, the policy wants no samples of this answer."""
        wanted = found is not None and (self.evidence.samples_wanted or bool(found.samples or found.losses))
        claims, found = self._outline.claims, found or Usable((), 0, "")
        sampled = replace(
            self.evidence, samples_wanted=wanted, samples=found.samples, panel=found.panel, blank=found.blank
        )
        for name, check in self._checks.items():
            if (again := getattr(check, "needs_samples", False)) or name not in self._custom:
                self._custom[name] = run_custom(
                    name, check, self._outline.all_claims, sampled if again else self.evidence
                )
        choice = choice_of(self.evidence.answer, found.samples, self.evidence.prompt)
        named = by_identifier(self._outline.identifiers, sampled)
        reports = Reports(
            self._outline, wanted, identifiers=named, agent=self._agent, choice=choice, custom=dict(self._custom)
        )
        try:
            self._documents = self._documents or documents(claims, self.evidence)
            if self._documents.error and not isinstance(self._documents.error, OutOfTimeError):
                raise self._documents.error
            own, theirs, late = self._sampled(sampled)
        except Exception as error:
            if self._earlier:  # What fewer samples showed still holds.
                cause = _as_a_clause(error) if isinstance(error, ModelError) else where_raised(error)
                return replace(self._earlier, unjudged=f"later samples could not be judged ({cause})")
            if not isinstance(error, ModelError):
                raise
            return Checked(replace(reports, documents=self._documents or DocumentsReport()), found, str(error))
        reports = replace(
            reports,
            hedges=self._hedges,
            documents=with_repeated_figures(self._documents, sampled),
            samples=own,
            panel=theirs,
        )
        self._earlier = Checked(reports, found) if own.count else None
        return Checked(reports, found, out_of_time=late or self._documents.error is not None)

    def _sampled(self, evidence: Evidence) -> tuple[SamplesReport, SamplesReport, bool]:
        """The samples' report and the panel's, and whether the time ran out, so that wording alone read some."""
        claims = self._outline.claims
        try:
            return self._samples(claims, evidence), panel(claims, evidence) if claims else SamplesReport(), False
        except OutOfTimeError:
            if self._earlier:
                raise
            return *self._sampled(replace(evidence, judge=evidence.judge.without_waiting()))[:2], True


def _as_a_clause(error: ModelError) -> str:
    return str(error).partition(". ")[0].rstrip(".") if isinstance(error, OutOfTimeError) else str(error).rstrip(".")
