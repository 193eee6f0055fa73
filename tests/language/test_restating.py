import pytest

from guard.language.restating import restated
from guard.language.statement import Statement


@pytest.mark.parametrize(
    ("text", "like", "expected"),
    [
        ("Sales were $640M in 2023.", "It took 0.64 billion dollars.", "Sales were 0.64 billion dollars in 2023."),
        ("It has 1,187 staff, up 5%.", "About 1,200 work there.", "It has About 1,200 staff, up 5%."),
        ("It came out in 1813.", "It appeared in January 1813.", "It came out in January 1813."),
        ("It takes 10-15 min.", "Allow 10 to 15 minutes.", "It takes 10 to 15 minutes."),
    ],
)
def test_a_figure_takes_the_form_that_the_other_text_gives_it(text, like, expected):
    assert restated(Statement(text), Statement(like)).text == expected


@pytest.mark.parametrize(
    ("text", "like"),
    [
        ("$640M", "$640B"),
        ("March 1813", "January 1813"),
        ("5 mg", "5 ml"),
        ("5 mg", "5"),
        ("10–15", "15"),
        ("-5", "5.0"),
    ],
)
def test_another_figure_stays(text, like):
    assert restated(Statement(text), Statement(like)).text == text
