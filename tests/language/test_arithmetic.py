import pytest

from guard.language.arithmetic import working_for
from guard.language.figures import figures


def working(result, given, named=""):
    found = working_for(figures(result)[0], figures(given), figures(named), f"{named} {result} {given}")
    return found and str(found)


@pytest.mark.parametrize(
    ("result", "given", "named", "expected"),
    [
        ("$73.05", "$6.95 is deducted", "$80", "80 - 6.95"),
        ("$147", "$49 a seat", "3 seats", "49 × 3"),
        ("$68", "15% off", "$80", "80 - 15%"),
        ("25%", "", "from $400 to $500", "(500 - 400) / 400"),
        ("33.3%", "", "4 of 12", "4 / 12"),
        ("$50 in total", "$40 and $10", "", "40 + 10"),
        ("$60", "$20 each", "3 shirts", "20 × 3"),
        ("$240 a year", "$20 a month", "", "20 × 12"),
        ("the other 40%", "60%", "", "100% - 60%"),
        ("$111", "", "2 at $45 and 3 at $7", "(45 × 2) + (7 × 3)"),
        ("$61.45", "$12.50, $39 and $9.95", "", "12.50 + 39 + 9.95"),
        ("$156.95", "$9.95 for delivery", "3 at $49", "(49 × 3) + 9.95"),
    ],
)
def test_a_figure_is_worked_out(result, given, named, expected):
    assert working(result, given, named) == expected


@pytest.mark.parametrize(
    ("result", "given", "named"),
    [
        ("$15", "$180", ""),
        ("$100", "25% off", "$80"),
        ("a total of $105", "$15 postage", "$120"),
        ("7 weeks in total", "2 days, 5 days", ""),
        ("$74.05", "$6.95", "$80"),
        ("60 days", "30 days, or 2 for express", ""),
        ("$35", "30 days and 5 kg", ""),
    ],
)
def test_a_wrong_result_or_a_chance_fit_is_not(result, given, named):
    assert working(result, given, named) is None
