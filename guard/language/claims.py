"""The sentences of an answer that claim something, with their offsets. Reasoning, code and headings are none."""

import re
from dataclasses import dataclass, replace

from guard.core.claim import Fact
from guard.core.lazy import lazy
from guard.language.citations import references_start, without_citations
from guard.language.locales.breaks import QUESTION_MARKS, word_count
from guard.language.locales.current import ENGLISH, language
from guard.language.locales.lexicon import Cue, cue
from guard.language.markdown import blanked, blocks, in_bold
from guard.language.markers import without_hedges
from guard.language.markup import answer_start, without_markup
from guard.language.sentences import sentences
from guard.language.stance import clauses
from guard.language.words import content_words, specifics

_UNFENCED_CODE = re.compile(
    r"^</?\w[^<]*>$|^<\w.*</\w+>$|\) ?(?:=> ?)?\{$|\);$|^(?:const|let|var|def|return|import) \S.*[^.]$"
)
# A brief one, which names its source and says nothing.
_FOOTNOTE = re.compile(r"\[\^\w+\]:(?: \S+){1,8}$")


@dataclass(frozen=True)
class Part:
    """One sentence of an answer."""

    start: int
    end: int
    text: str
    """Without markup, citations and hedges."""
    claims: bool
    stressed: str = ""
    """What the sentence sets in bold, labels aside."""
    facts: tuple[Fact, ...] = ()

    @lazy
    def words(self) -> frozenset[str]:
        return content_words(self.text)


def parts(answer: str, has_documents: bool = False) -> list[Part]:
    start = answer_start(answer)
    prose = " " * start + blanked(answer[start:], "code", "heading", "header")
    found, listed = [], references_start(answer) if has_documents else len(answer)
    for sentence in sentences(prose):
        plain = _as_prose(sentence.text)
        asserted = " ".join(clause.text for clause in clauses(plain) if clause.stance == "asserts")
        text = " ".join(without_hedges(without_citations(asserted, has_documents), "").split())
        is_source = has_documents and _FOOTNOTE.match(sentence.text)
        claims = _claims(text, plain) and sentence.start < listed and not is_source
        found.append(Part(sentence.start, sentence.end, text, claims, " ".join(in_bold(sentence.text))))
    # "¡Buena pregunta!" and "¿Quieres saber más?" are courtesies in any language, beside a sentence that says more.
    said = [replace(part, claims=False) if _is_chatter(part.text) else part for part in found]
    return said if any(part.claims for part in said) else found


def labels(answer: str) -> list[Part]:
    """The headings and table headers, each with its first line alone."""
    start, found = answer_start(answer), []
    for block in blocks(answer[start:], "heading", "header"):
        line = answer[start + block.start : start + block.end].splitlines()[0].rstrip()
        found.append(Part(start + block.start, start + block.start + len(line), _as_prose(line), claims=False))
    return found


def _as_prose(line: str) -> str:
    plain = without_markup(line)
    return ", ".join(cell.strip() for cell in plain.strip("|").split("|")) if plain.startswith("|") else plain


def yes_or_no(sentence: str) -> str | None:
    """Whether it opens with one, as "No, it is not" and "Botanically, yes" do and "No one knows" does not."""
    verdicts: tuple[Cue, ...] = ("yes", "no")
    return next((own for own in verdicts if cue(own).match(sentence[:80])), None)


def _claims(text: str, written: str) -> bool:
    # A line that leads into a list claims something only by a figure: "It fell in 1989, for these reasons:".
    leads_in = written.endswith((":", "：")) and (
        written.lower().startswith("here") or not re.search(r"\d{3}|[$€£]\d", text)
    )
    announces = cue("lead_in").search(text) and (language() == ENGLISH or not specifics(text))
    return any(map(str.isalnum, text)) and not (leads_in or announces or _UNFENCED_CODE.search(written[:300]))


def _is_chatter(text: str) -> bool:
    if re.fullmatch(r"\*+\d{1,2}\.|[^\W\d]+ly!", text):  # The number of a bold item, or "Certainly!"
        return True
    brief = text.endswith(QUESTION_MARKS) or (text.endswith(("!", "！")) and 1 < word_count(text) <= 4)
    return brief and not specifics(text) and not yes_or_no(text)


def is_all_code(answer: str) -> bool:
    return has_code(answer) and not any(part.claims for part in parts(answer))


def has_code(answer: str) -> bool:
    """The answer holds a block of code that is more than a quoted word or number."""
    return any(re.search(r"\w.*[(){}=<>;|-]|\n.*\w", block.code[:500]) for block in blocks(answer, "code"))
