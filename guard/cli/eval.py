"""guard eval"""

import random
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from guard.checks.signals import ON_REQUEST
from guard.cli.judge import assessor_for_replays
from guard.cli.reading import ModelLabelsOption, labelled_records, require_share, worked
from guard.cli.terminal import PolicyOption, ProfileOption, print_table, report_error, warn
from guard.language.controls import printable
from guard.offline.evaluation.paraphrased import ParaphrasedRecord
from guard.offline.files import check_writable, write_atomically
from guard.policy.loading import load_policy

if TYPE_CHECKING:
    from guard.offline.evaluation.summary import Summary

# These judge few pairs, or none, that a verdict does not need anyway.
_FREE_SIGNALS = ("lexical_similarity", "semantic_density", "grounding")
# `observe` has the rules of `balanced`, and `thorough` would ask the model again.
_PRESETS = ("balanced", "strict", "single-call", "documents")
_BOUND_BROKEN = 3


def evaluate(
    file: Annotated[str, typer.Argument(help="Records, with labels or without.")],
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Also write a report to show.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the figures as JSON.")] = False,
    all_signals: Annotated[
        bool, typer.Option("--all-signals", help="Add graph and kernel entropy, which judge every pair of samples.")
    ] = False,
    policy: PolicyOption = "balanced",
    profile: ProfileOption = None,
    compare: Annotated[
        list[str] | None, typer.Option(metavar="NAME|FILE", help="Set this policy beside it. May be repeated.")
    ] = None,
    max_error: Annotated[
        float | None,
        typer.Option(
            metavar="E", help="Aim at this share of wrong forwarded answers, and exit with 3 if it is passed."
        ),
    ] = None,
    max_lost: Annotated[
        float | None, typer.Option(metavar="L", help="Exit with 3 if more of the right answers are withheld.")
    ] = None,
    max_withheld: Annotated[
        float | None, typer.Option(metavar="W", help="Exit with 3 if more of all replies are withheld or asked back.")
    ] = None,
    sample: Annotated[
        int, typer.Option(min=1, help="Count outcomes and the bill on this many records, at random.")
    ] = 1000,
    model_labels: ModelLabelsOption = False,
) -> None:
    """Show what a policy would do to your records; and with labels, which threshold to choose."""
    from guard.offline.evaluation import report as page
    from guard.offline.evaluation.cautions import Bounds, cautions
    from guard.offline.evaluation.thresholds import threshold_of
    from guard.offline.evaluation.trial import Trial

    bounds = Bounds(max_error, max_lost, max_withheld)
    for name, bound in bounds._asdict().items():
        require_share(f"--{name.replace('_', '-')}", bound, may_be_zero=True)
    if report:
        check_writable(report, file, f"{file}.labels", policy, profile, *(compare or ()))
    assessors = {name: assessor_for_replays(load_policy(name), profile) for name in (policy, *(compare or ()))}
    read = labelled_records(file, ParaphrasedRecord, model_labels=model_labels)
    # Labelled records are no sample of the traffic: small talk, for one, is never dealt.
    sampled = set(random.Random(0).sample(range(len(read.records)), min(sample, len(read.records))))
    records = [record for number, record in enumerate(read.records) if number in sampled]
    records += [record for number, record in enumerate(read.records) if number not in sampled and record.has_label]
    if not any(record.has_label for record in records):
        own = assessors[policy].policy
        presets = {name: preset for name in _PRESETS if not compare and (preset := load_policy(name))}
        unlike = {name: one for name, one in presets.items() if (one.rules, one.sampling) != (own.rules, own.sampling)}
        judged = (one.model_copy(update={"judge": own.judge, "languages": own.languages}) for one in unlike.values())
        assessors |= {name: assessor_for_replays(one, profile) for name, one in zip(unlike, judged, strict=True)}
    signals = dict.fromkeys([*assessors[policy].policy.signals, *(ON_REQUEST if all_signals else _FREE_SIGNALS)])
    trial = Trial(assessors, tuple(signals))  # type: ignore[arg-type]

    found = worked(records, "Scoring", trial.replayed)
    base = {"extends": "balanced" if policy.lower() == "observe" else policy} | (
        {"profile": profile} if profile else {}
    )
    summary = trial.summary(found, len(sampled), len(read.records), base, max_error)
    notes, broken = [*read.notes, *cautions(trial, found)], list(bounds.broken_by(summary))
    if report:
        outcomes = [own.outcome for own in found if own.outcome]
        write_atomically(report, page.report(Path(file).name, trial.assessor, summary, outcomes, [*broken, *notes]))
    if as_json:
        print(summary.model_dump_json())
    else:
        _show(summary, threshold_of(trial.assessor.policy), file)
    if report:
        print(printable(f"Wrote {report}."), file=sys.stderr)
    for note in notes:
        warn(note)
    for bound_broken in broken:
        report_error(bound_broken)
    if broken:
        raise typer.Exit(_BOUND_BROKEN)


def _show(summary: "Summary", current: float, file: str) -> None:
    from guard.offline.evaluation import decision, wording

    def shown(*tables: wording.Table, words: int = 1) -> None:
        for table in (own for own in tables if own.rows):
            print()
            print_table(*table, words=words)

    print(
        printable(
            f"{summary.records:,} records, {summary.unlabelled:,} of them with no label.\n{decision.lead(summary)}"
        )
    )
    shown(decision.tally_table(summary))
    shown(decision.rule_table(summary), words=3)
    if not summary.policy:
        for rule in summary.tallies[0].rules:
            print(printable(f"\nUnder {summary.policy_name}, {rule.rule!r} would {decision.OUTCOMES[rule.outcome]}:"))
            print("\n".join(f"  {own.id}: {own.question}\n    {own.answer}" for own in rule.examples))
        print(printable(f"\nTo choose a threshold, label some answers: guard review {file}"))
        return
    shown(wording.signal_table(summary), words=2)
    shown(wording.policy_table(summary))
    if len(summary.tallies) > 1:
        print(f"\nThe policies differ on {summary.differing:,} records.")
    if summary.wording:
        print(f"\n{wording.paraphrases_read(summary.wording)}")
        shown(*wording.split_tables(summary.wording))
    shown(decision.threshold_table(summary, current))
    if summary.recommendation:
        print(printable(f"\n{decision.advice(summary)} The policy:\n\n{summary.recommendation.policy}"), end="")
