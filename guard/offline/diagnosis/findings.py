"""From the meanings under each variation of a question to a finding on each source of uncertainty."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from guard.language.statement import Statement
from guard.offline.diagnosis import information as info
from guard.offline.diagnosis.advice import NO_PARAPHRASES, advice
from guard.offline.diagnosis.explanation import OUTCOMES, Cause, Finding
from guard.offline.diagnosis.information import Labels
from guard.offline.diagnosis.meanings import ASKS_BACK, DOES_NOT_KNOW, NO_ANSWER, USES_A_TOOL, WILL_NOT

_STEADY = 0.75
_SAME_GUESSES = 0.7
# Where the presets clarify on the prompt's score alone.
_VAGUE = 0.7
# Two wordings that are about equally common give this much, and one rare variant does not.
_NOISY = 0.45
_TOO_FEW = "Too few answers could be used."


@dataclass(frozen=True)
class Observed:
    """Groups with too few answers are left out. The first wording is the question as it was asked."""

    meanings: Sequence[Statement]
    wordings: Sequence[Labels]
    texts: Sequence[Sequence[str]]
    """The same answers, normalised."""
    reworded: bool
    """Some wording has other words, and not only other surroundings."""
    readings: Sequence[Labels]
    listed: int | None
    """How many readings there are; None if nobody could list them."""
    vagueness: float
    steps: Labels
    steps_conclude: bool
    """Most worked answers say which is their result."""
    blank: Labels | None
    """None for a request without an image."""

    def mostly(self, meaning: Statement, groups: Sequence[Labels]) -> bool:
        said = [self.meanings[label] for group in groups for label in group]
        return 2 * said.count(meaning) > len(said)


def findings(seen: Observed) -> dict[Cause, Finding]:
    wording, vague = _wording(seen), _underspecification(seen)
    # Unless wordings differ, all their answers show what the model does when it is simply asked.
    usual = seen.wordings[0] if wording.outcome == "found" else [label for own in seen.wordings for label in own]
    reasoning = _reasoning(seen, usual, wording)
    found: dict[Cause, Finding] = {
        "wording": wording,
        "underspecification": vague,
        "knowledge_gap": _knowledge_gap(seen, wording, vague, reasoning),
        "reasoning": reasoning,
        "decoding": _decoding(seen),
        "grounding": _grounding(seen, usual),
    }
    for evasion, doing in ((WILL_NOT, "refuses"), (USES_A_TOOL, "turns to a tool")):
        if seen.mostly(evasion, seen.wordings):
            blind = [cause for cause, own in found.items() if own.outcome == "not_found" or cause == "knowledge_gap"]
            found |= {cause: finding(cause, None, f"The model mostly {doing}, which shows nothing.") for cause in blind}
    return found


def finding(cause: Cause, found: bool | None, evidence: str, figure: float | None = None, **details: float) -> Finding:
    outcome = OUTCOMES[found]
    return Finding(outcome=outcome, figure=figure, evidence=evidence, advice=advice(cause, outcome), details=details)


def without_image() -> Finding:
    return Finding(
        outcome="not_applicable", evidence="The latest turn has no image.", advice=advice("grounding", "not_applicable")
    )


def _between(cause: Cause, groups: Sequence[Labels], called: str) -> Finding:
    split = info.split(groups)
    evidence = (
        f"Of {split.entropy:.2f} nats, {split.mutual_information:.2f} lie between {len(groups)} {called}; "
        f"shuffled answers give {split.by_chance:.2f} (p = {split.p_value:.2g})."
    )
    return finding(cause, split.matters, evidence, split.excess, **asdict(split))


def _wording(seen: Observed) -> Finding:
    if len(seen.wordings) < 2:
        return finding("wording", None, _TOO_FEW)
    found = _between("wording", seen.wordings, "wordings" if seen.reworded else "framings of the same words")
    if seen.reworded or found.outcome == "found":
        return found
    return found.model_copy(update={"outcome": "cannot_tell", "advice": NO_PARAPHRASES})


def _underspecification(seen: Observed) -> Finding:
    tested = _between("underspecification", seen.readings, "readings") if len(seen.readings) > 1 else None
    if seen.mostly(ASKS_BACK, seen.wordings) and not (tested and tested.outcome == "found"):
        return finding("underspecification", True, "The model itself mostly asks what is meant.")
    if tested:
        return tested
    if seen.listed == 1:
        return finding("underspecification", False, "The model sees only one reading.")
    if seen.listed is None and seen.vagueness > _VAGUE:
        evidence = "No readings could be listed, but by its words alone the question leaves something out."
        return finding("underspecification", True, evidence, underspecified=seen.vagueness)
    untested = "No readings could be listed, and its words show nothing missing."
    return finding("underspecification", None, _TOO_FEW if seen.listed else untested, underspecified=seen.vagueness)


def _knowledge_gap(seen: Observed, wording: Finding, vague: Finding, reasoning: Finding) -> Finding:
    """Scatter that another experiment ends is that source's, since the model knew after all."""
    precise = vague.outcome == "found" and len(seen.readings) > 1
    groups = seen.readings if precise else [*seen.wordings, *seen.readings]
    (count, total), found = info.strays(groups), info.scatter(groups)
    evidence = f"With the {'reading' if precise else 'wording'} fixed, {count} of {total} answers stray"
    if _is_beyond_doubt(reasoning) and _is_steady_answer(seen, seen.steps):
        found, evidence = False, f"{evidence}, and step by step the answers settle"
    elif vague.outcome == "found" and not precise and (found is not False or seen.mostly(ASKS_BACK, groups)):
        found, evidence = None, f"{evidence}, but the model may be guessing at what is meant"
    elif seen.mostly(DOES_NOT_KNOW, groups):
        found, evidence = True, "The model itself mostly says that it does not know"
    elif (
        found is not False and _is_beyond_doubt(wording) and any(info.scatter([own]) is False for own in seen.wordings)
    ):
        found, evidence = None, f"{evidence}, but under one wording they agree"
    elif found and seen.readings and info.scatter(seen.readings) is False:
        found, evidence = None, f"{evidence}, but under the readings they agree"
    return finding("knowledge_gap", found, f"{evidence}.", info.mean_entropy(groups), strays=count, answers=total)


