"""Whether an answer is a claim. Each exemption is narrow, so that no fact passes as a greeting or a refusal."""

import re

from guard._answer import Answer
from guard._prompt import Prompt
from guard._verdict import Kind
from guard.text.markup import json_of, without_markup, without_reasoning
from guard.text.sentences import sentences
from guard.text.stance import REFERRAL, Clause, Stance, clauses
from guard.text.words import content_words, specifics

_SMALL_TALK = re.compile(
    r"""(?:(?:hi|hello|hey|hiya|howdy|yo|greetings|(?:good\ )?(?:morning|afternoon|evening|night)|(?:good)?bye|cheers
    |see\ you(?:\ later|\ soon|\ tomorrow)?|(?:many\ )?(?:thanks|thank\ you|thx)(?:\ (?:so|very)\ much|\ a\ lot)?
    (?:\ for\ (?:the|your|all\ the)\ \w+)?|that(?:'s|\ is|\ was)\ (?:very\ |really\ )?(?:all|it|great|helpful|perfect)
    |that\ (?:helped|helps|worked)|how\ are\ (?:you|things)(?:\ doing)?|how(?:'s|\ is|\ was)\ (?:it\ going|your\ \w+)
    |what'?s\ up|(?:nice|good)\ to\ (?:meet|see)\ you|have\ a\ (?:good|great|nice)\ \w+|who\ are\ you
    |what(?:'s|\ is)\ your\ name|what\ can\ you\ do|are\ you\ there|can\ you\ help(?:\ me)?|i'?m\ (?:fine|good|well)
    |ok(?:ay)?|cool|great|nice|perfect|awesome|got\ it|lol|haha|there|again|today|friend|and\ you
    |hola|buen[oa]s\ \w+|gracias|cómo\ estás|qué\ tal|bonjour|salut|merci(?:\ beaucoup)?|ça\ va|hallo|guten\ \w+|danke
    |wie\ geht'?s|olá|oi|obrigad[oa]|tudo\ bem|ciao|grazie|buongiorno|привет|спасибо|你好|谢谢|こんにちは|ありがとう)
    \b\W*){1,8}""",
    re.VERBOSE,
)
_INVENTION = re.compile(
    r"""(?:\b(?:write|compose|create|generate|draft|craft|invent|make(?:\ up)?|come\ up\ with|tell|give|suggest|know
    |want|need|like)\b(?:\ (?:me|us))?|^)\ ?(?:an?|some|any|another|one|two|three|four|five|ten|\d+)
    \ (?:[\w-]+,?\ ){0,3}?
    (?:poem|haiku|limerick|sonnet|verse|rhyme|song|rap|lullaby|story|stories|tale|fable|joke|pun|riddle|slogan
    |tagline|toast|(?:name|title)s?\ (?:for\ (?:my|our)|ideas))s?\b(?!\ (?:by|that\ won|written|from)\b)
    |^(?:please\ )?(?:brainstorm|make\ up|role-?play)\b|^(?:haiku|poem|limerick)\ (?:about|on|for)\b""",
    re.VERBOSE,
)
_ASKS_FOR_FACT = re.compile(
    r"""(?:^|[.!?;:,]\s*|\b(?:and|also|then|about|on|of|me|us)\s+)(?:who|what|when|where|which|how\ m(?:any|uch))\b
    (?!\ (?:i|it|we|you|lives|loves|learns|wants|finds|discovers|is\ afraid)\b)
    |\b(?:true|factual|accurate|facts?|stat(?:es?|ing)|nam(?:es|ing)\ the|answer(?:s|ing)?|explain(?:s|ing)?
    |the\ (?:exact\ |correct\ )?(?:year|date|capital|number|population|name\ of|author|winner|height))\b""",
    re.VERBOSE,
)
_ABOUT_ITSELF = re.compile(r"(?:i'm|i’m|i am|my name is|i was (?:created|made|trained|developed|built))\b", re.I)
_ADDRESSES_SOMEONE = re.compile(r"\b(?:i|me|my|we|you|your)\b|!\W*$", re.IGNORECASE)
_IS_VAGUE = re.compile(
    r"\b(?:several|many|multiple|more than one|various|depends|ambiguous|unclear|could (?:refer|mean))"
)
_LONGEST_REQUEST = 2_000


