"""A verdict's reason: one plain sentence, which never quotes the answer, since that may be withheld."""

from guard._verdict import Verdict

NOT_A_CLAIM = {
    "refusal": "The model itself declined to answer.",
    "clarification": "The model asked a question of its own.",
    "no_claim": "The reply is small talk or an invention, and states no fact to check.",
}


def reason_for(figures: Verdict, samples: int, losses: str) -> str:
    if figures.confidence is None:
        return figures.error or "With no samples, hedges or token probabilities, there is nothing to judge by."
    if not samples:
        read = ["its wording"] if figures.markers else []
        read += ["its token probabilities"] if "token_probability" in figures.signals else []
        cause = ", as no sample could be used" if figures.error else ""
        return f"The answer was judged by {' and '.join(read)} alone{cause}."
    agreeing = round((figures.signals["agreement"] or 0) * samples)
    declining = round((figures.signals["refusal_rate"] or 0) * samples)
    clauses = [f"{agreeing} of {samples} samples agree with the answer"]
    clauses += [f"{declining} declined"] if declining else []
    clauses += ["the answer hedges"] if figures.markers and (figures.verbal_confidence or 1) < 0.7 else []
    return ", and ".join(clauses) + (f"; others could not be used: {losses}." if losses else ".")
