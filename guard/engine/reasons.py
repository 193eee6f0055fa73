"""A verdict's reason: one plain sentence, which never quotes the answer, since that may be withheld."""

from collections.abc import Sequence

from guard.core.verdict import Verdict
from guard.language.outline import Form

NOT_A_CLAIM = {
    "refusal": "The model itself declined to answer.",
    "clarification": "The model asked a question of its own.",
    "no_claim": "The reply is small talk, an invention or code, and states no fact to check.",
}
FACT_CUT_OFF = "The token limit cut the answer off in the sentence that gives its fact."


def reason_for(figures: Verdict, form: Form, samples: int, panel: int, gaps: Sequence[str]) -> str:
    if figures.confidence is None and figures.error:
        return figures.error
    clauses = _of_samples(figures, form, samples) if samples else [] if panel else [_without_samples(figures)]
    if panel:
        agreeing = round((figures.signals["panel_agreement"] or 0) * panel)
        clauses.append(f"{agreeing} of {panel} answers of other models agree")
    if (figures.signals.get("context_conflict") or 0) > 0.45:
        clauses.append("the context appears to contradict it")
    if (grounding := figures.signals.get("grounding")) is not None and grounding < 0.25:
        clauses.append("the model is about as likely to say so when the image is blanked")
    sentence = "; ".join([", and ".join(clauses), *gaps])
    return f"{sentence[0].upper()}{sentence[1:]}."


def _of_samples(figures: Verdict, form: Form, samples: int) -> list[str]:
    judged = [span.confidence for span in figures.spans if span.confidence is not None]
    doubted = sum(confidence < 0.5 for confidence in judged)
    if form in {"account", "open"}:
        if figures.confidence is None:
            return ["replies to this request differ without being wrong, and the samples dispute nothing in this one"]
        return [f"{samples} samples bear out {len(judged) - doubted} of the {len(judged)} sentences judged"]
    agreeing = round((figures.signals["agreement"] or 0) * samples)
    declining = round((figures.signals["refusal_rate"] or 0) * samples)
    clauses = [f"{agreeing} of {samples} samples agree with the answer"]
    clauses += [f"{declining} declined"] if declining else []
    clauses += [f"{doubted} of its sentences are in doubt"] if doubted > 1 else []
    return clauses + (["the answer hedges"] if figures.markers and (figures.verbal_confidence or 1) < 0.7 else [])


def _without_samples(figures: Verdict) -> str:
    if figures.confidence is None:
        return "with no samples, nothing in the answer or its context shows how far to trust it"
    read = ["its context"] if "context_conflict" in figures.signals else []
    read += ["its wording"] if figures.markers or figures.calibrated else []
    read += ["its token probabilities"] if "token_probability" in figures.signals else []
    return f"the answer was judged by {' and '.join(read)} alone" + (
        ", as no sample could be used" * bool(figures.error)
    )
