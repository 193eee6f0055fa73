"""The part of an evaluation that leads to a decision, in words and rows, for the terminal and the report alike."""

from guard.models.prices import dollars
from guard.offline.evaluation.summary import Summary
from guard.offline.evaluation.tally import Tally
from guard.offline.evaluation.thresholds import ThresholdScore
from guard.offline.evaluation.wording import Table, percent

OUTCOMES = {
    "abstain": "withhold",
    "clarify": "ask back",
    "remove": "remove sentences",
    "mark": "mark sentences",
    "caveat": "add a caveat",
    "forward": "leave as it is",
}


def lead(summary: Summary) -> str:
    name, own, policy = summary.policy_name, summary.tallies[0], summary.policy
    if policy is None:
        edited = own.records - own.withheld - own.outcomes.get("forward", 0)
        return (
            f"Of {own.records:,} replies, {name} would withhold or ask back on {_of(own.withheld, own.records)}, "
            f"and mark or caveat {_of(edited, own.records)}."
        )
    forwards = "would forward" if summary.observes else "forwards"
    if not policy.forwarded:
        return f"{name} {forwards} none of the {policy.claims:,} labelled answers that state something."
    forwarded = round(policy.forwarded * policy.claims)
    return (
        f"Of {policy.claims:,} labelled answers, {name} {forwards} {_of(forwarded, policy.claims)}, and "
        f"{_of(round((policy.error_forwarded or 0) * forwarded), forwarded)} of those are wrong. "
        f"Without the guard, {percent(policy.error_unguarded)} are wrong."
    )


def tally_table(summary: Summary) -> Table:
    tallies = summary.tallies
    rows = [
        (f"Would {words}", *(_of(own.outcomes.get(outcome, 0), own.records) for own in tallies))
        for outcome, words in OUTCOMES.items()
        if outcome != "remove" or any(outcome in own.outcomes for own in tallies)
    ]
    rows += [
        ("  of which unchecked", *(f"{own.unchecked:,}" for own in tallies)),
        ("Extra calls a request", *(f"{own.bill.calls:.1f}" for own in tallies)),
        ("Extra tokens a request", *(f"{own.bill.tokens:,.0f}" for own in tallies)),
        ("Bill for 1,000 requests", *map(_dollars, tallies)),
    ]
    return Table((f"{tallies[0].records:,} records", *(own.policy for own in tallies)), rows)


def rule_table(summary: Summary) -> Table:
    rows = [
        (own.policy, rule.rule, OUTCOMES[rule.outcome], _of(rule.records, own.records))
        for own in summary.tallies
        for rule in own.rules
    ]
    return Table(("Policy", "Rule", "Would", "Records"), rows)


def threshold_table(summary: Summary, current: float) -> Table:
    """A row that does the same as the one above it is left out."""
    chosen = summary.recommendation and summary.recommendation.threshold
    rows, before = [], None
    for row in summary.thresholds:
        notes = [word for word, at in (("now", current), ("recommended", chosen)) if row.threshold == at]
        if notes or (row.forwarded, row.wrong) != before:
            name = (f"{row.threshold:g}" if row.threshold else "none") + f" ({', '.join(notes)})" * bool(notes)
            rows.append((name, *_cells(row)))
        before = row.forwarded, row.wrong
    return Table(
        ("Withhold below", "Forwarded", "Wrong among those", "95% interval", "Right answers lost", "Samples"), rows
    )


def advice(summary: Summary) -> str | None:
    if not (chosen := summary.recommendation):
        return None
    row = next(row for row in summary.thresholds if row.threshold == chosen.threshold)
    rule = f"Withhold below {row.threshold:g}" if row.threshold else "Withhold nothing for its confidence alone"
    return (
        f"{rule}: that forwards {_of(row.forwarded, row.claims)}, of which {_of(row.wrong, row.forwarded)} are wrong, "
        f"and loses {row.right_lost:,} of {row.right:,} right answers. {chosen.why}"
    )


def difference_table(summary: Summary) -> Table:
    labels = {True: "right", False: "wrong", None: "none"}
    rows = [
        (
            own.example.id,
            own.example.question,
            own.example.answer,
            labels[own.correct],
            *map(OUTCOMES.__getitem__, own.outcomes.values()),
        )
        for own in summary.differences
    ]
    return Table(("Id", "Question", "Answer", "Label", *(own.policy for own in summary.tallies)), rows)


def _cells(row: ThresholdScore) -> tuple[str, ...]:
    interval = "{:.1%} to {:.1%}".format(*row.error_interval) if row.error_interval else "n/a"
    counts = _of(row.forwarded, row.claims), _of(row.wrong, row.forwarded)
    return *counts, interval, _of(row.right_lost, row.right), f"{row.mean_samples:.1f}"


def _of(count: int, total: int) -> str:
    return f"{count:,} ({percent(count / total if total else None)})"


def _dollars(own: Tally) -> str:
    usd = own.bill.usd_a_thousand
    return "no price" if usd is None else dollars(usd) if usd else "$0"
