"""An answer's Markdown, as markdown-it-py reads it. Whatever is not known to be code or layout counts as prose."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

# Models indent prose and draw rules under it, and neither makes code or a heading of it. A line that reads like a
# link's definition, or like HTML, may state a fact.
_NOT_BLOCKS = ["code", "lheading", "reference", "html_block"]
_BLOCK_PARSER = MarkdownIt().enable("table").disable([*_NOT_BLOCKS, "inline"])
_INLINE_PARSER = MarkdownIt()
# Most short answers have none of these, and so need no parser.
_MAY_HAVE_BLOCKS = re.compile(r"```|~~~|[#|>]|\*\*")
_MAY_HAVE_INLINE = re.compile(r"[`*_\[<&\\]")
_FORMATTING_TAGS = re.compile(r"</?(?:b|i|em|strong|p|br|answer) ?/?>")
# The parser's time grows faster than a line's length on some runs of brackets. No sentence is this long.
_LONGEST_LINE = 5_000


class Block(NamedTuple):
    kind: Literal["code", "heading", "quote"]
    """A table's header, and a bold line over a list, are headings too."""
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


def in_bold(line: str) -> list[str]:
    """What a line stresses. Bold words with a colon are a label, and stress nothing."""
    runs = pairwise([*_inline(line), ("", False)])
    return [text for (text, bold), (after, _) in runs if bold and not (text.endswith(":") or after.startswith(":"))]


@lru_cache(maxsize=64)
def _blocks(text: str) -> tuple[Block, ...]:
    breaks = [match.span() for match in re.finditer(r"\r\n?|\n", text)]
    starts, ends = [0, *(end for _, end in breaks)], [*(start for start, _ in breaks), len(text)]
    tokens, found = _BLOCK_PARSER.parse(text), []
    for index, token in enumerate(tokens):
        if token.map and (kind := _kind(token, tokens[index + 1 : index + 4])):
            # A table's header takes the line of dashes with it.
            last = min(token.map[1] - (token.type != "thead_open"), len(ends) - 1)
            found.append(Block(kind, starts[token.map[0]], ends[last], token.content))
    return tuple(found)


def _kind(token: Token, following: Sequence[Token]) -> Literal["code", "heading", "quote"] | None:
    if token.type == "paragraph_open" and len(following) == 3 and following[2].type.endswith("list_open"):
        # Inside a list it is an item, such as a name, with details beneath it.
        return "heading" if not token.level and re.fullmatch(r"\*\*[^*\n.]+\*\*:?", following[0].content) else None
    if token.type in {"heading_open", "thead_open"}:
        return "heading"
    return "code" if token.type == "fence" else "quote" if token.type == "blockquote_open" else None


def _inline(line: str) -> list[tuple[str, bool]]:
    """Runs of text, and whether each is bold."""
    if len(line) > _LONGEST_LINE or not _MAY_HAVE_INLINE.search(line):
        return [(line, False)]
    runs: list[tuple[str, bool]] = []
    # To CommonMark, the stars of 2*3*4 are emphasis.
    escaped = re.sub(r"(?<=[A-Za-z\d)])\*{1,2}(?=[A-Za-z\d(])", lambda stars: r"\*" * len(stars[0]), line)
    (parsed,) = _INLINE_PARSER.parseInline(escaped)
    for text, bold in _texts(parsed.children or ()):
        runs[-1:] = [(runs[-1][0] + text, bold)] if runs and runs[-1][1] == bold else [*runs[-1:], (text, bold)]
    return runs


def _texts(tokens: Iterable[Token]) -> Iterator[tuple[str, bool]]:
    depth = 0
    for token in tokens:
        depth += token.nesting if token.tag == "strong" else 0
        if token.type == "code_inline":
            yield token.content.replace(r"\*", "*"), depth > 0
        elif token.content and not _FORMATTING_TAGS.fullmatch(token.content):
            yield token.content, depth > 0
