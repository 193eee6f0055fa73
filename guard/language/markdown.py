"""An answer's Markdown, as markdown-it-py reads it. Whatever is not known to be code or layout counts as prose."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

# Models indent prose and draw rules under it, and neither makes code or a heading of it. A line that reads like a
# link's definition, or like HTML, may state a fact. Lists and quotations are told line by line: a fence that is
# indented carelessly inside one would swallow the rest of the answer, and nested ones take quadratic time.
_BLOCK_PARSER = MarkdownIt().disable(["code", "lheading", "reference", "html_block", "list", "blockquote", "inline"])
# It is given a header alone, since it would fill out every short row of a table's body.
_HEADER_PARSER = MarkdownIt("zero").enable("table")
_INLINE_PARSER = MarkdownIt()
_ABOVE_DASHES = re.compile(r"^(?P<header>[^|\n]*+\|.*+)\n(?P<dashes>[ \t]*+[-:|][-:| \t]*+)\r?$", re.MULTILINE)
_ABOVE_A_LIST = re.compile(r"^[ \t]*\*\*[^*\n.]+\*\*:?[ \t]*(?=\r?\n\s{0,8}(?:[-*+]|\d+\.) )", re.MULTILINE)
_QUOTE = re.compile(r"^[ \t]*>.*", re.MULTILINE)
# To CommonMark, the stars of 2*3*4 are emphasis, and the backslash of C:\Users\.config is an escape.
_LITERAL = re.compile(r"(?<=[A-Za-z\d)])\*{1,2}(?=[A-Za-z\d(])|(?<=[A-Za-z:])\\(?=[.\\])")
_HIDDEN, _SHOWN = str.maketrans("*\\", "\ue000\ue001"), str.maketrans("\ue000\ue001", "*\\")
# Most short answers have none of these, and so need no parser.
_MAY_HAVE_BLOCKS = re.compile(r"```|~~~|[#|>]|\*\*")
_MAY_HAVE_INLINE = re.compile(r"[`*_\[<&\\]")
_FORMATTING_TAGS = re.compile(r"</?(?:b|i|em|strong|p|br|answer) ?/?>")
# The parser's time grows faster than a line's length on some runs of brackets. No sentence is this long.
_LONGEST_LINE = 5_000


class Block(NamedTuple):
    kind: Literal["code", "heading", "header", "quote"]
    """A bold line over a list is a heading too. A header is a table's, with its line of dashes."""
    start: int
    end: int
    """Of its whole lines."""
    code: str = ""


def blocks(text: str, *kinds: str) -> list[Block]:
    """Those of these kinds, in order."""
    return [block for block in _blocks(text) if block.kind in kinds] if _MAY_HAVE_BLOCKS.search(text) else []


def rewritten(text: str, found: Iterable[Block], new: Callable[[Block], str]) -> str:
    """The text with each block replaced. One that lies within an earlier one goes with it."""
    pieces, position = [], 0
    for block in found:
        if block.start >= position:
            pieces += [text[position : block.start], new(block)]
            position = block.end
    return "".join(pieces) + text[position:]


def blanked(text: str, *kinds: str) -> str:
    """The text with as many spaces in place of each such block, so that offsets hold."""
    return rewritten(text, blocks(text, *kinds), lambda block: " " * (block.end - block.start))


def plain(line: str) -> str:
    """A line without its emphasis, backticks and link targets."""
    return "".join(text for text, _ in _inline(line))


def cells(row: str) -> list[str]:
    return [plain(cell.strip()) for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))]


def in_bold(line: str) -> list[str]:
    """What a line stresses. Bold words with a colon are a label, and stress nothing."""
    runs = pairwise([*_inline(line), ("", False)])
    return [text for (text, bold), (after, _) in runs if bold and not (text.endswith(":") or after.startswith(":"))]


@lru_cache(maxsize=64)
def _blocks(text: str) -> tuple[Block, ...]:
    breaks = [match.span() for match in re.finditer(r"\r\n?|\n", text)]
    starts, ends = [0, *(end for _, end in breaks)], [*(start for start, _ in breaks), len(text)]
    found = [
        Block(
            "code" if token.type == "fence" else "heading", starts[token.map[0]], ends[token.map[1] - 1], token.content
        )
        for token in _BLOCK_PARSER.parse(text)
        if token.map and token.type in {"fence", "heading_open"}
    ]
    prose = rewritten(text, found, lambda block: " " * (block.end - block.start))
    found += [Block("heading", *match.span()) for match in _ABOVE_A_LIST.finditer(prose)]
    found += [Block("quote", *match.span()) for match in _QUOTE.finditer(prose)]
    found += [Block("header", *match.span()) for match in _ABOVE_DASHES.finditer(prose) if _is_a_header(match)]
    return tuple(sorted(found, key=lambda block: block.start))


def _is_a_header(lines: re.Match[str]) -> bool:
    tokens = _HEADER_PARSER.parse(f"{lines['header'].strip()}\n{lines['dashes'].strip()}"[:_LONGEST_LINE])
    return bool(tokens) and tokens[0].type == "table_open"


def _inline(line: str) -> list[tuple[str, bool]]:
    """Runs of text, and whether each is bold."""
    if len(line) > _LONGEST_LINE or not _MAY_HAVE_INLINE.search(line):
        return [(line, False)]
    runs: list[tuple[str, bool]] = []
    (parsed,) = _INLINE_PARSER.parseInline(_LITERAL.sub(lambda match: match[0].translate(_HIDDEN), line))
    for text, bold in _texts(parsed.children or ()):
        runs[-1:] = [(runs[-1][0] + text, bold)] if runs and runs[-1][1] == bold else [*runs[-1:], (text, bold)]
    return runs


def _texts(tokens: Iterable[Token]) -> Iterator[tuple[str, bool]]:
    depth = 0
    for token in tokens:
        depth += token.nesting if token.tag == "strong" else 0
        if token.content and (token.type == "code_inline" or not _FORMATTING_TAGS.fullmatch(token.content)):
            yield token.content.translate(_SHOWN), depth > 0
