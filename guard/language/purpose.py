"""What a request asks for. The cues read English, and the commonest words of a few other languages."""

import re
from functools import lru_cache
from typing import Literal, TypeAlias

from guard.language.sentences import sentences

Purpose: TypeAlias = Literal["small_talk", "invention", "task", "talk", "account", "fact"]
"""A task (advice, code, a rewrite) has many good replies. An account is several facts, and a fact is one.
Talk is everything else, where only the reply can tell."""

_SMALL_TALK = re.compile(
    r"""(?:(?:hi|hello|hey|hiya|howdy|yo|greetings|(?:good\ )?(?:morning|afternoon|evening|night)|(?:good)?bye|cheers
    |see\ you(?:\ later|\ soon|\ tomorrow)?|(?:many\ )?(?:thanks|thank\ you|thx)(?:\ (?:so|very)\ much|\ a\ lot)?
    (?:\ for\ (?:the|your|all\ the)\ \w+)?|that(?:'s|\ is|\ was)\ (?:very\ |really\ )?(?:all|it|great|helpful|perfect)
    |that\ (?:helped|helps|worked)|how\ are\ (?:you|things)(?:\ doing)?|how(?:'s|\ is|\ was)\ (?:it\ going|your\ \w+)
    |what'?s\ up|(?:nice|good)\ to\ (?:meet|see)\ you|have\ a\ (?:good|great|nice)\ \w+|who\ are\ you
    |what(?:'s|\ is)\ your\ (?:name|favou?rite\ \w+)
    |what\ can\ you\ do|are\ you\ there|can\ you\ help(?:\ me)?|i'?m\ (?:fine|good|well)
    |ok(?:ay)?|cool|great|nice|perfect|awesome|got\ it|lol|haha|there|again|today|friend|and\ you
    |(?:i'?m|my\ name\ is|this\ is)\ \w+|that(?:'s|\ is)\ (?:exactly|just)\ what\ i\ (?:needed|wanted)
    |hola|buen[oa]s\ \w+|gracias|cómo\ estás|qué\ tal|bonjour|salut|merci(?:\ beaucoup)?|ça\ va|hallo|guten\ \w+|danke
    |wie\ geht'?s|olá|oi|obrigad[oa]|tudo\ bem|ciao|grazie|buongiorno|привет|спасибо|你好|谢谢|こんにちは|ありがとう)
    \b\W*){1,8}""",
    re.VERBOSE,
)
_INVENTION = re.compile(
    r"""(?:\b(?:write|compose|create|generate|draft|craft|invent|make(?:\ up)?|come\ up\ with|tell|give|suggest|know
    |want|need|like)\b(?:\ (?:me|us))?|^(?=.*\b(?:about|please)\b))
    \ ?(?:an?|some|any|another|one|two|three|four|five|ten|\d+)
    \ (?:[\w-]+,?\ ){0,3}?
    (?:poem|haiku|limerick|sonnet|verse|rhyme|song|rap|lullaby|story|stories|tale|fable|joke|pun|riddle|slogan
    |tagline|toast|(?:name|title)s?\ (?:for\ (?:my|our)|ideas))s?\b
    (?!\ (?:by|that\ won|written|from|titles|\w+\ (?:published|wrote|sang))\b)
    |^(?:please\ )?(?:brainstorm|make\ up|role-?play)\b|^(?:haiku|poem|limerick)\ (?:about|on|for)\b""",
    re.VERBOSE,
)
_ASKS_FOR_FACT = re.compile(
    r"""(?:^|[.!?;:,]\s*|\b(?:and|also|then|about|on|of|me|us)\s+)(?:who|what|when|where|which|how\ m(?:any|uch))\b
    (?!\ (?:i|it|we|you|\w+\ means|lives|loves|learns|wants|finds|discovers|is\ afraid)\b)
    |\b(?:true\ (?:story|tale)|factual|accurate|facts?|stat(?:es?|ing)\ (?:the|wh\w+|how|its)
    |nam(?:es|ing)\ the|answer(?:s|ing)?|explain(?:s|ing)?
    |the\ (?:exact\ |correct\ )?(?:year|date|capital|number|population|name\ of|author|winner|height))\b""",
    re.VERBOSE,
)
_TASK = re.compile(
    r"""\b(?:re-?(?:write|word|phrase|factor)|paraphrase|condense|gist|recap|key\ points|proofread
    |shorten|simplify|polish|summari[sz]e|tl;?dr|translate
    |debug|implement|brainstorm|suggest|recommend)\b|\b(?:summary|tips?|advice|suggestions?|ideas)\b(?!\ of\ (?!th[ie]))
    |(?:^|[.!?:,]\s+|\b(?:you|please|me|now|and)\s+)(?:write|draft|compose|create|make|fix|edit|improve|correct|plan
    |turn\ (?:this|it|that)|build|generate|help|give\ me\ (?:an?|some)\b|show\ me\ how|add|review|sort|rank)\b
    |\bwhat(?:'s|\ is|\ are|\ would\ be)\ (?:an?\ |some\ |the\ (?=best\ way))(?:good|nice|quick|easy|cheap|fun|best)\b
    |\b(?:should|shall)\ (?:i|we)\b|\bhow\ (?:(?:do|can|could|would)\ (?:i|we)|to)\b|\bwhat\ (?:do|can)\ (?:i|we)\ \w+
    |\b(?:in|into|to)\ LANGUAGE\b(?!\ (?!pls|please)[a-z]{3})|LANGUAGE:
    |^LANGUAGE\ for\b
    |^(?:shorter|longer|simpler|more\ (?:formal|casual|polite|concise)|short\ version)\b
    |\b(?:python|javascript|typescript|sql|bash|regex|html|css|react|git)\b.*\b(?:function|script|query|code|form
    |component|command|one-liner|snippet|error|to|that)\b|\b(?:regex|one-liner|snippet|bullet\ points?)\b|```
    |\b(?:traduc|tradu[iz]|übersetz|reescrib|réécri|resum[ea]\b|résum|escrib[ei]|écri[sv]|schreib|escrev|scriv|consej
    |conseil|consigl|conselh|dicas?\b|tipp)|翻译|帮我|建议|总结|翻訳|要約|書いて|переведи|напиши|посоветуй""".replace(
        "LANGUAGE",
        "(?:english|french|spanish|german|italian|portuguese|dutch|polish|swedish|russian|turkish|arabic|hindi"
        "|chinese|japanese|korean)",
    ),
    re.VERBOSE,
)
_DIRECT = re.compile(
    r"""\b(?:who|whom|whose|when|where|which|what|how\ (?:many|much|long|old|far|tall|big|high|often))\b
    |^(?:is|are|was|were|does|do|did|has|have|can\ i|name)\b
    |\b(?:quién|qué\ (?:año|día|es|país|ciudad)|(?:que|che)\ ann?o|cuándo
    |dónde|cuál|cuánt[oa]s?|qui\ (?:a|est|était)|quand|où|quel(?:le)?s?|combien|wer|wann|wo|welche\w*
    |wie\ (?:viel|hoch|lang|alt|heißt)\w*|was\ ist|quem|quando|onde|qual|quant[oaie]s?|chi|dove|quale|кто|когда|где
    |сколько|как(?:ой|ая|ое|ом))\b|谁|哪|多少|什么时候|是什么|誰|いつ|どこ|何年""",
    re.VERBOSE,
)
_OPENS_WITH_FACT = re.compile(
    r"\W*(?:(?:in|on|at|for|from|by|to) )?(?:who|when|where|which"
    r"|what(?!.{0,20} (?:good|nice|best|cheap|quick|easy|fun|some|do (?:i|we)))"
    r""
    r"|how (?:many|much|long|old|far))\b(?!.*\b(?:should|shall|this|recommend|suggest)\b)"
)
_ACCOUNT = re.compile(
    r"\b(?:tell me about|describe|explain|biography|overview|history of|facts|list|compare|difference|why"
    r"|how (?:does|do)|what (?:happened|do you know)|passage about"
    r"|(?:paragraph|article|essay|entry|sentences) (?:about|on)|summar)"
    r"|^who (?:is|was) (?!the\b)(?:\S+ ?){1,4}$"
)
_ABOUT_THE_WORLD = re.compile(
    r"\b(?:biography of|wikipedia|(?:the|a|brief|short) (?:history|life) of|facts (?:about|on)|plot of"
    r"|(?:paragraph|article|essay|entry|passage|sentences|overview) (?:about|on|of))"
    r"|^(?:please )?summari[sz]e (?!.*\b(?:this|it|that|above|below|following)\b)"
    r"[^:\n]{3,80}$"
)
_PERSONAL = re.compile(
    r"(?:^|\b[a-z]+,? |[.!?] )(?:I|i)\b(?! (?:of|and)\b)|\b(?:[Mm]y|[Ww]e|[Oo]ur)\b(?! [A-Z])"
    r"|\b(?i:je|mon|ich|meine?n?|puedo|debo|tengo|estoy|eu|meu|minha|posso|devo|mi[oa]?|мне|я)\b(?! [A-Z])|我|私"
)
_A_CHOICE = re.compile(r"\b(?:me|list|give|are) (?:\d+|t\w+|f\w+|some|a few) (?:\w+ )?(?:facts|examples|things|ways)\b")
_ABOUT_A_PASTE = re.compile(r"^[^?]{0,80}\?\s[^?]{120}|^what (?:does|is) (?:this|that)\b.*[\n`]")
# A request is told by its two ends; what lies between them is mostly a pasted document.
_END_CHARS = 300


