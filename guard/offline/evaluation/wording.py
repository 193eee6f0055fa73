"""Findings in words and rows, for the terminal and the report alike."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from guard.language.markers import Lookup, shipped_lookup
from guard.offline.evaluation.glossary import meaning_of
from guard.offline.evaluation.splits import PARTS, PartScore, WordingSummary
from guard.offline.evaluation.summary import Outcome, SignalScore, Summary
from guard.scoring.profile import Guarantee

NO_MARKER = "(no marker)"
_MOST_MARKERS = 30


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"


def promise(guarantee: Guarantee) -> str:
    return (
        f"With {guarantee.confidence:.0%} confidence, at most {100 * guarantee.max_error:g}% of forwarded answers are "
        f"wrong, for traffic like the calibration set. The threshold is {guarantee.threshold:.3f}: it forwarded "
        f"{guarantee.forwarded:,} of {guarantee.tested:,} test answers ({guarantee.forwarded / guarantee.tested:.0%}), "
        f"of which {guarantee.wrong:,} were wrong."
    )


def policy_table(summary: Summary) -> Table:
    scores = {summary.policy_name: summary.policy, **summary.compared} if summary.policy else {}
    would = "would be " * summary.observes
    shares = {
        "Wrong, without the guard": "error_unguarded",
        f"{would}forwarded".capitalize(): "forwarded",
        "Wrong, of those forwarded": "error_forwarded",
        f"{would}withheld".capitalize(): "abstained",
        f"{would}asked back".capitalize(): "clarified",
        f"Wrong answers {'that ' * summary.observes}{would}withheld": "wrong_withheld",
        f"Right answers {'that ' * summary.observes}{would}withheld": "right_withheld",
    }
    rows = [
        ("Answers that state something", *(f"{own.claims:,}" for own in scores.values())),
        *((name, *(percent(getattr(own, key)) for own in scores.values())) for name, key in shares.items()),
        ("Unassessed", *(f"{own.unassessed:,}" for own in scores.values())),
        ("Samples a question", *(f"{own.mean_samples:.1f}" for own in scores.values())),
    ]
    return Table(("By the labels", *scores), rows)


def signal_table(summary: Summary) -> Table:
    rows = [
        (
            name,
            meaning_of(name),
            f"{score.answers:,}",
            *_ranking(score),
            f"{score.ece:.3f}",
        )
        for name, score in summary.signals.items()
    ]
    return Table(("Signal", "What it measures", "Answers", "AUROC", "95% interval", "ECE"), rows)


def paraphrases_read(summary: WordingSummary) -> str:
    return (
        f"{summary.dropped:,} of {summary.paraphrases:,} paraphrases were dropped for changing the question. "
        f"Records with enough answers left to split their entropy: {summary.records:,}."
    )


def split_tables(summary: WordingSummary) -> list[Table]:
    parts = [
        (PARTS[name], *map(_figure, (part.mean, part.mean_right, part.mean_wrong)), *_ranking(part))
        for name, part in summary.parts.items()
    ]
    outcomes = [
        (name.replace("_", " ").capitalize(), f"{own.records:,}", percent(own.wrong))
        for name, own in summary.outcomes.items()
    ]
    header = ("Nats", "Mean", "Right", "Wrong", "AUROC", "95% interval")
    return [Table(header, parts), Table(("Wording as a cause", "Records", "Wrong"), outcomes)] if parts else []


def learned_table(lookup: Lookup, counts: Mapping[str, int]) -> Table:
    """What the model means by the phrases that it uses most, beside what people mean."""
    rows = [
        (phrase or NO_MARKER, f"{count:,}", _by_people(phrase), f"{lookup.value([phrase] if phrase else []):.2f}")
        for phrase, count in Counter(counts).most_common(_MOST_MARKERS)
    ]
    return Table(("Phrase", "Answers", "People mean", "The model means"), rows)


def observed_table(outcomes: Sequence[Outcome], learned: Lookup | None) -> Table:
    """The same for an evaluation, with how often those answers were right."""
    claims = [outcome for outcome in outcomes if outcome.verdict.verbal_confidence is not None]
    uses = [(phrase, claim.correct) for claim in claims for phrase in dict.fromkeys(claim.verdict.markers or [""])]
    counts, right = Counter(phrase for phrase, _ in uses), Counter(phrase for phrase, correct in uses if correct)
    table = learned_table(learned or shipped_lookup(), counts)
    shares = [percent(right[phrase] / count) for phrase, count in counts.most_common(_MOST_MARKERS)]
    width = 4 if learned else 3
    rows = [(*row[:width], share) for row, share in zip(table.rows, shares, strict=True)]
    return Table((*table.header[:width], "Right here"), rows)


def _figure(value: float | None) -> str:
    return "n/a" if value is None else f"{value:.3f}"


def _ranking(score: SignalScore | PartScore) -> tuple[str, str]:
    return _figure(score.auroc), "{:.2f} to {:.2f}".format(*score.auroc_interval) if score.auroc_interval else "n/a"


def _by_people(phrase: str) -> str:
    people = shipped_lookup()
    value = people.values.get(phrase) if phrase else people.no_marker
    return "new" if value is None else f"{value:.2f}"
