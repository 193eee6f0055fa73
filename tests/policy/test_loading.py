import json
from importlib.resources import files

import jsonschema
import pytest
import yaml

from guard import Guard, Policy, PolicyError, load_policy
from guard.policy.loading import PRESETS

BOMB = "a: &a [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{name}: &{name} [{', '.join([f'*{earlier}'] * 9)}]\n"
    for earlier, name in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize("name", PRESETS)
def test_each_preset_spells_itself_out_and_fits_the_published_schema(name):
    folder = files("guard_policies")
    schema = json.loads((folder / "policy.schema.json").read_text())
    assert schema == Policy.model_json_schema(), "run `make schema`"
    written = yaml.safe_load((folder / f"{name}.yaml").read_text())
    jsonschema.validate(written, schema)
    assert {"on_error", "rules"} <= set(written)
    assert {"max_samples", "temperature"} <= set(written["sampling"])
    assert load_policy(name).rules


def test_extends_merges_mappings_and_replaces_lists_relative_to_the_file(tmp_path):
    (tmp_path / "team").mkdir()
    (tmp_path / "base.yaml").write_text("extends: strict\nsampling: {deadline_s: 5}")
    (tmp_path / "team/bot.yaml").write_text(
        "extends: ../base.yaml\nsampling: {max_samples: 3}\nrules: [{then: clarify}]"
    )
    policy = load_policy(tmp_path / "team/bot.yaml")
    assert (policy.sampling.max_samples, policy.sampling.deadline_s, policy.on_error) == (3, 5, "abstain")
    assert [rule.then for rule in policy.rules] == ["clarify"]


def test_a_policy_object_and_the_environment_are_followed_too(monkeypatch):
    assert Guard(Policy(extends="strict")).policy == load_policy("strict")
    monkeypatch.setenv("GUARD_POLICY", "observe")
    assert Guard().policy.mode == "observe"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path, encoding):
    typed = "# mine\r\n\r\nExtends: Balanced\r\nRules:\r\n  - When: {Kind: Refusal}\r\n    Then: ABSTAIN\r\n"
    (tmp_path / "p.yaml").write_bytes(typed.encode(encoding))
    clean = {"extends": "balanced", "rules": [{"when": {"kind": ["refusal"]}, "then": "abstain"}]}
    assert load_policy(tmp_path / "p.yaml") == load_policy(clean)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rules:\n  - when:\n      confidence_bellow: 0.5\n    then: abstain", "line 3: .*mean 'confidence_below'"),
        ("rules:\n  - than: abstain", "line 2: .*mean 'then'"),
        ("version: 1\nmax_samples: 3", "line 2: .*under 'sampling'"),
        ("rules:\n  - when: {confidence_below: 50}\n    then: abstain", "line 2: .*less than or equal to 1, not '50'"),
        ("rules:\n  - then: block", "line 2: .*'forward', 'abstain' or 'clarify'"),
        ("rules:\n  - {then: abstain, caveat: true}", "line 2: only a forward rule"),
        ("rules:\n  - {when: {field_below: {amount: 0.5}}, then: abstain}", "JSON Pointer"),
        ("sampling: {temperature: 0}", "greater than 0"),
        ("sampling: {max_samples: 100000}", "200"),
        ("sampling: {deadline_s: .nan}", "finite"),
        ("version: 2", "version"),
        ("extends: balanced\nbackground: true", "cannot withhold"),
        ("on_error: abstain\non_error: forward", "line 2: .*already set on line 1"),
        ("rules:\n\t- then: abstain", "line 2: .*tab"),
        ("version: 1\nextends: balenced", "line 2: .*mean 'balanced'"),
        ("extends: p.yaml", "circle"),
        ("on_error: !!python/object/apply:os.getcwd []", "not valid YAML"),
        ("on_error: 2026-13-45", "in quotes"),
        ("1: 2", "line 1"),
        ("", "holds no keys"),
        pytest.param("a: " + "[" * 5000 + "]" * 5000, "nested", id="deep"),
        pytest.param("a: &a [*a]", "nested", id="recursive"),
        pytest.param(BOMB, "aliases", id="aliases"),
        pytest.param("#" * 300_000, "larger", id="large"),
    ],
)
def test_a_mistake_is_one_line_that_names_the_file_and_the_cause(tmp_path, text, message):
    (tmp_path / "p.yaml").write_text(text)
    with pytest.raises(PolicyError, match=rf"p\.yaml.*{message}") as caught:
        load_policy(tmp_path / "p.yaml")
    assert "\n" not in str(caught.value)
