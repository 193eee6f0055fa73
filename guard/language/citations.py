"""How an answer points at its documents. A citation's number is no figure, and its title no name."""

import re

from guard.language.locales.lexicon import own_cue

_KIND = r"(?:passage|document|doc\.?|source|reference|ref\.?|excerpt|snippet|chunk|result|citation)s?"
_NUMBERS = r"\d{1,3}(?:(?: ?[,;&–-] ?| and |, and )\d{1,3}){0,8}"
_PAGE = r"(?:,? (?:pp?\.|pages?|section|§) ?[\d.–-]{1,12})?"
# One grammar both finds a citation's numbers, in the group that matched, and takes it out of its sentence.
_NUMBERED = re.compile(
    rf"(?<!\w)\[\^?(?:{_KIND}[ _:#-]{{0,2}})?((?!\d{{3}}){_NUMBERS}(?:, {_KIND} \d\d?){{0,5}}){_PAGE}\]"
    rf"|\({_KIND}[ :#]{{0,2}}({_NUMBERS}(?:(?:[,;]| and) {_KIND} \d\d?){{0,5}}){_PAGE}\)"
    rf"|【(\d{{1,2}})(?:†[^【】]{{0,40}})?】|<sup>\[?({_NUMBERS})\]?</sup>"
    rf"|(?:\(?\b(?:according to|based on|as (?:\w+ )?in|from|in|see|per) (?:the )?(?:(?:given|provided) )?|^)"
    rf"(?!result|ref){_KIND} #?((?!\d{{3}}){_NUMBERS})\b(?!%|[.,]\d)\)?[,:]?",
    re.IGNORECASE,
)
_FRAMING = re.compile(
    r"\[\d\d?\]|\[\^\w{1,20}\]:?|【[^【】]{1,40}】|^step \d+[.:]|\bin \d+ words\b|(?<=\bpassage) \d+\b"
    r"|\(?\b(?:according to|based on|as (?:\w+ )?in|from|in|see) (?:the )?(?:(?:given|provided) )?"
    r"(?:passages?|context|text|documents?)\b(?: provided)?,",
    re.IGNORECASE,
)
AUTHOR_YEAR = re.compile(r"\((?:[A-Z][^()\d]{1,60},? (?:19|20)\d\d[a-z]?(?:, pp?\. ?[\d–-]+)?(?:; )?){1,5}\)")
# A few words with no amount among them. More than that is something said, and is checked.
_NAME = r"[^\s\[\]()%$€£]{1,80}(?: [^\s\[\]()%$€£]{1,40}){0,5}"
# "[kb-114]" or "(Source: Returns policy)". Beside documents, these point at one; elsewhere they may be facts.
_BY_NAME = re.compile(
    rf"({AUTHOR_YEAR.pattern})|(?i:[\[(](?:sources?|see|per|ref): ({_NAME})[\])]|^\W*sources?:\W* ({_NAME})$)"
    rf"|(?<!\w)\[(?![a-z]+ )(?=\S*[^\W\d])({_NAME})\](?!\()"
)
_BARE_MARK = re.compile(r"(?<=[a-z]{3}) \(\d\)(?=\.?$)|(?:(?<=[a-z]{3})|(?<=[a-z]\.))[¹²³⁴-⁹]{1,2}")
_REFERENCES = re.compile(r"^\W*(?:sources?|references|citations)\W*$", re.IGNORECASE | re.MULTILINE)
_IN_WORDS = r"(?<![\p{Lu}\p{Ll}])(?P<kind>{}) ?\d\d?(?:(?:, ?| \w{1,3} )\d\d?){0,5}(?![.,]?\d)"
_AFTER_NO_SPACE = re.compile(r"(?<=[^\W\x00-\u052f])(?=\[\^?\d)")
_LONGEST_RANGE = 20


def without_citations(text: str, has_documents: bool = False) -> str:
    text = _FRAMING.sub(" ", _NUMBERED.sub(" ", _unspaced_marks(text))).lstrip(": ")
    text = own_cue("documents", _IN_WORDS).sub(lambda found: found["kind"], text) if has_documents else text
    text = _BARE_MARK.sub(" ", _BY_NAME.sub(" ", text)) if has_documents else text
    return re.sub(r" (?=[.,;](?: |$))", "", " ".join(text.split()))


def _unspaced_marks(text: str) -> str:
    """After a Latin letter, "a[1]" is code. Chinese and Korean put no space before a citation."""
    return _AFTER_NO_SPACE.sub(" ", text)


def references_start(answer: str) -> int:
    """Where a closing list of sources begins, or the answer's length."""
    found = [own.start() for own in _REFERENCES.finditer(answer[-3_000:])]
    return len(answer) - len(answer[-3_000:]) + found[-1] if found and found[-1] else len(answer)


def cited_numbers(text: str) -> list[str]:
    found: list[str] = []
    for match in _NUMBERED.finditer(_unspaced_marks(text)):
        for first, last in re.findall(r"(\d+)(?: ?[–-] ?(\d+))?", next(filter(None, match.groups()))):
            found += map(str, range(int(first), max(int(first), int(last or 0)) + 1)[:_LONGEST_RANGE])
    return found


def cited_names(text: str) -> list[str]:
    """What stands in brackets, or after "Source:"."""
    found = (next(filter(None, own.groups())) for own in _BY_NAME.finditer(_NUMBERED.sub(" ", text).strip()))
    return [name for own in found for name in map(str.strip, own.strip("()*_. ").split(";")) if name]
