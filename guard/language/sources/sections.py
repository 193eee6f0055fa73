"""Which stretches of a system or user message are documents: those under a label, and paragraphs of statements."""

import re
from collections.abc import Iterator

from guard.language.locales.breaks import QUESTION_MARKS, word_count
from guard.language.locales.lexicon import own_cue
from guard.language.markdown import Block, blocks, rewritten
from guard.language.sentences import Sentence, sentences
from guard.language.sources.document import Stretch
from guard.language.sources.records import parsed
from guard.language.sources.splitting import KIND

_SOURCES = (
    r"context|documents?|docs?|passages?|sources?|articles?|excerpts?|snippets?|search results?|knowledge[ _]base"
)
_ANY_TEXT = rf"{_SOURCES}|text|notes|facts|background"
# In the order in which they are believed.
_TAG = re.compile(rf"<(?P<tag>(?:\w+_)?(?:{_ANY_TEXT}|{KIND}s?|kb))\b[^>\n]{{0,400}}>", re.IGNORECASE)
_HEADING = re.compile(
    rf"^[^\w\n]{{0,8}}(?:(?:\w+ )?(?:{_SOURCES})|{_ANY_TEXT})(?: #?\d+)?[^\w\n]{{0,3}}:|^#+ (?:{_ANY_TEXT})\b",
    re.I | re.M,
)
_MENTION = re.compile(rf"\b(?:{_SOURCES}|(?:this|these|the|following) (?:{_ANY_TEXT}))\b[^\n:.?]{{0,60}}:|\"\"\"", re.I)
_INTRODUCTION = re.compile(
    rf"\b(?:following (?:\w+ ){{0,3}}(?:{_SOURCES})|(?:{_SOURCES}) (?:\w+ ){{0,2}}below)\b[^\n.]{{0,80}}\.",
    re.IGNORECASE,
)
_LABEL_END = re.compile(
    r"^[^\w\n]{0,8}(?:question|query|task|instructions?|rules)[^\w\n]{0,8}:(?!.*\n[^\w\n]{0,8}a(?:nswer)?:[ *]*\w)",
    re.I | re.M,
)
# The same for another language, whose words for documents and for a question stand in the braces.
_OWN_HEADING = r"(?m)^[^\w\n]{0,8}(?:\w+ )?{}(?: \w+)?(?: ?#?\d+)?[^\w\n]{0,3}[:：]|^#+ {}"
_OWN_MENTION = r"{}[^\n:：.。?？]{0,60}[:：]"
_OWN_END = r"(?m)^[^\w\n]{0,8}{}[^\w\n]{0,8}[:：]"
_RULED_OFF = re.compile(r"\s*^([-=]{3,})\r?$(?P<within>.*?)^\1\r?$", re.MULTILINE | re.DOTALL)
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y)\b")
HEARSAY = re.compile(r"\W*i(?:'ve| have| was)? (?:think|thought|believe|heard|read|told)\b", re.IGNORECASE)
_ADDRESSES_THE_MODEL = re.compile(
    r"\W*(?:you(?: are|'re| must| should| will)|your (?:task|job|role|name)|please|answer(?!:)|reply|respond|use|be"
    r"|do not|don't|never|always|only (?:answer|use)|keep|avoid|if (?:you|the (?:user|answer|question|context))"
    r"|when (?:you|asked)|summari[sz]e|write|give|tell|explain|say|cite|extract|return (?:only|a|the|json)|based on"
    r"|according to the|given the|(?:the assistant|answers|responses|replies) (?:should|must)|today(?:'s date)? is)\b",
    re.IGNORECASE,
)
# Less than this, with no label, is more likely a remark, or a premise that the answer may rightly correct.
PASSAGE_WORDS = {"system": 12, "developer": 12, "user": 25}
_PROBLEM_WORDS = 100


def stretches_of(whole: str, role: str) -> list[Stretch]:
    """An empty one is a section for documents that a search left empty."""
    first = _label(whole)
    labelled_from = first.start() if first else len(whole)
    text = rewritten(
        whole, blocks(whole, "code"), lambda own: _unless_code(whole, own, role, own.start > labelled_from)
    )
    label = _label(text)
    found = list(_unlabelled(Stretch(text, 0, label.start() if label else len(text)), PASSAGE_WORDS[role]))
    return found + list(_labelled(text, label) if label else ())


