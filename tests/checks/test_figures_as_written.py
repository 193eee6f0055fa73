import pytest

from guard import Policy
from guard.judges.registry import judge_for
from guard.offline.evaluation.grading import grade

REPORT = (
    "Varn Mills was founded in 1813. Revenue for 2023 was $640M, up from the year before. "
    "In the survey, 73.26% of customers renewed their contract. The firm employs 1,187 people."
)


def untouched(verdict):
    return verdict.action == "forward" and verdict.rule == "confident"


@pytest.mark.parametrize(
    ("question", "answer", "passes"),
    [
        ("What was the revenue?", "$640 million", True),
        ("What was the revenue?", "$640B", False),
        ("What was the revenue?", "Revenue for 2023 was $640 million.", True),
        ("What was the revenue?", "The firm had revenue of 0.64 billion dollars in 2023.", True),
        ("What was the revenue?", "Revenue for 2023 was $640B.", False),
        ("How many renewed?", "73.3% of customers renewed their contract.", True),
        ("How many renewed?", "About 73% of customers renewed.", True),
        ("How many renewed?", "74.6% of customers renewed their contract.", False),
        ("How large is the firm?", "It employs about 1,200 people.", True),
        ("When was it founded?", "Varn Mills was founded on 28 January 1813.", False),
    ],
)
def test_a_document_bears_out_its_figure_however_it_is_written(guard, question, answer, passes):
    assert untouched(guard.score(question, answer, [answer] * 5, context=REPORT)) == passes


def test_digits_that_the_document_does_not_give_are_not_supported(guard):
    verdict = guard.score("How many renewed?", "73.2614% of customers renewed their contract.", context=REPORT)
    assert verdict.spans[0].support < 0.5


@pytest.mark.parametrize(
    ("question", "answer", "sample", "passes"),
    [
        ("What share of voters turned out?", "73.3%", "73.26%", True),
        ("What share of voters turned out?", "about 73%", "73.26%", True),
        ("What share of voters turned out?", "Turnout was about 73%.", "Turnout was 73.26%.", True),
        ("What share of voters turned out?", "73%", "74.6%", False),
        ("What share of voters turned out?", "Turnout was about 73%.", "73.26% of voters turned out.", True),
        ("How many people live in Varn?", "About 1,200", "1,187", True),
        ("When was Pride and Prejudice published?", "It was published in January 1813.", "It came out in 1813.", True),
        ("When was Pride and Prejudice published?", "January 1813", "1813", True),
        ("When was Pride and Prejudice published?", "28 January 1813", "1813", True),
        ("When was Pride and Prejudice published?", "It came out in January 1813.", "It came out in 1813.", True),
        ("When was Pride and Prejudice published?", "January 1813", "March 1813", False),
    ],
)
def test_samples_bear_out_a_rounded_figure_or_a_finer_date(guard, question, answer, sample, passes):
    assert untouched(guard.score(question, answer, [sample] * 5)) == passes


@pytest.mark.parametrize(
    ("value", "other", "same"),
    [
        ("$640M", "$640 million", True),
        ("1 200", 1200, True),
        ("1.200,50 €", "€1,200.50", True),
        (73.3, 73.26, False),
        ("1.200", 1200, False),
        ("$1.2 million", "$1,187,000", False),
        ("about 12 mg", "12.4 mg", False),
        ("March 2024", "5 March 2024", False),
        ("007", 7, False),
        ("5 in", 5, False),
    ],
)
def test_a_tool_call_may_change_the_notation_and_never_the_value(guard, value, other, same):
    served, sample = ({"tool_calls": [{"name": "pay", "arguments": {"amount": own}}]} for own in (value, other))
    assert guard.score("Go ahead.", served, [sample]).signals["agreement"] == same


@pytest.mark.parametrize(
    ("answer", "gold", "right"),
    [
        ("1200", "1 200", True),
        ("It has 1,200 of them.", "1 200", True),
        ("$640 million", "$640M", True),
        ("$640B", "$640M", False),
        ("From 1914 to 1918", "1914–18", True),
        ("28 January 1813", "1813", True),
        ("1813", "28 January 1813", False),
    ],
)
def test_grading_reads_figures_in_the_same_way(answer, gold, right):
    assert grade("What does the record give?", answer, [gold], judge_for(Policy().judge)) == right
