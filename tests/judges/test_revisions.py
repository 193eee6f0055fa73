"""Pinned revisions, on a hub cache of the test's own that holds the default judge under two commits."""

import json
import shutil
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest

from guard import Guard, ModelError, Policy, load_profile
from guard.cli.calibrate import calibrate
from guard.cluster.front import create_app
from guard.core.meter import Meter
from guard.judges import nli
from guard.judges.metered import MeteredJudge
from guard.judges.pool.connection import connection
from guard.judges.pool.replica import Replica, status_of
from guard.judges.registry import PolicyJudge
from guard.models import loading
from guard.models.loading import commit_of, split_revision
from guard.policy.schema import JudgeSettings
from guard.scoring.scorer import Scorer, live_setup, same_model
from tests import simulated

pytestmark = pytest.mark.slow

JUDGE, ENCODER = Policy().judge.nli, Policy().judge.embeddings
OLD, NEW = "a" * 40, "b" * 40


@pytest.fixture
def main(guard, tmp_path, monkeypatch):
    """The file that holds the main branch's commit. The tag v1 is at the old one, whose labels are capitals."""
    guard.warm_up()
    real = Path(huggingface_hub.try_to_load_from_cache(JUDGE, "config.json")).parent
    repository = tmp_path / "hub" / real.parents[1].name
    for commit in (OLD, NEW):
        shutil.copytree(real, repository / "snapshots" / commit, copy_function=lambda a, b: Path(b).symlink_to(a))
    (config := repository / "snapshots" / OLD / "config.json").unlink()
    config.write_text((real / "config.json").read_text().replace("entailment", "ENTAILMENT"))
    (repository / "refs").mkdir()
    (repository / "refs/v1").write_text(OLD)
    (repository / "refs/main").write_text(NEW)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    # As in a new process.
    monkeypatch.setattr(loading, "_commits", {})
    monkeypatch.setattr(nli, "_judges", {})
    return repository / "refs/main"


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    """A guarantee that was fitted with the old commit."""
    folder = tmp_path_factory.mktemp("profile")
    calibrate(str(simulated.write(folder / "records.jsonl", simulated.records(400))), folder / "out.json", 0.15)
    return load_profile(folder / "out.json").model_copy(update={"revisions": {"nli": f"{JUDGE}@{OLD}"}})


def verdict(profile, **judge):
    guard = Guard({"sampling": {"max_samples": 4}, "judge": judge}, profile=profile)
    return guard.score("How many steps has the Varn tower?", "100", ["100"] * 4, early_stop=True)


@pytest.mark.parametrize(
    ("pin", "commit", "label"), [("", NEW, "entailment"), ("@v1", OLD, "ENTAILMENT"), (f"@{OLD}", OLD, "ENTAILMENT")]
)
def test_a_pin_loads_that_commit_and_the_default_judge_keeps_its_adapter_and_screening(main, pin, commit, label):
    judge = PolicyJudge(JudgeSettings(nli=JUDGE + pin))
    assert (judge.revisions(), judge.revisions(loaded_only=True)) == ({"nli": f"{JUDGE}@{commit}"}, {})
    assert label in nli.nli_judge(JUDGE + pin).load()._model.config.id2label.values()
    assert judge.for_documents().reads_documents
    assert judge.likeness("car", "Tuesday") < 0.5
    assert judge.inner_states("Which is best?")
    main.write_text("c" * 40)  # The process keeps what it has loaded.
    assert judge.revisions() == judge.revisions(loaded_only=True) == {"nli": f"{JUDGE}@{commit}"}


def test_a_revision_that_does_not_exist_is_named(main):
    with pytest.raises(ModelError, match=r"@v2.*Check the name, the revision"):
        Guard({"judge": {"nli": f"{JUDGE}@v2"}}).warm_up()


