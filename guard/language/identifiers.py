"""The names in an answer that must be right to the letter: links, DOIs, cited titles, packages, imports and methods."""

import builtins
import re
import sys
from collections.abc import Iterator
from functools import reduce
from itertools import islice

from guard.core.claim import Claim, IdentifierKind
from guard.language.common_words import rarity
from guard.language.markdown import blocks
from guard.language.markup import answer_start
from guard.language.sentences import sentences

_LINK = re.compile(r"https?://[^\s<>\"'`\]|]{4,500}")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s<>\"'`\]|]{1,200}")
_INSTALL = re.compile(
    r"\b(?:(?:pip[3x]?|conda|npm|pnpm|gem|cargo|brew|apt(?:-get)?) (?:install|i)|(?:npm|yarn|pnpm|cargo|poetry|uv) add"
    r"|go get|composer require)((?: +[-@\w\"'][^\s`;&|#]{0,100}){1,12})|install\.packages\(([\"'][\w.]+)"
)
_IMPORT = re.compile(
    r"^[ \t]*(?:from|import|use) +([a-z_]\w*)(?![\w ]*(?:,[^\n]{0,200})? from )"
    r"|(?:\bfrom |\brequire\(|\blibrary\()[\"']?(?<=[\"'(])(@?\w[\w/-]*)"
    r'|^[ \t]*(?:import )?"([a-z][\w.-]*/[\w./-]+)"$',
    re.MULTILINE,
)
# A method, or a function whose name has several words: a language's own seldom do.
_METHOD = re.compile(
    r"(?:(?<=[\w)\]])\.|::)([A-Za-z_]\w{2,60})(?=\()|::([a-z]+_\w+)|(?<![\w.])([a-z]+[_A-Z]\w{1,60}|[A-Z]{7,30})(?=\()"
)
_OPTION = re.compile(r"(?<=\s--)([a-z]+-[a-z-]{2,40})\b")
_FROM_IMPORT = re.compile(
    r"^[ \t]*from (?!typing|__)[\w.]+ import ([\w, ]{1,200})|\bimport \{([\w, ]{1,200})\}", re.MULTILINE
)
_DEFINED = re.compile(
    r"\b(?:def|fn|func|function|class|const|let|var)\s+(?:\([^)\n]{0,80}\) )?(\w+)"
    r"|^[^\n.=(]{0,80}?\b(\w+)(?:\([^\n]{0,200}\{| *(?:=|<-))",
    re.M,
)
_INLINE_CODE = re.compile(r"`[^`\n]{1,300}`")
_TITLE = re.compile(r'"([^"\n]{15,250})"|“([^”\n]{15,250})”|(?<!\*)\*([^*\n]{15,250})\*(?!\*)')
_CITES = re.compile(r"\bet al\b|\((?:[^()\n]{0,60}, )?(?:19|20)\d\d\)|\bdoi\b", re.IGNORECASE)
_DENIES = re.compile(
    r"\bno such\b|\bthere(?: is|['’]s) no (?:\S+ ){0,2}(?:package|library|module|method|function|option|paper|page)\b"
    r"|(?:\bnot|n['’]t|\bnever) (?:\w+ ){0,2}(?:exist|aware of|heard of|know of|familiar with|a real)\b",
    re.IGNORECASE,
)
_PART_OF_PYTHON = frozenset(sys.stdlib_module_names).union(*map(dir, (builtins, str, list, dict, set)))
_MOST = 60


def identifiers(answer: str) -> list[Claim]:
    """Each once, where it first stands. Its `value` is the form in which two spellings of it are equal."""
    start = answer_start(answer)
    text = " " * start + answer[start:]
    found: dict[tuple[str, str], Claim] = {}
    for kind, name, at in sorted((*_in_prose(text), *_in_code(text)), key=lambda found: found[2]):
        key = (kind, spelling(name, kind))
        if key not in found and len(found) < _MOST:
            # Prose may name a package before the code installs it.
            at = min(at, text.find(f"`{name}`") + 1 or at)
            found[key] = Claim(name, at, at + len(name), specific=True, value=key[1], identifier=kind)
    return list(found.values())