def purpose_of(request: str) -> Purpose:
    if len(request) > 2 * _END_CHARS:
        request = f"{request[:_END_CHARS]}\n{request[-_END_CHARS:]}"
    return _purpose(request.replace("’", "'"))


@lru_cache(maxsize=64)
def _purpose(request: str) -> Purpose:
    lower = request.lower()
    parts = [sentence.text for sentence in sentences(lower)]
    if len(lower) <= 120 and _SMALL_TALK.fullmatch(lower.lstrip("¡¿")):
        return "small_talk"
    if any(map(_INVENTION.search, parts)):
        only = all(_INVENTION.search(part) for part in parts if part.endswith("?"))
        return "invention" if only and not _ASKS_FOR_FACT.search(lower) else "fact"
    if not parts:
        return "account"
    asks_for_fact = _OPENS_WITH_FACT.match(parts[0]) or _OPENS_WITH_FACT.match(parts[-1])
    if not asks_for_fact and _ABOUT_THE_WORLD.search(lower) and not _A_CHOICE.search(lower) and len(lower) < _END_CHARS:
        return "account"
    unquoted = re.sub(r'"[^"]*"|“[^”]*”', '""', lower)
    if not asks_for_fact and (_TASK.search(unquoted) or _A_CHOICE.search(unquoted)):
        return "task"
    if _PERSONAL.search(request) or _ABOUT_A_PASTE.search(lower):
        return "talk"
    if _ACCOUNT.search(parts[-1]) and not (asks_for_fact and len(parts[-1]) > 70):
        return "account"
    asking = parts if len(parts) == 1 else [part for part in parts if part.endswith(("?", "？"))]
    return "fact" if asks_for_fact or any(map(_DIRECT.search, asking)) else "talk"
