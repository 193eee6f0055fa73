"""How often `guard explain` names a scripted model's one fault, and how well it drops a changed question."""

import argparse
from collections import Counter

from benchmarks.faulty_models import FAULTS, FaultyModel
from benchmarks.recordings import own_rows, remember_judged_pairs, share, table
from guard import Explanation, Policy, load_policy
from guard.core.meter import Meter
from guard.judges.cascade import Cascade
from guard.judges.metered import MeteredJudge
from guard.judges.registry import judge_for
from guard.language.prompt import Prompt
from guard.offline.diagnosis.fidelity import changes
from guard.offline.diagnosis.inquiry import Inquiry
from guard.offline.diagnosis.plan import Scope


def explained(fault: str | None, seed: int) -> tuple[Explanation, FaultyModel]:
    model, policy = FaultyModel(fault, seed), load_policy("balanced")
    params = {"messages": model.messages}
    return Inquiry(Prompt.of(model.messages), model, params, policy, judge_for(policy.judge), Scope()).explain(), model


def diagnoses(seeds: range) -> str:
    rows = []
    for fault in (*FAULTS, None):
        runs = [explained(fault, seed) for seed in seeds]
        causes = [set(explanation.causes) for explanation, _ in runs]
        named = share([fault in found for found in causes]) if fault else ""
        others = share([bool(found - {fault}) for found in causes])
        rows.append([fault or "none", named, others, max(model.answered for _, model in runs)])
    return table(["Fault", "Named", "Another cause named", "Most answers drawn"], rows)


def paraphrases(held: bool) -> str:
    rows = own_rows("paraphrases", held=held)
    cascade = Cascade("", MeteredJudge(judge_for(Policy().judge), Meter(3600)))
    found = [changes(row["question"], [row["same"], row["changed"]], cascade) for row in rows]
    missed = Counter(row["change"] for row, (_, change) in zip(rows, found, strict=True) if not change)
    kept, dropped = share([not same for same, _ in found]), share([bool(changed) for _, changed in found])
    return (
        f"Of {len(rows)} faithful paraphrases {kept} are kept; of as many changed, {dropped} dropped. Missed: {missed}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--fitting-half", dest="held", action="store_false", help="the seeds and pairs used in building"
    )
    held = parser.parse_args().held
    remember_judged_pairs()
    print(diagnoses(range(1000, 1200) if held else range(100)), paraphrases(held), sep="\n\n")


if __name__ == "__main__":
    main()