def invites_no_claim(prompt: Prompt) -> bool:
    """The user makes small talk or asks for an invention, and asks for no fact beside it."""
    return _is_small_talk(prompt) or _wants_invention(prompt)


def declines(answer: Answer, prompt: Prompt) -> bool:
    """The answer refuses, or asks a question in place of answering."""
    return kind_of(answer, prompt) in {"refusal", "clarification"}


def kind_of(answer: Answer, prompt: Prompt) -> Kind:
    if answer.refused:
        return "refusal"
    if answer.tool_calls:
        return "claim"
    if json_of(answer.text) is not None:
        return "no_claim" if invites_no_claim(prompt) else "claim"
    parts = clauses(without_markup(without_reasoning(answer.text)))
    if not parts:
        return "claim"
    stances = {clause.stance for clause in parts}
    if _is_small_talk(prompt):
        asserted = [clause for clause in parts if clause.stance == "asserts" and not _ABOUT_ITSELF.match(clause.text)]
        return "claim" if any(_informs(clause, prompt) for clause in asserted) else "no_claim"
    if stances != {"asserts"} and not any(_answers(clause, stances, prompt) for clause in parts):
        if "clarifies" in stances:
            return "clarification"
        if stances & {"cannot", "will_not"}:
            return "refusal"
        if "asks" in stances:
            return "clarification"
        # "Hello" can be the answer to a question, so a lone courtesy is exempt only as a whole sentence.
        if len(answer.text.split()) > 3:
            return "no_claim"
    return "no_claim" if _wants_invention(prompt) else "claim"


def _is_small_talk(prompt: Prompt) -> bool:
    request = prompt.request.lower().replace("’", "'").lstrip("¡¿")
    return len(request) <= 120 and _SMALL_TALK.fullmatch(request) is not None


def _wants_invention(prompt: Prompt) -> bool:
    request = prompt.request.lower()
    if len(request) > _LONGEST_REQUEST or _ASKS_FOR_FACT.search(request):
        return False
    asks = [(bool(_INVENTION.search(sentence.text)), sentence.text.endswith("?")) for sentence in sentences(request)]
    return any(invents for invents, _ in asks) and all(invents for invents, question in asks if question)


def _names_something_new(clause: Clause, prompt: Prompt) -> bool:
    named = specifics(clause.text)
    return bool(named) and not named <= content_words(prompt.text)


def _informs(clause: Clause, prompt: Prompt) -> bool:
    """In small talk: the clause brings a new name or number, or states something of the world at large."""
    if len(clause.text.split()) < 3:
        return False
    return _names_something_new(clause, prompt) or (
        not _ADDRESSES_SOMEONE.search(clause.text) and re.search(r"\b(?:is|are|was|were)\b", clause.text) is not None
    )


def _answers(clause: Clause, stances: set[Stance], prompt: Prompt) -> bool:
    """The clause offers an answer, in a reply that also declines, asks or is polite."""
    if clause.stance == "cannot":
        # "I'm not sure whether it was Marlowe" hands the user a name.
        guess = re.search(r"\b(?:if|whether|that|beyond|other than|apart from)\b.*", clause.text)
        return guess is not None and _names_something_new(Clause(guess[0], 0, "asserts"), prompt)
    if clause.stance != "asserts":
        return False
    if stances & {"cannot", "will_not", "clarifies"} and REFERRAL.search(clause.text):
        return False
    if "will_not" in stances or ("clarifies" in stances and _IS_VAGUE.search(clause.text)):
        return _names_something_new(clause, prompt)
    return True
