import pytest

from benchmarks.causes import explained
from benchmarks.faulty_models import FAULTS, FaultyModel

SEEDS = range(2000, 2030)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_model_with_one_fault_is_diagnosed_with_it(fault):
    runs = [explained(fault, seed) for seed in SEEDS]
    assert sum(fault in explanation.causes for explanation, _ in runs) >= 0.9 * len(SEEDS)
    assert sum(explanation.causes == (fault,) for explanation, _ in runs) >= 0.8 * len(SEEDS)
    assert all(model.answered == explanation.answers_used <= 60 for explanation, model in runs)


def test_a_model_with_no_fault_is_seldom_given_a_cause():
    assert sum(bool(explained(None, seed)[0].causes) for seed in SEEDS) <= 0.1 * len(SEEDS)


@pytest.mark.parametrize("fault", FAULTS)
def test_the_same_through_a_provider(guard, provider, fault):
    model = FaultyModel(fault, 1)
    model.slips = 0
    provider.script = lambda request: model.reply(request.body["messages"])
    explanation = guard.explain(model.messages, max_answers=100, **provider.params)
    assert fault in explanation.causes
    assert len(provider.requests) == explanation.cost.calls == explanation.answers_used == 100