def spelling(name: str, kind: IdentifierKind) -> str:
    if kind == "link":  # An anchor or a tracker leads to the same page, and arXiv serves one paper under several paths.
        bare = re.sub(r"^https?://(?:www\.)?(?:(?:dx\.)?doi\.org/)?|(?:#|[?&]utm_).*|/$", "", name.casefold())
        return re.sub(r"^arxiv\.org/\w+/([\d.]*\d).*", r"\1", bare).rstrip("/")
    if kind == "title":
        return " ".join(re.findall(r"\w+", name.casefold()))
    return name if kind == "method" else name.casefold().replace("_", "-")


def mentions(text: str, identifier: Claim) -> bool:
    """Anywhere, and in any role: prose may name the package that the answer installs."""
    kind = identifier.identifier or "method"
    plain = text.casefold() if kind == "link" else spelling(text, kind)
    return re.search(rf"(?<!\w)(?<!\w-){re.escape(identifier.value)}(?![\w-]|/\w)", plain) is not None


def without_denials(text: str) -> str:
    """Without the sentences that say that something does not exist. They name it, and do not vouch for it."""
    denials = (own.text for own in sentences(text) if _DENIES.search(own.text)) if _DENIES.search(text) else ()
    return reduce(lambda rest, denial: rest.replace(denial, ""), denials, text)


def _in_prose(text: str) -> Iterator[tuple[IdentifierKind, str, int]]:
    code = blocks(text, "code")
    for match in (*_LINK.finditer(text), *_DOI.finditer(text)):
        link = match[0].rstrip(".,;:!?*_")
        while link.endswith(")") and link.count(")") > link.count("("):
            link = link[:-1].rstrip(".,")
        # An address in code is an example or a placeholder, and a site's front page says little.
        in_code = any(block.start <= match.start() < block.end for block in code)
        if not in_code and ("/" in spelling(link, "link") or "arxiv.org/" in link):
            yield "link", link, match.start()
    for line in re.finditer(r".+", text):
        for match in islice(_TITLE.finditer(line[0]), 1) if _CITES.search(line[0]) else ():  # The next is its journal.
            title = match[match.lastindex or 0].strip(".,*_")
            if len(title.split()) > 2:
                yield "title", title, line.start() + line[0].index(title, match.start())


def _in_code(text: str) -> Iterator[tuple[IdentifierKind, str, int]]:
    stretches = [(block.start, block.end) for block in blocks(text, "code")]
    stretches += [(match.start() + 1, match.end() - 1) for match in _INLINE_CODE.finditer(text)]
    defined = {name for start, end in stretches for names in _DEFINED.findall(text[start:end]) for name in names}
    patterns: list[tuple[IdentifierKind, re.Pattern[str]]]
    patterns = [("package", _INSTALL), ("package", _IMPORT), ("method", _METHOD), ("method", _FROM_IMPORT)]
    patterns += [("method", _OPTION)]
    for start, end in stretches:
        code = text[start:end]
        for kind, pattern in patterns:
            for match in pattern.finditer(code):
                for name in _names(match[match.lastindex or 0]):
                    # Every library has its own `begin` and `send`.
                    plain = kind == "method" and name[1].islower() and rarity(name[1]) < 1
                    if not (plain or name[1] in _PART_OF_PYTHON or name[1] in defined):
                        yield kind, name[1], start + match.start(match.lastindex or 0) + name.start(1)


def _names(listed: str) -> Iterator[re.Match[str]]:
    """Without options, files, versions and aliases."""
    return re.finditer(
        r"(?<![^\s,\"'])(?<!as )(?!as\b)(@?[A-Za-z_][\w/-]*+(?:\.(?!txt|whl|ya?ml)[\w/-]++)*+)(?![.\w])", listed
    )
