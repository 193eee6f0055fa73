import pytest

from guard.language.claims import parts
from guard.language.markup import json_of, own_words, without_markup


def claims(answer):
    found = [part for part in parts(answer) if part.claims]
    assert all(answer[part.start : part.end].strip() for part in found)
    return [part.text for part in found]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("**Paris** is _big_, and ***old***", "Paris is big, and old"),
        ("See [the *Forth* Bridge](https://example.org/a_(b))", "See the Forth Bridge"),
        ("`a*b` and 2*3*4 and 2 * 3 and 2**8", "a*b and 2*3*4 and 2 * 3 and 2**8"),
        ("Call `__init__` on snake_case_name", "Call __init__ on snake_case_name"),
        ("AT&amp;T sells a List<String> in <b>bold</b>", "AT&T sells a List<String> in bold"),
        (r"\(\boxed{42}\) costs \$5", "42 costs $5"),
        ("> 5", "> 5"),
        (r"C:\Users\.config", r"C:\Users\.config"),
    ],
)
def test_markup_goes_and_what_only_looks_like_it_stays(written, plain):
    assert without_markup(written) == plain


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("# Bridges\nIt opened in 1890.", ["It opened in 1890"]),
        ("**Facts**\n- It opened in 1890.", ["It opened in 1890"]),
        ("1. **Forth Bridge**\n   - It opened in 1890.", ["Forth Bridge", "It opened in 1890"]),
        ("| Name | Year |\n|---|---|\n| Forth | 1890 |", ["Forth, 1890"]),
        ("Name | Year\n--- | ---\nForth | 1890", ["Forth | 1890"]),
        ("1. Run it:\n   ```sh\n   make 1890\n   ```\n2. It is done.", ["It is done"]),
        ("1. Run it:\n   ```\n   make 1890\n```\nIt is done.", ["It is done"]),
        ("1. # of moons: 95", ["of moons: 95"]),
        ("````\n```\nmake 1890\n```\n````\nIt is done.", ["It is done"]),
        ("1887.", ["1887"]),
        ("It opened in 1890.\n---", ["It opened in 1890"]),
        ("Yes.\n\n    It opened in 1890.", ["Yes", "It opened in 1890"]),
        ("> " * 40 + "It opened in 1890.", ["It opened in 1890"]),
    ],
)
def test_code_and_layout_claim_nothing_and_hide_no_sentence(answer, expected, newline):
    assert [text.rstrip(".") for text in claims(answer.replace("\n", newline))] == expected


def test_a_quotation_is_not_in_the_models_own_words_and_offsets_hold():
    text = '> I think so\n\nHe said "maybe".\n```\nperhaps\n```\nIt is probably so.'
    assert own_words(text).split() == ["He", "said", ".", "It", "is", "probably", "so."]
    assert own_words(text).index("probably") == text.index("probably")


def test_fenced_json_is_json_only_when_nothing_stands_beside_it():
    assert json_of('```json\n{"year": 1890}\n```\n') == {"year": 1890}
    assert json_of('```json\n{"year": 1890}\n```\nIt fell in 1891.') is None
