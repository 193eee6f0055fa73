"""What to do about each finding."""

from guard.offline.diagnosis.explanation import Cause, Outcome

NAMES: dict[Cause, str] = {
    "wording": "prompt wording",
    "underspecification": "underspecification",
    "knowledge_gap": "knowledge gap",
    "reasoning": "reasoning",
    "decoding": "decoding noise",
    "grounding": "grounding",
}
NO_PARAPHRASES = "Give paraphrases of your own, or name a capable model as the policy's probe.model."
_MORE = "Mend any other cause first, or allow more answers."
_ADVICE: dict[Cause, dict[Outcome, str]] = {
    "wording": {
        "found": "Check which wording gets the right answer, and fix it in your prompt template.",
        "not_found": "Rewording the question is unlikely to help.",
    },
    "underspecification": {
        "found": "Say which reading is meant, in the question or the system prompt, or let the policy clarify.",
        "not_found": "The question need not be made more precise.",
        "cannot_tell": "Give two or three readings of your own, or name a capable model as the policy's probe.model.",
    },
    "knowledge_gap": {
        "found": "Put the facts in the prompt, or use a stronger model. Until then, abstain.",
        "not_found": "A steady answer can still be wrong, which only a source or another model can show.",
    },
    "reasoning": {
        "found": "Check the worked answer. If it is right, ask for steps first, or use a reasoning model.",
        "not_found": "Asking for steps is unlikely to help.",
    },
    "decoding": {
        "found": "Harmless to the meaning. If the text must repeat, lower the temperature or ask for a format.",
        "not_found": "A lower temperature would only hide whatever doubt there is.",
    },
    "grounding": {
        "found": "The answer does not rest on the image. Send a clearer or closer one, or use a stronger vision model.",
        "not_found": "The model uses the image.",
        "not_applicable": "Nothing to do.",
    },
}


def advice(cause: Cause, outcome: Outcome) -> str:
    return _ADVICE[cause].get(outcome, _MORE)
