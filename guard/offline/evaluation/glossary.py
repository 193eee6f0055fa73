"""Each signal in a line."""

_MEANINGS = {
    "confidence": "what the policy decides by",
    "shipped_confidence": "the confidence without the profile",
    "semantic_entropy": "how far the answers' meanings scatter",
    "likelihood_entropy": "that scatter, with likelier answers counting more",
    "graph_entropy": "that scatter, by how far each pair of answers agrees",
    "kernel_entropy": "that scatter, with near meanings counting as partly one",
    "semantic_density": "how close the samples lie to the answer in meaning",
    "lexical_similarity": "how alike all the answers are in wording",
    "verbal_confidence": "how sure the answer says it is",
    "hedging": "how much less sure it sounds than one with no hedge",
    "agreement": "samples that mean the same",
    "entailment": "how far the samples follow from it",
    "consistency": "samples that do not contradict it",
    "overlap": "words shared with the samples, a paraphrase counting in full",
    "wording": "words shared with the samples, to the letter",
    "consensus": "how nearly every sample matches it",
    "dissent": "how many different rivals it has",
    "refusal_rate": "samples that decline or ask back",
    "misfit": "it is the wrong sort of answer, such as no date after 'when'",
    "denial": "it rejects the question's premise",
    "figure": "it recalls a number, which models often guess",
    "question_length": "how long the question is",
    "answer_length": "how long the answer is",
    "coverage": "how much of their wording it has",
    "token_probability": "how likely the model found its own words",
    "perplexity": "the model's surprise at its own words",
    "support": "how well the documents bear out its weakest claim",
    "main_support": "how well they bear out its main point",
    "context_conflict": "how surely they contradict one of its claims",
    "verifier": "the verifier's belief in its weakest claim",
    "underspecified": "how vague the request's words are",
    "readings_differ": "the request's readings lead to different answers",
    "grounding": "how much likelier it is with the image than without",
}


def meaning_of(signal: str) -> str:
    if signal.startswith("panel_") and (own := _MEANINGS.get(signal.removeprefix("panel_"))):
        return f"of other models' answers: {own}"
    return _MEANINGS.get(signal, "from a check of your own")
