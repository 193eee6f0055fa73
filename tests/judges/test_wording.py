import pytest

from guard.judges.wording import same_by_wording
from guard.language.gist import gist
from guard.language.statement import Statement


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("5 mg", "5 mg/kg"),
        ("Take 5 mg a day", "Take 5 mg a week"),
        ("60 km/h", "60 km/min"),
        ("1500 BC", "1500"),
        ("0.5%", "0.5"),
        ("-$500", "$500"),
        ("–5", "5"),
        ("> 5", "5"),
        ("10²", "102"),
        ("1½", "11/2"),
        ("x-1", "x/1"),
        ("a/b", "a-b"),
        ("5'", '5"'),
        ("A positive", "positive"),
        ("37 C", "99.5 F"),
        ("$100", "9900 cents"),
        ("0.01", "0.005"),
        ("NO", "not often"),
        ("Yes. Feel free to return it within 90 days.", "Yes. Feel free to return it within 14 days."),
        ("<r>5<reasoning>x</reasoning></r>", "<r>7<reasoning>x</reasoning></r>"),
    ],
)
def test_wording_alone_never_joins_answers_that_differ(first, second):
    assert not same_by_wording(Statement(gist(first, "")), Statement(gist(second, "")), Statement(""))


@pytest.mark.parametrize(("first", "second"), [("26.2 miles", "42.2 km"), ("0 °C", "32 °F"), ("$5", "5 dollars")])
def test_one_quantity_in_two_units_is_joined(first, second):
    assert same_by_wording(Statement(first), Statement(second), Statement(""))