def test_a_folder_with_an_at_sign_loads_and_matches_any_revision(main, profile, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert split_revision("judge@v1") == ("judge", "v1")
    shutil.copytree(main.parents[1] / "snapshots" / NEW, "judge@v1", symlinks=True)
    PolicyJudge(JudgeSettings(nli="judge@v1")).load()
    assert commit_of("judge@v1") is None
    assert verdict(profile.model_copy(update={"judge": str(tmp_path / "judge@v1")}), nli="judge@v1").guarantee


def test_a_pinned_encoder_is_still_the_one_that_the_shipped_weights_read():
    PolicyJudge(JudgeSettings()).embeddings(["Hallo"], Meter(60))
    judge = PolicyJudge(JudgeSettings(embeddings=f"{ENCODER}@{commit_of(ENCODER)}"))
    assert MeteredJudge(judge, Meter(60)).embeddings(["Hallo"], ENCODER).shape == (1, 384)


def test_calibrate_records_the_commit_of_each_model_that_it_used(main, tmp_path, monkeypatch):
    monkeypatch.setattr("guard.offline.calibration.vocal.graph.encoder", lambda name: unlike_vectors)
    rows = [*simulated.records(60)]
    rows[0] |= {"question": "What did Tom buy?", "answer": "A car", "samples": ["An automobile"] * 4}
    policy = {"judge": {"nli": f"{JUDGE}@v1", "multilingual": f"never/needed@{NEW}"}}
    (tmp_path / "policy.yaml").write_text(json.dumps(policy))
    records = str(simulated.write(tmp_path / "records.jsonl", rows))
    calibrate(records, tmp_path / "out.json", policy=str(tmp_path / "policy.yaml"))
    written = load_profile(tmp_path / "out.json")
    assert (written.judge, written.revisions) == (JUDGE, {"nli": f"{JUDGE}@{OLD}"})


def unlike_vectors(phrases):
    """Stands for the hedges' encoder, which the test's cache lacks."""
    return np.eye(len(phrases))


def test_another_revision_voids_the_profile_and_the_pin_that_it_advises_mends_it(profile, main):
    void = verdict(profile)
    assert (void.calibrated, void.guarantee) == (False, None)
    assert f"fitted with revision {OLD} of {JUDGE}" in void.reason
    assert f"set judge.nli to {JUDGE}@{OLD}." in void.reason
    assert Scorer.of(Policy(), profile, None, live_setup(Policy())).pins  # As `guard check` asks.
    assert [verdict(profile, nli=f"{JUDGE}@{pin}").guarantee for pin in (OLD, "v1", NEW)] == [0.15, 0.15, None]
    assert loading._commits == {}


def test_an_unknown_revision_on_either_side_matches(profile, main):
    assert verdict(profile.model_copy(update={"revisions": {}}), nli=f"{JUDGE}@{NEW}").guarantee
    main.unlink()
    assert verdict(profile).guarantee


def test_a_pool_is_compared_by_what_it_says_it_has_loaded(profile, main, serve):
    url = serve(create_app(Replica(JudgeSettings(), english=False).answer, status_of(JudgeSettings()), None))
    try:
        assert verdict(profile, url=url).guarantee
        Guard({"judge": {"url": url}}).warm_up()
        assert f"revision {OLD}" in verdict(profile, url=url).reason
    finally:
        connection.cache_clear()  # A later test may be given the same port.


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("local/org/chat", "local/org/chat@v1", True),
        ("local/org/chat@v1", "local/org/chat@v1", True),
        ("local/org/chat@v1", "local/org/chat@v2", False),
        ("vertex_ai/claude", "vertex_ai/claude@20250101", False),
    ],
)
def test_only_an_embedded_models_name_holds_a_revision(first, second, same):
    assert same_model(first, second) == same


def test_an_embedded_model_can_be_pinned():
    name = "HuggingFaceTB/SmolLM2-135M-Instruct"
    loading.takes_images(name)  # That puts it in the cache.
    pinned = f"local/{name}@{commit_of(name)}"
    judge = PolicyJudge(JudgeSettings(llm=pinned))
    judge.load()
    assert judge.revisions(loaded_only=True)["llm"] == pinned