def _label(text: str) -> re.Match[str] | None:
    theirs = (own_cue("documents", frame) for frame in (_OWN_HEADING, _OWN_MENTION))
    return next(filter(None, (own.search(text) for own in (_TAG, _HEADING, _MENTION, _INTRODUCTION, *theirs))), None)


def _unless_code(text: str, block: Block, role: str, is_labelled: bool) -> str:
    """A fence labels what it holds as a document, unless that is a program, or JSON that the user is working on."""
    written = text[block.start : block.end]
    fence, _, rest = written.partition("\n")
    if (
        is_labelled
        or (role != "user" and parsed(Stretch.of(block.code)))
        or not re.search(r"[{}=]|;$|\w\(", block.code)
    ):
        return "\n".join(['"""'.ljust(len(fence)), rest])[: len(written)]
    return " " * len(written)


def _unlabelled(stretch: Stretch, least_words: int) -> Iterator[Stretch]:
    """From the first paragraph of statements, with its heading, to the last."""
    places, heading = [], None
    for paragraph in re.finditer(r"\S(?:[^\n]|\n(?![ \t\r]*\n))*+", stretch.text):
        stated, text = _statements(paragraph[0]), paragraph[0].rstrip()
        # What runs straight into a question is that question's premises, as in a word problem, unless it is long.
        least = _PROBLEM_WORDS if text.endswith(QUESTION_MARKS) and "\n" not in text else least_words
        own_story = len(_FIRST_PERSON.findall(text) + own_cue("own_case").findall(text)) > max(1, len(stated) // 2)
        if sum(word_count(re.sub("[,;|]", " ", sentence.text)) for sentence in stated) >= least and not own_story:
            is_whole = not text[: stated[0].start].strip("#*-1.) ")
            start = paragraph.start() + (0 if is_whole else stated[0].start)
            places.append((heading if is_whole and heading is not None else start, paragraph.start() + stated[-1].end))
        heading = paragraph.start() if text.startswith("#") else None
    if places:
        yield stretch.part(places[0][0], places[-1][1])


def _labelled(text: str, label: re.Match[str]) -> Iterator[Stretch]:
    """Up to the last closing tag of its name, or its closing rule; or else up to the last question or instruction."""
    tag = label.groupdict().get("tag")
    if tag and (closed := text.rfind(f"</{tag}>")) > label.start():
        yield Stretch(text, label.start(), closed)
        return
    ruled = _RULED_OFF.match(text, label.end())
    if ruled and text.find(f"\n{ruled[1]}", ruled.end()) < 0:
        yield Stretch(text, *ruled.span("within"))
        return
    endings = (_LABEL_END, own_cue("question", _OWN_END))
    ends = sorted(match.start() for own in endings for match in own.finditer(text, label.end()))
    # The label may be the first document's own, as "Source 1:" is.
    start = label.start() if tag or re.search(r"\d", label[0]) else label.end()
    if label.re is _INTRODUCTION:  # More instructions may follow it, up to the end of its line.
        start += len(text[start:].partition("\n")[0])
    stretch = Stretch(text, start, max(start, (ends or [len(text)])[-1]))
    found = sentences(stretch.text)
    is_empty = not found and (label.re is _HEADING or label[0].endswith("/>"))
    # Only where nothing marks the end can the last sentences be the user's own. One with a figure is content.
    while found and not ends and _instructs(found[-1].text) and not re.search(r"\d.*[^?]$", found[-1].text[:400]):
        stretch = stretch.part(0, found.pop().start)
    if found or is_empty:
        yield stretch


def _statements(text: str) -> list[Sentence]:
    found = sentences(text)
    # Inside a document, "Use cold water" is its content. Instructions stand at the ends.
    while found and _instructs(found[-1].text):
        found.pop()
    return found[next((index for index, own in enumerate(found) if not _instructs(own.text)), len(found)) :]


def _instructs(sentence: str) -> bool:
    return sentence.endswith((*QUESTION_MARKS, ":", "：")) or bool(
        _ADDRESSES_THE_MODEL.match(sentence) or HEARSAY.match(sentence) or own_cue("instructs").search(sentence[:400])
    )
