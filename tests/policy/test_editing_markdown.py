"""A mark or a removal leaves the Markdown around it whole."""

import pytest

from guard.core.findings import Findings
from guard.core.verdict import Span
from guard.policy.editing import edited
from guard.policy.schema import Rule


@pytest.mark.parametrize(
    ("how", "text", "doubted", "expected"),
    [
        ("remove", "**Bad. Good.** Fine.", "**Bad.", "**Good.** Fine."),
        ("remove", "**Good. Bad.** Fine.", "Bad.**", "**Good.** Fine."),
        ("remove", "**Good. Bad.**", "Bad.**", "**Good.**"),
        ("mark", "1. Do:\n   ```\n   a.b()\n   ```\n2. End", "b", "1. Do:\n   ```\n   a.b()\n   ```\n   `b` !\n2. End"),
        ("mark", "Do:\n~~~py\na.b()", "b", "Do:\n~~~py\na.b()\n~~~\n`b` !"),
        (
            "mark",
            "See [it][1].\n\n[1]: https://q.example/a",
            "[1]: https://q.example/a",
            "See [it][1].\n\n[1]: https://q.example/a\n\n<https://q.example/a> !",
        ),
    ],
)
def test_markup_survives_an_edit(how, text, doubted, expected):
    start = text.index(doubted)
    spans = (Span(start=start, end=start + len(doubted), confidence=0.1), Span(start=0, end=0, confidence=0.9))
    found = Findings(kind="claim", status="ok", reason="", spans=spans)
    assert edited(text, found, Rule(then="forward", sentences=how), "!") == expected
