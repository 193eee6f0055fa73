"""A question built from what is missing, for when no model can write one."""

from guard.checks.vagueness.gaps import Gap
from guard.core.verdict import Missing
from guard.language.locales.lexicon import message

_BY_CUE = {
    "office": "Which {word} do you mean: of which country or organisation, and when?",
    "person": 'Who or what do you mean by "{word}"?',
    "thing": 'What do you mean by "{word}"?',
    "pointing": 'What do you mean by "{word}"?',
    "narrowed_noun": "Which one do you mean?",
    "own": "What more can you tell me about your {word}?",
    "other": "What should I compare it with?",
    "local": "Which country or place is this about?",
    "there": "Which place do you mean?",
    "then": "Which date or period do you mean?",
    "some": "What are the exact amounts?",
    "amount": "Which amounts should I use?",
}


def question_about(gap: Gap | None, language: str) -> tuple[str, tuple[Missing, ...]]:
    """The question, and what it asks for. It quotes no more of the user's text than a word or two of letters."""
    if gap is None:
        return message("which", language), ("which",)
    return _BY_CUE.get(gap.cue, "Which {word} do you mean?").format(word=gap.word), gap.missing
