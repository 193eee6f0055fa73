import pytest
import torch
from structlog.testing import capture_logs

from guard import Policy
from guard.judges import deberta
from guard.judges.classifier import Classifier
from guard.judges.deberta import QuickDeberta
from guard.judges.forward import Quick, Stock, verified_forward
from guard.judges.protocol import Pair
from guard.models.loading import load_pretrained

JUDGE = Policy().judge.nli
PAIRS = [Pair("What did Tom buy?", "A car", "An automobile"), Pair("", "It is late, and so he left.", "He stayed.")]


def results(classifier):
    judges = (classifier, classifier.adapted("adapted"))
    chances = [chance for own in judges for row in own.run([*map(own.encode, PAIRS)]) for chance in row]
    return chances, classifier.inner_states("Which one is best?")


@pytest.fixture(scope="module")
def expected():
    return results(Classifier.load(JUDGE))


@pytest.mark.parametrize("dtype", [torch.float32, pytest.param(torch.bfloat16, marks=pytest.mark.slow)])
def test_our_forward_pass_is_kept_where_it_agrees(dtype):
    tokenizer, model = load_pretrained("AutoModelForSequenceClassification", JUDGE, "judge")
    with capture_logs() as events:
        forward = verified_forward(JUDGE, tokenizer, model.to(dtype).requires_grad_(False))
    assert (type(forward), events) == (Quick, [])


def gone(*args):
    raise AttributeError("no get_rel_pos")


def without_positions(tokens, positions, length):
    return torch.zeros(*tokens.shape[:3], length)


def not_a_number(self, batch, depth=None):
    return torch.full((len(batch), 3), torch.nan)


@pytest.mark.parametrize(
    ("owner", "name", "broken", "cause"),
    [
        (QuickDeberta, "__init__", gone, "no get_rel_pos"),
        (QuickDeberta, "__call__", gone, "no get_rel_pos"),
        (QuickDeberta, "__call__", not_a_number, "other results"),
        (deberta, "_at_each_distance", without_positions, "other results"),
    ],
)
def test_where_ours_raises_or_differs_the_stock_one_gives_the_same_results_after_one_warning(
    expected, monkeypatch, owner, name, broken, cause
):
    monkeypatch.setattr(owner, name, broken)
    with capture_logs() as events:
        chances, states = results(Classifier.load(JUDGE))
    assert [(event["event"], event["log_level"], cause in event["advice"]) for event in events] == [
        ("judge_fallback", "warning", True)
    ]
    assert chances == pytest.approx(expected[0], abs=0.03)
    assert states == pytest.approx(expected[1], abs=0.15, rel=0.03)  # Wide enough for bfloat16.


def test_a_model_that_ours_was_not_written_for_runs_on_the_stock_one_without_a_warning():
    tokenizer, model = load_pretrained("AutoModelForSequenceClassification", JUDGE, "judge")
    model.config.share_att_key = False
    with capture_logs() as events:
        assert (type(verified_forward(JUDGE, tokenizer, model)), events) == (Stock, [])
