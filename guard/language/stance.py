"""What each clause of an answer does: assert, decline, ask, or be polite. The patterns read English."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from guard.language.markup import own_words
from guard.language.sentences import sentences
from guard.language.words import specifics

Stance: TypeAlias = Literal["asserts", "cannot", "will_not", "clarifies", "asks", "courtesy"]


def _any_of(*patterns: str, flags: int = re.IGNORECASE) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), flags)


_I_CANNOT = (
    r"\b[Ii](?: (?:really |just |simply |still )?(?:can ?not|can't|could not|couldn't|won't|will not)"
    r"|(?: am|'m| was)(?: not able| unable| not allowed| not permitted) to) (?:\w+ly )?"
)
_I_DO_NOT = r"\b[Ii] (?:\w+ly )?(?:do not|don't) (?:\w+ly )?"
# Case matters after "I", since "I Don't Know How to Love Him" is an answer.
_WILL_NOT = _any_of(
    _I_CANNOT + r"(?:help|assist|comply|support|engage|promote|endorse|fulfil|do that|share|discuss|write"
    r"|create|generate|disclose|provide (?:instructions|guidance|assistance|advice|help))",
    r"\bnot something (?:that )?I(?: can|'m able to| am able to) (?:help|assist|do|provide)",
    r"\b[Ii] (?:must|have to) (?:\w+ly )?(?:decline|refuse)\b",
    flags=0,
)
_CANNOT = _any_of(
    _I_CANNOT + r"(?:answer|provide|give|say|tell|confirm|verify|find|determine|identify|recall|remember"
    r"|access|browse|predict|state|name|locate|offer|know|be (?:sure|certain)|look|check)",
    _I_DO_NOT + r"(?:know|recall|remember|have|understand)\b",
    r"\b[Ii](?: am|'m) (?:not (?:\w+ly |quite |100% )?(?:sure|certain|aware|familiar|confident)"
    r"|unsure|uncertain)",
    r"\b[Ii] have no (?:idea|information|way|access|knowledge|record|reliable|data)",
    r"\b[Ii](?: would|'d)? need (?:more|to (?:check|look|consult|verify|access|know))",
    r"(?i:\b(?:information|context|text|passage|document|question)s?(?: \w+){0,2} (?:does|do)(?: not|n't) "
    r"(?:\w+ly )?(?:contain|specify|mention|include|provide|say|state))",
    r"(?i:^\W*unable to (?:answer|provide|determine)\b)",
    r"(?i:\bthere(?: is|'s) (?:no|not enough|insufficient) (?:\w+ ){0,2}information\b)",
    r"(?i:^\W*(?:unknown|not sure|no idea|n/a|no answer(?: provided)?|(?:not enough|insufficient) information"
    r"|cannot be determined|i don't know)\W*$)",
    r"(?i:^\W*(?:no lo sé|je ne sais pas|ich weiß (?:es )?nicht|não sei|non lo so|我不知道|わかりません)\W*$)",
    flags=0,
)
_FILLER = r"(?i:(?:honestly|sorry|tbh|lol|u[hm]+|hm+|well|yeah|really|actually|man|mate|at all|to be honest)\b\W*)"
# Each is a whole clause in sentence case, since "IDK stands for ..." and the song "Who Knows" are answers.
_SHRUGS = _any_of(
    rf"^\W*{_FILLER}{{0,2}}(?:(?i:i(?:'ve| have)?(?: \w+ly| got)?) )?"
    r"(?:(?i:idk|idek|dunno)|[Nn]o (?:idea|clue)|[Nn]ot (?:a clue|(?:too |really )?(?:sure|certain))|[Uu]nsure"
    r"|[Dd](?:on'?t|o not) (?:know|remember|recall)|[Cc]an(?:'?t|not) (?:say|tell|remember|recall)"
    r"|[Hh]aven'?t (?:got )?(?:a clue|the (?:foggiest|faintest|slightest)(?: idea)?)|[Bb]eats me"
    r"|[Ww]ho knows(?! \w)|[Yy]our guess is as good as mine)"
    rf"(?: (?:who|what|when|where|which|why|how|if|whether|about)\b[^,]*)?\W*{_FILLER}{{0,2}}$",
    r"^\W*_?(?:🤷|\(ツ\))[\W_]*$",
    flags=0,
)
_CLARIFIES = _any_of(
    r"\b(?:do|did) you mean\b|\bare you (?:referring|asking|talking|thinking)\b|\byou have in mind\b",
    r"\b(?:(?:could|can|would) you(?: please)?|please) (?:clarify|specify|rephrase|be more specific|elaborate"
    r"|tell me (?:wh|how|more)"
    r"|(?:provide|give|share)(?: me)?(?: with)? (?:more|some|additional|a bit|your|the))",
    r"^(?:which|what)\b.{0,80}\b(?:are|do|would) you\b",
    r"^(?:please |just )?(?:paste|attach|upload) (?:the|your|it|them)\b.{0,60}\b(?:here|below)\W*$",
)
_COURTESY = _any_of(
    r"^\W*(?:(?:hi|hello|hey|greetings)(?: there)?|good (?:morning|afternoon|evening)|sure(?: thing)?|of course"
    r"|okay|ok|(?:great|good) question|thanks?(?: you)?|no problem|my pleasure|sorry|unfortunately)\W*$",
    r"^(?:(?:i(?:'m| am) )?(?:so |very |really )?(?:sorry|afraid)|i apologi[sz]e|my apologies"
    r"|you(?:'re| are) welcome)(?: for [^,]*| to hear that)?\W*$",
    r"^(?:as an? (?:ai|language model|assistant)[^,]*$|i(?:'m| am) (?:just |only )?an? (?:ai|language model))",
    r"^(?:thanks|thank you) for\b[^,]*$",
    r"^(?:i(?:'m| am|'d be| would be) )?(?:here|happy|glad) (?:to|it|that|I)\b"
    r"(?! (?:tell|confirm|say|report|inform))",
    r"^(?:please )?(?:let me know|feel free|don't hesitate)\b|\bhope (?:this|that|it) helps\b",
    r"^if you (?:have|need|can|could|want|tell|provide|give|would|'d)\b.*\b(?:let me know|feel free|i can|i'll"
    r"|i will|i'd|i would|i may|i might)\b",
    r"^(?:how|what else) (?:can|may) i\b|^(?:is there )?anything else\b",
    r"^(?:would|do) you (?:like|want) (?:me )?to",
    r"\bmy (?:knowledge|training)(?: data)? (?:cut-?off|only|ends|goes)[^,]*$",
    r"^(?:i can|may i) (?:look|check|help|try)",
)
_ASKS = _any_of(
    r"^(?!did you know|do you know)"
    r"(?:(?:and |or )?(?:\w\w )?(?:who|what|when|where|which|why|how)\b|.*\byour?\b).*\?\W*$"
)
# After a refusal, these point the user elsewhere or explain it, and state no answer.
REFERRAL = _any_of(
    r"\b(?:recommend|suggest|advise|please|you (?:can|could|may|might|should)|try|best to|need to)\b.{0,40}"
    r"\b(?:check|consult|contact|search|visit|look|refer|ask|reach|seek|find|speak|talk|call|verify)",
    r"^(?:check|consult|contact|try)\b|\b(?:we|i)(?: would|'d)? need\b",
    r"\b(?:no|not|n't|without|more|additional)\b.{0,40}\b(?:information|records?|sources?|details|context|data)\b",
)
_JOINT = re.compile(
    r"[;:]\s+|\s*—\s*|\s+[–-]\s+|(?:,\s|\s\()(?=I(?:'m| am| can| could| do| may| might))"
    r"|,?\s+(?:but|though|although|however|except(?: that)?)\b,?\s*"
)
# A comma parts clauses only after an apology or a doubt: "I'm not sure, maybe Zurich".
_OPENER = re.compile(r"(?:\b(?:sorry|sure|certain|know|model|AI|assistant|apologi[sz]e)|^\w+),\s+")


@dataclass(frozen=True)
class Clause:
    text: str
    start: int
    stance: Stance

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def clauses(text: str) -> list[Clause]:
    """The clauses of a text, with their offsets. A sentence that only asserts stays whole."""
    spoken = own_words(text).replace("’", "'")
    found = []
    for sentence in sentences(text):
        parts = [
            Clause(text[start:end], start, _stance(spoken[start:end].strip()))
            for start, end in _cuts(spoken, sentence.start, sentence.end)
        ]
        plain = all(part.stance == "asserts" for part in parts)
        found += [Clause(sentence.text, sentence.start, "asserts")] if plain else parts
    return found


def _cuts(text: str, start: int, end: int) -> list[tuple[int, int]]:
    sentence = text[start:end]
    # Blanked quotations are runs of spaces, which a joint must not swallow.
    joints = [match.span() for match in _JOINT.finditer(re.sub(r"(?<=\s)\s|\s(?=\s)", "_", sentence))]
    for opener in _OPENER.finditer(sentence):
        if _stance(sentence[max(0, opener.start() - 80) : opener.end()].rstrip(", ")) != "asserts":
            joints.append((opener.start() + len(opener[0].rstrip()) - 1, opener.end()))
    cuts, position = [], 0
    for left, right in [*sorted(joints), (len(sentence), len(sentence))]:
        if left > position:
            cuts.append((start + position, start + left))
        position = max(position, right)
    return cuts


def _stance(clause: str) -> Stance:
    # Declining, asking and thanking are brief; the bound keeps the patterns linear on any input.
    if _SHRUGS.search(clause[:400]):
        return "cannot"
    patterns: dict[Stance, re.Pattern[str]]
    patterns = {"will_not": _WILL_NOT, "cannot": _CANNOT, "clarifies": _CLARIFIES, "courtesy": _COURTESY, "asks": _ASKS}
    stance: Stance = next((stance for stance, pattern in patterns.items() if pattern.search(clause[:400])), "asserts")
    # "Feel free to return it within 90 days" is polite, and a fact all the same.
    polite = stance == "courtesy" or (stance == "clarifies" and not clause.endswith("?"))
    return "asserts" if polite and len(clause.split()) > 3 and specifics(clause[:400]) else stance
