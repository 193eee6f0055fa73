"""Whether the rest of a conversation supplies what its last request may leave out."""

import math
import re

from guard.checks.vagueness.weights import shipped_models
from guard.core.answer import text_of
from guard.judges.metered import MeteredJudge
from guard.language.common_words import rarity
from guard.language.prompt import Prompt
from guard.language.purpose import purpose_of
from guard.language.words import STOP_WORDS, content_words, stem

# A longer system prompt is taken to have a subject, since none that long was fitted on.
_LONGEST_PERSONA = 700
# In log-odds. To miss a subject is to nag, which is worse than to miss a vague request.
_SURELY_NONE = -0.5
_SEARCHED_CHARS = 20_000
_SYSTEM = ("system", "developer")
_SET_APART = re.compile(r"</\w+>|\|.*\||[{\[]\"|(?i:context|documents?|sources?):")
_TOPIC = re.compile(
    r"\b(?:(?:questions?|queries|only|expert|tutor|guide|advice) (?:about|on|regarding)|speciali[sz]\w+ in) (?!any)\w"
)


def has_subject(prompt: Prompt, judge: MeteredJudge | None = None) -> bool:
    """There are documents, or some other turn says more than hello, or who the assistant is and how it answers."""
    # A persona is a paragraph of statements too, so a system prompt is judged by its words.
    if any(
        own.message is None or prompt.messages[own.message].get("role") not in _SYSTEM
        for own in prompt.sources.documents
    ):
        return True
    chatting, latest = False, max(i for i, turn in enumerate(prompt.messages) if turn.get("role") == "user")
    for number, turn in enumerate(prompt.messages):
        role, text = turn.get("role"), text_of(turn.get("content"))[: _LONGEST_PERSONA + 1]
        chatting = purpose_of(text) == "small_talk" if role == "user" else chatting and role == "assistant"
        if role in _SYSTEM:
            supplies = (
                len(text) > _LONGEST_PERSONA
                or bool(_TOPIC.search(text) or _SET_APART.search(text))
                or _log_odds(text, judge) > _SURELY_NONE
            )
        else:
            supplies = bool(turn.get("tool_calls")) or (number != latest and not chatting and bool(content_words(text)))
        if supplies:
            return True
    return False


def _log_odds(system_prompt: str, judge: MeteredJudge | None) -> float:
    """By its words alone, a third of personas pass for a subject."""
    models, states = shipped_models(), judge and judge.inner_states(system_prompt)
    return (
        models.inner_subject.of(states) if states else models.subject.sparse_log_odds(subject_features(system_prompt))
    )


def subject_features(system_prompt: str) -> dict[str, float]:
    """Its words, and how many are uncommon. A name counts for nothing, since a persona has one too."""
    words = re.findall(r"[a-z]+", system_prompt.lower())
    uncommon = {
        word for word in re.findall(r"\b[a-z]{3,}", system_prompt) if word not in STOP_WORDS and rarity(word) > 0.6
    }
    return dict.fromkeys(map(stem, words), 1.0) | {"uncommon words": math.log1p(len(uncommon))}


def has_candidates(noun: str, prompt: Prompt) -> bool:
    """The documents have several of what "the plan" could mean, and no turn names one of them."""
    if not re.fullmatch(r"[a-z]{3,}", noun):
        return False
    # As a column or key, "Plan: Team", or as a name, "the Team plan".
    named = re.compile(rf"(?:^|; )(?i:{noun})(?: name)?: ([^;\n]{{1,40}})|\b[Tt]he ([A-Z]\w+) {noun}\b", re.MULTILINE)
    found = {content_words("".join(own)) for own in named.findall(prompt.context[:_SEARCHED_CHARS])} - {
        frozenset[str]()
    }
    if len(found) < 2:
        return False
    earlier = (text_of(turn.get("content")) for turn in prompt.messages if turn.get("role") == "assistant")
    remarks = (remark.text for remark in prompt.sources.remarks)
    said = content_words(" ".join([*earlier, *remarks, prompt.question])[-_SEARCHED_CHARS:])
    return not any(words <= said for words in found)
