"""guard eval"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from guard.checks.signals import ON_REQUEST
from guard.cli.judge import assessor_with_working_judge
from guard.cli.reading import labelled_records, worked
from guard.cli.terminal import PolicyOption, ProfileOption, print_table, warn
from guard.engine.assessor import Assessor
from guard.language.controls import printable
from guard.offline.evaluation.paraphrased import ParaphrasedRecord
from guard.offline.files import check_writable, write_atomically
from guard.policy.loading import load_policy
from guard.scoring.scorer import Scorer, live_setup

if TYPE_CHECKING:
    from guard.offline.evaluation.summary import Outcome

# These judge few pairs, or none, that a verdict does not need anyway.
_FREE_SIGNALS = ("lexical_similarity", "semantic_density", "grounding")


def evaluate(
    file: Annotated[str, typer.Argument(help="Labelled records, as `guard record` writes them.")],
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write a report to show.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    all_signals: Annotated[
        bool, typer.Option("--all-signals", help="Add graph and kernel entropy, which judge every pair of samples.")
    ] = False,
    policy: PolicyOption = "balanced",
    profile: ProfileOption = None,
) -> None:
    """Measure how well each signal, and the policy, do on labelled records."""
    from guard.offline.evaluation import report as page
    from guard.offline.evaluation import wording
    from guard.offline.evaluation.splits import split_of
    from guard.offline.evaluation.summary import Outcome, summarise

    if report:
        check_writable(report, file, policy, profile)
    loaded = load_policy(policy)
    signals = tuple(dict.fromkeys([*loaded.signals, *(ON_REQUEST if all_signals else _FREE_SIGNALS)]))
    # An answer that `on_error` would raise on is not forwarded either, and should not end the evaluation.
    on_error = "forward" if loaded.on_error == "forward" else "abstain"
    assessor = assessor_with_working_judge(loaded.model_copy(update={"on_error": on_error}), profile)
    thorough = assessor_with_working_judge(assessor.policy.model_copy(update={"signals": signals}), profile)
    records = labelled_records(file, ParaphrasedRecord)

    def judged(record: ParaphrasedRecord) -> Outcome | None:
        label = record.label(assessor.judge)
        if label is None:
            return None
        return Outcome(
            record,
            assessor.replay(record.recording, as_live=True),
            thorough.replay(record.recording, as_live=False),
            label,
            split_of(record, assessor.judge),
        )

    outcomes = [outcome for outcome in worked(records, "Scoring", judged) if outcome]
    summary, notes = summarise(outcomes, len(records) - len(outcomes)), list(_notes(assessor, outcomes))
    if report:
        write_atomically(report, page.report(Path(file).name, assessor, summary, outcomes, notes))
    if as_json:
        print(summary.model_dump_json())
    else:
        print(f"{summary.records:,} records, {summary.unlabelled:,} of them left out for having no label.\n")
        print_table(*wording.signal_table(summary))
        print()
        print_table(*wording.policy_table(summary))
        if summary.wording:
            print(f"\n{wording.paraphrases_read(summary.wording)}")
            for table in wording.split_tables(summary.wording):
                print()
                print_table(*table)
    if report:
        print(printable(f"Wrote {report}."), file=sys.stderr)
    for note in notes:
        warn(note)


def _notes(assessor: Assessor, outcomes: Sequence["Outcome"]) -> Iterator[str]:
    if len({outcome.correct for outcome in outcomes}) == 1:
        yield "All labels are the same, so no AUROC can be given. Add answers of the other sort."
    if assessor.policy.sampling.max_samples and (bare := sum(not outcome.record.samples for outcome in outcomes)):
        yield f"{bare:,} records have no samples. Add them with `guard record`, or use --policy single-call."
    if profile := assessor.profile:
        passed = [outcome.correct for outcome in outcomes if outcome.verdict.guarantee and outcome.action == "forward"]
        if profile.guarantee and passed.count(False) > profile.guarantee.max_error * len(passed):
            yield (
                f"Here {passed.count(False):,} of {len(passed):,} certified answers are wrong, which is over the "
                f"{100 * profile.guarantee.max_error:g}% promised. Unless that is chance, calibrate again."
            )
        cases = [assessor.recorded(outcome.record.recording, as_live=True)[0] for outcome in outcomes]
        scorers = [
            Scorer.of(assessor.policy, profile, None, live_setup(assessor.policy)),
            *(case.scorer for case in cases),
        ]
        yield from sorted({scorer.mismatch for scorer in scorers if scorer.mismatch})
        fitted = set(profile.questions)
        if seen := sum(case.prompt.fingerprint in fitted for case in cases):
            yield f"{seen:,} of these questions were used to fit the profile, so the figures may flatter it."
