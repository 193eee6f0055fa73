import math
import random

import numpy as np
import pytest

from guard.language.markers import Lookup, shipped_lookup
from guard.offline.calibration.vocal.graph import similarity
from guard.offline.calibration.vocal.learning import learn
from guard.offline.calibration.vocal.loss import fit_values, shares, vocal_loss
from guard.offline.calibration.vocal.mining import Said, mine


def answers(chances, count):
    chance = random.Random(0)
    hedges = chance.choices(list(chances), k=count)
    return [
        Said(f"When was poet {n} born?", h.format(f"born in {n}"), chance.random() < chances[h])
        for n, h in enumerate(hedges)
    ]


def test_the_loss_is_the_posters():
    values, graph = np.array([0.8, 0.4, 0.5]), np.array([[0, 1.0, 0], [1.0, 0, 0], [0, 0, 0]])
    rows, correct = shares(["a", "b"], [["a"], ["a", "b"], []]), np.array([1.0, 0, 1])
    loss, gradient = vocal_loss(values, rows, correct, graph, 0.5)
    assert loss == pytest.approx(-(math.log(0.8) + math.log(0.4) + math.log(0.5)) / 3 + 0.5 * 2 * 0.4**2)
    nudged = [vocal_loss(values + 1e-6 * step, rows, correct, graph, 0.5)[0] for step in np.eye(3)]
    assert gradient == pytest.approx((np.array(nudged) - loss) / 1e-6, abs=1e-4)


def test_smoothing_draws_an_unseen_phrase_to_its_neighbour():
    rows = shares(["seen", "unseen"], [["seen"]] * 100 + [[]] * 100)
    correct, graph = np.r_[np.arange(100) < 20, np.arange(100) < 80].astype(float), np.zeros((3, 3))
    graph[0, 1] = graph[1, 0] = 1
    apart, joined = (fit_values(np.full(3, 0.7), rows, correct, graph, gamma, 0.3) for gamma in (0, 1))
    assert abs(joined[1] - joined[0]) < 0.03 < 0.2 < abs(apart[1] - apart[0])


def test_the_graph_never_crosses_a_negation_or_opposites():
    phrases = list(shipped_lookup().values)
    graph, at = similarity(phrases, shipped_lookup().values), phrases.index
    assert graph[at("i am pretty sure"), at("i am fairly sure")] > 0
    for one, other in [
        ("i am sure", "i am not sure"),
        ("likely", "unlikely"),
        ("there is a very good chance", "little chance"),
    ]:
        assert graph[at(one), at(other)] == 0


def test_a_model_that_bluffs_is_found_out_and_its_own_phrase_is_mined():
    learned = learn(
        answers({"He was {}.": 0.8, "Definitely {}.": 0.15, "He was {}, legend has it.": 0.3}, 600), shipped_lookup()
    )
    lookup = learned.lookup
    assert lookup.helps
    assert (lookup.no_marker, lookup.values["definitely"]) == pytest.approx((0.8, 0.15), abs=0.08)
    (mined,) = lookup.values.keys() - shipped_lookup().values.keys()
    assert mined.startswith("legend")
    assert lookup.values[mined] == pytest.approx(0.3, abs=0.08)


def test_topics_and_names_are_not_mined():
    said = [Said(f"Where was poet {n} born?", "He was born in Little Rock.", True) for n in range(20)]
    assert mine(said, shipped_lookup()) == {}


def test_markers_that_mean_nothing_are_not_said_to_help():
    assert not learn(answers({"He was {}.": 0.6, "Probably {}.": 0.6}, 400), shipped_lookup()).lookup.helps


def test_another_models_lookup_is_a_head_start():
    chances = {"He was {}.": 0.8, "Definitely {}.": 0.15}
    theirs = learn(answers(chances, 400), shipped_lookup()).lookup
    few = [*answers({"He was {}.": 0.8}, 40)]
    cold, warm = (learn(few, start).lookup for start in (shipped_lookup(), Lookup(theirs.values, theirs.no_marker)))
    assert warm.values["definitely"] < 0.4 < 0.8 < cold.values["definitely"]
