import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard.judges.wording import same_by_wording
from guard.language.figures import at_odds, conflict, figures, unmatched
from guard.language.statement import Statement
from guard.language.words import tokens

# fmt: off
SAME = {
    "magnitude": [
        ("$640M", "$640 million"), ("$640M", "0.64 billion dollars"), ("£640m", "£640,000,000"), ("50k", "50,000"),
        ("USD 2bn", "$2,000 mn"), ("640M users", "640 million users"), ("5 lakh", "5,00,000"),
        ("₹2 crore", "20 million rupees"), ("2 lakh crore", "2 trillion"), ("half a million", "500k"),
        ("two and a half million", "2.5M"), ("1,5 Mio €", "€1.5m"), ("-$2.5bn", "-2500 million dollars"),
        ("one billion two hundred million", "1.2bn"), ("3 hundred thousand", "300,000"), ("5 m", "500 cm"),
        ("640 MB", "0.64 GB"), ("US$5m", "US$5 million"),
    ],
    "rounding": [
        ("73.3%", "73.26%"), ("about 73%", "73.26%"), ("73%", "73.26%"), ("about 1,200", "1,187"), ("3.14", "3.14159"),
        ("1.2 million", "1,187,000"), ("roughly $15", "$14.95"), ("about 5 km", "5,120 m"), ("~3", "3.14"),
        ("about 1200 people", "1187 people"), ("eight billion", "8.1 billion"),
    ],
    "range": [
        ("10–15", "10 to 15"), ("10-15", "between 10 and 15"), ("1914–18", "from 1914 to 1918"),
        ("1998–02", "1998-2002"), ("10–15%", "10% to 15%"), ("$2-3bn", "between $2 billion and $3 billion"),
        ("5M-10M", "5 to 10 million"), ("between two and three million", "2–3 million"), ("1-2 km", "1,000–2,000 m"),
    ],
    "date": [
        ("January 1813", "1813"), ("28 January 1813", "1813"), ("Jan 28, 1813", "January 1813"),
        ("1813-01-28", "1813"), ("It came out on 28 January 1813", "It came out in 1813"),
    ],
    "locale": [
        ("1 200", "1200"), ("1'200", "1,200"), ("1’200.50", "1200.5"), ("1.200,50", "1,200.50"), ("1 200,5", "1200.5"),
        ("1,20,000", "120000"), ("1\u2009200", "1200"), ("1\u00a0200\u202f000", "1.200.000"), ("١٬٢٠٠٫٥", "1200.5"),
        ("१२००", "1200"), ("０,１２５", "0.125"), ("3,14159", "3.14159"), ("1.200", "1200"), ("1.200", "1.2"),
    ],
}
CONFLICTING = [
    ("$640M", "$640B"), ("$640M", "$640"), ("5 m", "5 million"), ("640 MB", "640 million"), ("73%", "74.6%"),
    ("73.3%", "73.4%"), ("1.5", "15"), ("1.5", "2"), ("1.5", "about 2"), ("1.5 million", "2 million"),
    ("1,200", "1,187"), ("about 1,200", "1,290"), ("around 1900", "1903"), ("about 2,000", "1987"),
    ("12 mg", "12.4 mg"), ("$15", "$14.95"), ("5%", "5.25%"), ("Python 3.1", "Python 3.12"), ("1,500 mg", "1.5 mg"),
    ("10–15", "20"), ("3-5 days", "3-7 days"), ("3-1", "2"), ("1914–18", "1919"), ("555-1234", "555-1200"),
    ("January 1813", "March 1813"), ("28 January 1813", "29 January 1813"), ("January 1813", "1814"),
    ("0.125", "125"), ("1.200", "12"),
]
# fmt: on


def same(first, second, question=""):
    return same_by_wording(Statement(first), Statement(second), Statement(question))


@pytest.mark.parametrize(("first", "second"), [pair for pairs in SAME.values() for pair in pairs])
def test_one_figure_written_in_two_ways_is_the_same(first, second):
    assert same(first, second) is same(second, first) is True


@pytest.mark.parametrize(("first", "second"), CONFLICTING)
def test_figures_that_differ_conflict(first, second):
    assert same(first, second) is same(second, first) is False


@pytest.mark.parametrize(
    ("span", "value"),
    [("10–15", "12"), ("between 10 and 15 km", "12,000 m"), ("1914–18", "1916"), ("$2-3bn", "$2,400 million")],
)
def test_a_range_allows_a_value_within_it_but_does_not_state_it(span, value):
    assert same(span, value) is None
    assert unmatched(figures(value), figures(span))
    assert not at_odds(figures(value), figures(span))


@pytest.mark.parametrize(
    ("first", "second"),
    [("3-1", "1-3"), ("3-3-1", "3-1-1"), ("10 and 15", "10 to 15"), ("from 1990", "1990"), ("up to 5", "up 5")],
)
def test_the_same_numbers_in_another_relation_are_not_joined(first, second):
    assert not same(first, second)


@pytest.mark.parametrize("question", ["In which month did it appear?", "When in 1813 did it appear?"])
def test_a_year_is_no_answer_where_the_question_wants_more(question):
    assert not same("January 1813", "1813", question)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("192.168.100.200", "192.168.100.200"),
        ("On May 5 100 men left", "on may 5 100 men left"),
        ("In 2019 1000 men left", "in 2019 1000 men left"),
        ("555 123 4567", "555 123 4567"),
        ("1,2,3", "1 2 3"),
        ("221B Baker Street", "221 b baker street"),
        ("F-35B", "f - 35 b"),
        ("$5 t-shirt", "$ 5 t shirt"),
        ("978-3-16", "978 3 16"),
        ("2023-05", "2023 05"),
    ],
)
def test_what_only_looks_like_a_grouping_a_magnitude_or_a_range_is_left(text, expected):
    assert " ".join(tokens(text)) == expected


@given(st.lists(st.sampled_from([*"019.,' -–$%kMB/:٣𝐄", "000", "9" * 45, " to ", " million", "about ", " km", " BC"])))
def test_any_run_of_digits_and_marks_is_read_and_agrees_with_itself(pieces):
    found = figures("".join(pieces))
    assert all(figure.matches(other) == other.matches(figure) for figure in found for other in found)
    assert not conflict(found, found, [])