def _reasoning(seen: Observed, usual: Labels, wording: Finding) -> Finding:
    if not seen.steps:
        return finding("reasoning", None, _TOO_FEW)
    change, settled = info.narrowing(usual, seen.steps), info.commonest(seen.steps)
    evidence = (
        f"Entropy is {change.before:.2f} without steps and {change.after:.2f} with them (p = {change.p_value:.2g}); "
        f"the answers with steps {'majorise' if change.majorises else 'do not majorise'} those without."
    )
    found = change.matters if info.scatter([usual]) is not False else False
    # A model can also be steadily wrong until it works the answer out.
    moved = settled != info.commonest(usual) and info.split([usual, seen.steps]).matters
    if found and seen.meanings[settled] in NO_ANSWER:
        found, evidence = False, f"{evidence} They settle on giving no answer."
    elif found and 2 * seen.steps.count(settled) <= len(seen.steps):
        found, evidence = None, f"{evidence} No answer has a majority even so."
    elif moved and not found and _is_steady_answer(seen, seen.steps):
        # To a model that wording sways, the request for steps is one more wording.
        sure = seen.steps_conclude and wording.outcome != "found"
        found, evidence = sure or None, f"{evidence} They settle on another answer."
    return finding("reasoning", found, evidence, change.fall, **asdict(change))


def _decoding(seen: Observed) -> Finding:
    texts, meanings = info.mean_entropy(seen.texts), info.mean_entropy(seen.wordings)
    noise = max(0.0, texts - meanings)
    evidence = f"Answers to one wording vary by {texts:.2f} nats in their words, and by {meanings:.2f} in meaning."
    found = (
        noise >= _NOISY and info.scatter(seen.wordings) is not True and not seen.mostly(DOES_NOT_KNOW, seen.wordings)
    )
    return finding("decoding", found, evidence, noise, of_words=texts, of_meanings=meanings)


def _grounding(seen: Observed, usual: Labels) -> Finding:
    if seen.blank is None:
        return without_image()
    if not seen.blank:
        return finding("grounding", None, _TOO_FEW)
    shared, p_value = info.overlap(usual, seen.blank), info.split([usual, seen.blank]).p_value
    top = info.commonest(usual)
    if usual.count(top) >= _STEADY * len(usual):
        same = _is_steady_answer(seen, seen.blank) and info.commonest(seen.blank) == top
    else:  # It guesses, and among the same answers as when it sees nothing.
        same = shared >= _SAME_GUESSES and seen.meanings[top] not in NO_ANSWER
    found = False if p_value <= info.LEVEL else same or None
    evidence = f"{shared:.0%} of the answers stay the same when the image is blanked (p = {p_value:.2g})."
    return finding("grounding", found, evidence, shared, p_value=p_value)


def _is_beyond_doubt(other: Finding) -> bool:
    """One test in fifty passes by chance, which must not hide a gap."""
    return other.outcome == "found" and other.details["p_value"] <= info.LEVEL / 4


def _is_steady_answer(seen: Observed, labels: Labels) -> bool:
    top = info.commonest(labels)
    return labels.count(top) >= _STEADY * len(labels) and seen.meanings[top] not in NO_ANSWER
