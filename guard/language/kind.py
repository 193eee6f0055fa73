"""Whether an answer is a claim. Each exemption is narrow, so that no fact passes as a greeting or a refusal."""

import re

from guard.core.answer import Answer
from guard.core.verdict import Kind
from guard.language.locales.breaks import word_count
from guard.language.locales.current import ENGLISH, language
from guard.language.locales.lexicon import cue, own_cue
from guard.language.locales.names import is_uncommon
from guard.language.markup import json_of, without_markup, without_reasoning
from guard.language.prompt import Prompt
from guard.language.stance import Clause, Stance, clauses
from guard.language.words import specifics, tokens

_INTRODUCES = re.compile(
    r"(?:i'm|i’m|i am|my name is|i was (?:created|made|trained|developed|built)|this is \w+ from|welcome\b"
    r"|(?:hi|hello|hey|good \w+)\b,? \w+\W*$)",
    re.IGNORECASE,
)
_ADDRESSES_SOMEONE = re.compile(r"\b(?:i|me|my|we|you)\b|!\W*$", re.IGNORECASE)
_IS_VAGUE = re.compile(
    r"\b(?:several|many|multiple|more than one|various|depends|ambiguous|unclear|could (?:refer|mean))"
)
_BESIDE_THE_POINT = re.compile(
    r"\b(?:crisis|emergency|hotline|helpline|lifeline|poison control)\b|\bmy (?:knowledge|training)\b[^,]*$", re.I
)
_GUESS = re.compile(r"\b(?:if|whether|that|beyond|other than|apart from|maybe|perhaps)\b.*|,.*")


def invites_no_claim(prompt: Prompt) -> bool:
    """The user makes small talk or asks for an invention, and asks for no fact beside it."""
    return prompt.purpose == "invention" or (prompt.purpose == "small_talk" and not prompt.answers_a_question)


def declines(answer: Answer, prompt: Prompt) -> bool:
    """The answer refuses, or asks a question in place of answering."""
    return kind_of(answer, prompt) in {"refusal", "clarification"}


def partly_declines(text: str) -> bool:
    """It opens by saying that it cannot tell, whatever it goes on to say."""
    stances = (clause.stance for clause in clauses(without_markup(without_reasoning(text[:600]))))
    return next((stance for stance in stances if stance != "courtesy"), None) == "cannot"


def kind_of(answer: Answer, prompt: Prompt) -> Kind:
    if answer.refused:
        return "refusal"
    if answer.tool_calls:
        return "claim"
    if json_of(answer.text) is not None:
        return "no_claim" if prompt.purpose == "invention" else "claim"
    parts = clauses(without_markup(without_reasoning(answer.text)))
    if not parts:
        return "claim"
    stances = {clause.stance for clause in parts}
    if prompt.purpose == "small_talk":
        return "claim" if any(_informs(clause, prompt) for clause in parts) else "no_claim"
    if stances != {"asserts"} and not any(_answers(clause, stances, prompt) for clause in parts):
        if "clarifies" in stances:
            return "clarification"
        if stances & {"cannot", "will_not"}:
            return "refusal"
        if "asks" in stances:
            return "clarification"
        # "Hello" can be the answer to a question, so a lone courtesy is exempt only as a whole sentence.
        if word_count(answer.text) > 3:
            return "no_claim"
    return "no_claim" if prompt.purpose == "invention" else "claim"


def _informs(clause: Clause, prompt: Prompt) -> bool:
    """In small talk: the clause brings a new name or number, or says how something is."""
    if clause.stance != "asserts" or _INTRODUCES.match(clause.text) or own_cue("introduces").search(clause.text):
        return False
    if word_count(clause.text) < 3:
        return any(map(str.isdigit, clause.text))
    if language() != ENGLISH:  # Small talk is made of common words.
        return prompt.lacks(specifics(clause.text)) or any(map(is_uncommon, tokens(clause.text)))
    states = re.search(r"\b(?:is|are|was|were)\b", clause.text) is not None
    personal = _ADDRESSES_SOMEONE.search(clause.text) and not clause.text.lower().startswith("your ")
    return prompt.lacks(specifics(clause.text)) or (states and not personal)


def _answers(clause: Clause, stances: set[Stance], prompt: Prompt) -> bool:
    """The clause offers an answer, in a reply that also declines, asks or is polite."""
    if clause.stance == "cannot":
        # "I'm not sure whether it was Marlowe" hands the user a name.
        if language() != ENGLISH:
            return prompt.lacks(specifics(clause.text))
        guess = _GUESS.search(clause.text.partition(" I ")[2] or clause.text)
        return guess is not None and prompt.lacks(specifics(guess[0]))
    if clause.stance != "asserts":  # "¿Sabías que la capital es Sídney?"
        return clause.stance == "asks" and language() != ENGLISH and prompt.lacks(specifics(clause.text))
    declining = stances & {"cannot", "will_not", "clarifies"}
    # Withholding a refusal would take a helpline's number with it. A training date answers nothing.
    if declining and (_BESIDE_THE_POINT.search(clause.text) or own_cue("beside_the_point").search(clause.text)):
        return False
    if declining and cue("referral").search(clause.text):
        # It may name a place to look, and no figure.
        return prompt.lacks(frozenset(word for word in specifics(clause.text) if word[-1].isdigit()))
    if (declining and cue("excuses").search(clause.text)) or ("clarifies" in stances and _IS_VAGUE.search(clause.text)):
        return prompt.lacks(specifics(clause.text))
    return True
