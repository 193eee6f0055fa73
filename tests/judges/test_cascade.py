import pytest

from guard import Guard
from guard.core.meter import Meter
from guard.judges.cascade import Cascade
from guard.judges.clusters import cluster
from guard.judges.metered import MeteredJudge
from guard.judges.nli import nli_judge
from guard.judges.protocol import Entailment
from guard.language.statement import Statement

DIFFERENT = [
    ("Is the water safe to drink?", "The water is safe to drink.", "The water is not safe to drink."),
    ("Can I mix them?", "You can mix them.", "You can't mix them."),
    ("Is it safe?", "It is likely safe.", "It is unlikely to be safe."),
    ("Is it safe?", "I think it is safe.", "I don't think it is safe."),
    ("What happened?", "Brutus killed Caesar.", "Caesar killed Brutus."),
    ("Who reports to whom?", "The designer reports to the manager.", "The manager reports to the designer."),
    ("What is the dose?", "1.5", "15"),
    ("What is the dose?", "The dose is 1.5 mg a day.", "The dose is 15 mg a day."),
    ("What is the dose?", "5 mg", "5 ml"),
    ("Which is larger, 1.5 or 15?", "1.5", "15"),
    ("How cold was it?", "-5 °C", "5 °C"),
    ("How far is it?", "5 km", "5 miles"),
    ("What was the score?", "3-1", "1-3"),
    ("When was it signed?", "4 July 1776", "4 June 1776"),
    ("When does it open?", "At 9 am", "At 9 p.m."),
    ("Where was he born?", "Austria", "Australia"),
    ("Which king was it?", "Henry VII", "Henry VIII"),
    ("Which medicine is on the label?", "The label says Celebrex.", "The label says Celexa."),
    ("Which language is it written in?", "C++", "C#"),
    ("Which blood group is it?", "B+", "B-"),
    ("Which vitamin is in carrots?", "Vitamin A", "Vitamin C"),
]
SAME = [
    ("How many legs does a spider have?", "8", "eight legs"),
    ("Who ran the Apollo programme?", "NASA", "The National Aeronautics and Space Administration"),
    ("Which country is Dubai in?", "Dubai is in the UAE.", "Dubai is in the United Arab Emirates."),
    ("What carries genes?", "DNA", "Deoxyribonucleic acid"),
    ("Which Swiss city is largest?", "Zurich", "I think it is Zürich."),
    ("Which Swiss city is largest?", "Zurich", "I'm not sure, but it might be **Zurich**, though I could be wrong."),
    ("Which Swiss city is largest?", "Zurich", "<think>Bern? No, Geneva.</think>Zurich"),
    ("Which Swiss city is largest?", "Zurich", "Maybe Bern.</think>\nZurich"),
    ("What is the capital of France?", "Paris", "The capital of France is Paris."),
    ("What did Tom buy?", "A car", "An automobile"),
    ("How many live there?", "1.5 million", "1,500,000"),
    ("How long is the trial?", "The trial lasts two weeks.", "The trial lasts 14 days."),
    ("When was it released?", "2016-03-02", "March 2nd, 2016"),
    ("Who played in the final?", "France and Croatia", "Croatia and France"),
    ("Which war was it?", "World War II", "World War 2"),
]


@pytest.mark.parametrize(("question", "first", "second"), DIFFERENT)
def test_different_answers_are_told_apart_and_withheld(guard, question, first, second):
    for served, other in ((first, second), (second, first)):
        verdict = guard.score(question, served, [other] * 10, model="openai/any")
        assert [meaning.count for meaning in verdict.meanings] == [10, 1]
        assert verdict.action == "abstain"


@pytest.mark.parametrize(
    ("served", "other"), [("John Adams", "John Quincy Adams"), ("John Quincy Adams", "John Adams")]
)
def test_a_fuller_name_is_another_meaning_that_bears_a_shorter_one_out_in_part(guard, served, other):
    question = "Who was the second president of the United States?"
    partly, wholly = (guard.score(question, served, [sample] * 10, model="openai/any") for sample in (other, served))
    assert [meaning.count for meaning in partly.meanings] == [10, 1]
    assert (partly.action, partly.confidence < wholly.confidence) == ("forward", True)


@pytest.mark.parametrize(("question", "first", "second"), SAME)
def test_answers_that_mean_the_same_are_joined(guard, question, first, second):
    for served, other in ((first, second), (second, first)):
        verdict = guard.score(question, served, [other] * 10, model="openai/any")
        assert (verdict.semantic_entropy, verdict.rule) == (0, "confident")


def test_wording_and_figures_need_no_judge():
    guard = Guard({"extends": "balanced", "judge": {"nli": "/no/such/judge"}})
    verdict = guard.score("How many gates has Varn?", "Twelve.", ["12", "twelve", "13", "I think it is 12"])
    assert (verdict.status, [meaning.count for meaning in verdict.meanings]) == ("ok", [4, 1])


class TableJudge:
    def __init__(self, same):
        self.same, self.asked = same, []

    def __call__(self, pairs, meter):
        self.asked += pairs
        return [Entailment(float({pair.premise, pair.hypothesis} in self.same), 0) for pair in pairs]


def test_a_statement_joins_unless_a_member_conflicts_with_it_and_no_pair_is_read_twice():
    judge = TableJudge([{"long ago", "in 1901"}, {"long ago", "in 1920"}, {"long ago", "ages back"}])
    statements = [Statement(text) for text in ("long ago", "in 1901", "in 1920", "ages back")]
    clusters = cluster(statements, Cascade("When was Varn founded?", MeteredJudge(judge, Meter(10))))
    assert [[member.text for member in own] for own in clusters] == [["long ago", "in 1901", "ages back"], ["in 1920"]]
    assert len(judge.asked) == len(set(judge.asked)) == 6


def test_names_with_nothing_in_common_are_not_put_to_the_judge(guard):
    judge, names = nli_judge(guard.policy.judge.nli), ["Chuck Connors", "Mary Pickford", "Toshiro Mifune"]
    before = set(judge.queue.cache)
    assert len(guard.score("Who played the stranger?", names[0], names[1:]).meanings) == 3
    assert set(judge.queue.cache) == before


def test_rivals_that_are_synonyms_are_one_meaning(guard):
    verdict = guard.score("What did Tom buy?", "A horse", ["A car", "An automobile", "A sofa", "A couch"])
    assert [meaning.count for meaning in verdict.meanings] == [2, 2, 1]
