"""The sentences of an answer that claim something, with their offsets. Reasoning, code and headings are none."""

import re
from dataclasses import dataclass
from functools import cached_property

from guard.text.markers import without_hedges
from guard.text.markup import CODE_BLOCK, answer_start, blanked, without_markup
from guard.text.sentences import sentences
from guard.text.stance import clauses
from guard.text.words import content_words

_LAYOUT = re.compile(
    r"^[ \t]*#{1,6}[ \t].*$|^[ \t]*\|.*\n[ \t]*\|[-:| \t]+\r?$|^[ \t]*\*\*[^*\n]+\*\*:?[ \t\r]*$", re.M
)
_CITATION = re.compile(
    r"\[\d{1,2}\]|(?:\(|\(?\b(?:according to|based on|as (?:\w+ )?in|from|in|see) )(?:the )?(?:(?:given|provided) )?"
    r"(?:(?:passage|document|source)s? \d+(?:(?:, | and |, and )\d+){0,5}|(?:passages?|context|text)\b(?: provided)?,)"
    r"\)?[,:]?|^step \d+[.:]|\bin \d+ words\b|(?<=\bpassage) \d+\b",
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"(?:here (?:is|are)|here['’]s|let['’]s|let me|that['’]s an? \w+ question|what an? \w+ question)\b[^:\d]*$", re.I
)


@dataclass(frozen=True)
class Part:
    """One sentence of an answer."""

    start: int
    end: int
    text: str
    """Without markup, citations and hedges."""
    claims: bool

    @cached_property
    def words(self) -> frozenset[str]:
        return content_words(self.text)


def parts(answer: str) -> list[Part]:
    start = answer_start(answer)
    prose = blanked(blanked(" " * start + answer[start:], CODE_BLOCK), _LAYOUT)
    found = []
    for sentence in sentences(prose):
        plain = without_markup(sentence.text)
        plain = ", ".join(cell.strip() for cell in plain.strip("|").split("|")) if plain.startswith("|") else plain
        asserted = " ".join(clause.text for clause in clauses(plain) if clause.stance == "asserts")
        text = " ".join(without_hedges(_CITATION.sub(" ", asserted), "").split())
        claims = any(map(str.isalnum, text)) and not plain.endswith(":") and not _FILLER.match(text)
        found.append(Part(sentence.start, sentence.end, text, claims))
    return found


def has_code(answer: str) -> bool:
    """The answer holds a block of code that is more than a quoted word or number."""
    return any(re.search(r"\w.*[(){}=<>;|-]|\n.*\w", block["code"][:500]) for block in CODE_BLOCK.finditer(answer))
