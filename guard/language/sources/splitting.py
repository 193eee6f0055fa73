"""Telling the documents of one text apart, each with the number and title that it is given."""

import re
from collections.abc import Iterator, Sequence

from guard.language.locales.breaks import word_count
from guard.language.locales.lexicon import own_cue
from guard.language.sources.document import Document, Stretch
from guard.language.sources.reading import passages_of
from guard.language.sources.records import Node, parsed, record_passages

KIND = r"(?:document|doc|passage|source|article|excerpt|snippet|chunk|result|reference)"
_OPENING_TAG = re.compile(rf"<((?:\w+_)?{KIND})(?:\s([^<>]{{0,400}}))?>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""([\w-]+)=(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_TITLE_TAG = re.compile(r"<(title|source|name)>([^<>]{1,200})</\1>", re.IGNORECASE)
_NUMBERED = (
    re.compile(
        rf"^[ \t#*=-]{{0,8}}(?:\[\^?(?:{KIND}[ _:#-]{{0,2}})?(?P<bracketed>[A-Za-z]{{0,4}}[-_]?\d{{1,6}})\]"
        rf"|\[?{KIND} ?#?(?P<worded>\d{{1,6}})\b(?=[ \t*]*(?:[-–—:.(\[\]|]|$)))"
        r"(?: ?\((?P<title>[^()\n]{1,120})\))?[ \t*:.|\]–—-]*",
        re.IGNORECASE | re.MULTILINE,
    ),
    re.compile(r"^\(?(?P<worded>\d{1,2})[.)] ", re.MULTILINE),
)
_NUMBERED_IN_WORDS = r"(?m)^[ \t#*=\[-]{0,8}{} ?#?(?P<worded>\d{1,6})[ \t*]*(?:[-–—:：.\]]|$)[ \t*]*"
_TEXT_WORDS = 8


def documents_in(stretch: Stretch, title: str = "") -> list[Document]:
    if node := parsed(stretch):
        return _hits(node, title) or [Document(tuple(record_passages(node, title)), title=title)]
    parts = list(_tagged(stretch)) or _numbered(stretch)
    found = [Document(tuple(passages_of(part, own or title)), name, own or title) for part, name, own in parts]
    return [document for document in found if document.passages]


def _tagged(stretch: Stretch) -> Iterator[tuple[Stretch, str | None, str]]:
    text = stretch.text
    tags = list(_OPENING_TAG.finditer(text))
    tags = [tag for tag in tags if tag[1] == tags[0][1]]  # A <source> within a <document> is its title.
    if len(tags) == 1 and not tags[0][2]:  # It wraps them all.
        return
    if tags:
        yield stretch.part(0, tags[0].start()), None, ""
    for number, (tag, end) in enumerate(zip(tags, _ends(tags, text), strict=True), 1):
        given = {key.lower(): "".join(values) for key, *values in _ATTRIBUTE.findall(tag[2] or "")}
        inner = _TITLE_TAG.search(text, tag.end(), end)
        title = given.get("title") or given.get("name") or given.get("source") or (inner[2] if inner else "")
        yield stretch.part(tag.end(), end), given.get("index") or given.get("id") or str(number), title


def _numbered(stretch: Stretch) -> list[tuple[Stretch, str | None, str]]:
    text = stretch.text
    labels = list(_NUMBERED[0].finditer(text)) or list(own_cue("documents", _NUMBERED_IN_WORDS).finditer(text))
    if not labels:
        # A plain list numbers documents only if nothing leads into it. Otherwise it is some document's steps.
        items = list(_NUMBERED[1].finditer(text))
        in_order = [int(item["worded"]) for item in items] == list(range(1, len(items) + 1))
        labels = items if items and in_order and not text[: items[0].start()].strip() else []
    parts: list[tuple[Stretch, str | None, str]] = [(stretch.part(0, labels[0].start() if labels else None), None, "")]
    for label, end in zip(labels, _ends(labels, text), strict=True):
        named = label.groupdict()
        parts.append(
            (stretch.part(label.end(), end), named.get("bracketed") or named["worded"], named.get("title") or "")
        )
    return parts


def _ends(openings: Sequence[re.Match[str]], text: str) -> list[int]:
    return [*(own.start() for own in openings[1:]), len(text)][: len(openings)]


def _hits(node: Node, title: str) -> list[Document]:
    """A search's results: a list of objects that each hold a text, alone or as one value of an object."""
    lists = [node] if node.is_list else [own for _, own in node.value if own.is_list]
    if len(lists) != 1 or not lists[0].value or not all(_is_a_hit(own) for _, own in lists[0].value):
        return []
    rest = [] if node.is_list else [(key, own) for key, own in node.value if not own.is_list]
    if len(rest) > 3:  # A record with a list of remarks.
        return []
    found = []
    for number, (_, hit) in enumerate(lists[0].value, 1):
        values = {key.lower(): own.value for key, own in hit.value if isinstance(own.value, str | int)}
        name = next((value for key, value in values.items() if re.search(r"(?:^|_)(?:id|index)$", key)), number)
        found.append(
            Document(tuple(record_passages(hit, is_one_of_many=True)), str(name), str(values.get("title", "")))
        )
    return [*found, Document(tuple(record_passages(node._replace(value=rest), title)))] if rest else found


def _is_a_hit(node: Node) -> bool:
    values = [own.value for _, own in node.value] if isinstance(node.value, list) and not node.is_list else []
    return any(isinstance(value, str) and word_count(value) >= _TEXT_WORDS for value in values)
