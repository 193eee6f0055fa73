"""guard calibrate"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from guard.cli.description import holes_in_the_guarantee
from guard.cli.judge import assessor_with_working_judge
from guard.cli.reading import ModelLabelsOption, labelled_records, require_share, worked
from guard.cli.terminal import PolicyOption, print_table, warn
from guard.core.errors import InputError
from guard.judges.protocol import name_of, revisions_of
from guard.language.controls import printable
from guard.language.markers import shipped_lookup
from guard.offline.evaluation.labels import LabelledRecord, provenance
from guard.offline.files import check_writable, write_atomically
from guard.policy.loading import load_policy
from guard.scoring.profile import Profile, load_profile
from guard.scoring.scorer import Scorer, live_setup

if TYPE_CHECKING:
    from guard.offline.calibration.examples import Example


def calibrate(
    file: Annotated[str, typer.Argument(help="Labelled records, as `guard record` writes them.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the profile.")],
    max_error: Annotated[
        float | None, typer.Option(metavar="E", help="Certify that at most this share of forwarded answers is wrong.")
    ] = None,
    start_from: Annotated[
        str | None, typer.Option(metavar="PROFILE", help="Start from another model's marker lookup.")
    ] = None,
    policy: PolicyOption = "balanced",
    model_labels: ModelLabelsOption = False,
) -> None:
    """Learn a profile from labelled records: what the model's hedges mean, and confidence as a probability."""
    from guard.offline.calibration.examples import Example
    from guard.offline.calibration.fitting import Fitting

    require_share("--max-error", max_error)
    if max_error and model_labels:
        raise InputError("A guarantee cannot rest on labels that nobody has confirmed. Leave out --model-labels.")
    check_writable(out, file, f"{file}.labels", policy)
    start = load_profile(start_from).markers if start_from else shipped_lookup()
    # The policy may name the very profile that is about to be written.
    assessor = assessor_with_working_judge(load_policy(policy).model_copy(update={"profile": None}))
    records, notes = labelled_records(file, LabelledRecord, model_labels=model_labels, unbiased=bool(max_error))
    for note in notes:
        warn(note)
    if not any(record.has_label for record in records):
        raise InputError(f"No record in {file} has a label. Run `guard review`, or add 'correct' or 'gold' to each.")
    # Small talk draws no samples, so the unlabelled records of a log say nothing of how many the others have.
    source = provenance([record for record in records if record.has_label], assessor.policy)

    if assessor.policy.sampling.max_samples and not (source.setup.max_samples or source.setup.panel):
        warn("These records have no samples, so only the answers' own wording is learned. `guard record` adds them.")

    verifier = assessor.policy.verifier
    if verifier and not any(record.verifier and record.verifier.model == verifier.model for record in records):
        raise InputError(
            f"{policy} has a verifier, and these records hold none of its reviews. Record them with that --policy."
        )

    def examined(record: LabelledRecord) -> tuple[bool, "Example | None"]:
        if (label := record.label(assessor.judge)) is None:
            return False, None
        case, drawn = assessor.recorded(record.recording, as_live=False)
        return True, Example.of(case, record.answer, drawn, label)

    found = worked(records, "Comparing samples", examined)
    examples, labelled = [example for _, example in found if example], sum(has_label for has_label, _ in found)
    judge = name_of(assessor.judge)
    profile = Fitting(assessor.policy, source.model, source.setup, start, judge).profile(examples, max_error)
    profile = profile.model_copy(update={"revisions": revisions_of(assessor.judge, loaded_only=True)})
    write_atomically(out, profile.model_dump_json(indent=2) + "\n")

    right = sum(example.correct for example in examples) / len(examples)
    print(
        f"Fitted on {len(examples):,} labelled answers, of which {right:.0%} are right. Left out: "
        f"{len(records) - labelled:,} with no label, and {labelled - len(examples):,} that state nothing.\n"
    )
    _show(profile)
    print(printable(f"\nWrote {out}. Use it with --profile, or under 'profile' in a policy."))
    scorer = Scorer.of(assessor.policy, profile, None, live_setup(assessor.policy), assessor.judge)
    if scorer.mismatch:
        needed = profile.sampling.model_dump_json(exclude_none=True)
        warn(f"The records differ from {policy}'s settings. Use this profile under a policy with sampling: {needed}")
    for warning in holes_in_the_guarantee(assessor.policy) if profile.guarantee else ():
        warn(warning)


def _show(profile: Profile) -> None:
    from guard.offline.evaluation.wording import learned_table, promise

    part = " They were learned on a third of the labels; the rest tested the threshold." * bool(profile.guarantee)
    if profile.lookup.helps:
        print(
            f"In cross-validation these markers tell right answers from wrong ones, so the profile uses them.{part}\n"
        )
    else:
        print(f"In cross-validation these markers do not tell right from wrong, so the profile ignores them.{part}\n")
    print_table(*learned_table(profile.markers, profile.lookup.counts))
    print()
    print(promise(profile.guarantee) if profile.guarantee else "No threshold is certified; --max-error asks for one.")
