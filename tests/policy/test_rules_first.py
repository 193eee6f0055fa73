import pytest

from guard import Guard, Policy, PolicyError, load_policy

OWN = {"name": "own", "then": "abstain"}


def names(policy):
    return [rule.name for rule in policy.rules]


@pytest.mark.parametrize("written", [dict, Policy])
def test_they_go_in_front_of_inherited_or_own_rules(written):
    loaded = load_policy(written(extends="balanced", rules_first=[OWN]))
    assert (loaded.rules[0].name, loaded.rules[1:]) == ("own", load_policy("balanced").rules)
    assert names(load_policy(written(rules_first=[OWN], rules=[{"then": "forward"}]))) == ["own", None]


def test_the_first_of_them_decides():
    guard = Guard({"extends": "balanced", "rules_first": [OWN]})
    assert guard.score("What is the capital of Peru?", "Lima", ["Lima"] * 3).rule == "own"


def test_each_file_of_a_chain_puts_its_own_in_front_and_rules_replace_them_all(tmp_path):
    (tmp_path / "team.yaml").write_text("extends: balanced\nrules_first: [{name: team, then: forward}]")
    team = {"extends": str(tmp_path / "team.yaml")}
    assert names(load_policy(team | {"rules_first": [OWN]})) == ["own", "team", *names(load_policy("balanced"))]
    assert names(load_policy(team | {"rules": [OWN]})) == ["own"]


def test_loading_again_doubles_nothing():
    loaded = load_policy({"extends": "balanced", "rules_first": [OWN]})
    for again in (loaded, loaded.model_dump(), loaded.model_dump(mode="json", exclude_unset=True)):
        assert load_policy(again).rules == loaded.rules


def test_a_mistake_in_one_is_explained(tmp_path):
    (tmp_path / "own.yaml").write_text("extends: balanced\nrules_first:\n  - then: abstain\n    mesage: No\n")
    with pytest.raises(PolicyError, match=r"line 4.*Did you mean 'message'"):
        load_policy(tmp_path / "own.yaml")


@pytest.mark.parametrize(
    ("head", "hinted"),
    [("extends: balanced\nrules", True), ("extends: balanced\nrules_first", False), ("rules", False)],
)
def test_guard_check_points_to_it_where_rules_replace_inherited_ones(run, tmp_path, head, hinted):
    (tmp_path / "own.yaml").write_text(head + ": [{when: {entropy_above: 1}, then: abstain}]")
    code, out, _ = run("check", "own.yaml")
    assert (code, "rules_first" in out) == (0, hinted)
