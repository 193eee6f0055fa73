"""An app's judge and a pool's HTTP side, over a socket and without Ray."""

import asyncio
import json
import socket
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import httpx
import numpy as np
import pytest

from guard import Guard, ModelError, PolicyError, load_policy
from guard.cluster.front import Overloaded, ReplicaLost
from guard.core.meter import Meter
from guard.judges.load import Load
from guard.judges.metered import OUT_OF_TIME
from guard.judges.pool import connection
from guard.judges.pool.messages import MAX_ITEMS, MAX_MESSAGE_BYTES, PATH, Result
from guard.judges.pool.replica import status_of
from guard.judges.protocol import Pair
from guard.judges.registry import PolicyJudge, judge_for
from guard.policy.schema import JudgeSettings
from guard.scoring.profile import SCORER_VERSION, load_profile
from tests.cluster.support import JUDGED, alike, scored

PAIR = Pair("What did Ada buy?", "A car", "A vehicle")
STATUS = status_of(JudgeSettings())


def remote(url, **more):
    return judge_for(JudgeSettings(url=url, **more))


def meter(seconds=600):
    started = Meter(seconds)
    started.start()
    return started


def scripted(*steps):
    """A replica that takes one step a query, and then says that every pair is entailed."""
    left = list(steps)

    async def answer(query):
        answer.queries.append(query)
        step = left.pop(0) if left else Result(status=STATUS, rows=[[1, 0]] * len(query.items))
        if isinstance(step, Exception):
            raise step
        return step

    answer.queries = []
    return answer


async def never(query):
    await asyncio.Event().wait()


def test_a_pool_gives_the_verdicts_of_one_process(front, guard):
    pooled = Guard({"extends": "balanced", "judge": {"url": front()}})
    for record in JUDGED:
        verdict = scored(pooled, record)
        assert verdict["error"] is None
        assert alike(verdict, scored(guard, record))


def test_the_remote_judge_offers_all_that_the_policys_does(front):
    there, here = remote(front()), PolicyJudge(JudgeSettings())
    assert {name for name in dir(here) if not name.startswith("_")} - set(dir(there)) == {"settings"}
    assert (there.name, there.encoder) == (here.name, here.encoder)
    assert there.likeness("car", "automobile") == here.likeness("car", "automobile")
    assert there.inner_states("Which is best?") == here.inner_states("Which is best?")
    texts = ["A red kite", "Half a pair: \ud83d"]
    assert np.array_equal(there.embeddings(texts, meter()), here.embeddings(texts, meter()))
    documents, own = there.for_documents(), here.for_documents()
    assert (documents.name, documents.reads_documents) == (own.name, True)
    assert documents([PAIR], meter()) == own([PAIR], meter()) != there([PAIR], meter())


def test_other_languages_go_to_the_pools_multilingual_judge(front):
    english = JudgeSettings().nli
    judge = remote(front(settings=JudgeSettings(nli="/no/such/model", multilingual=english)))
    assert judge.for_other_languages()([PAIR], meter())[0].entails > 0.5
    with pytest.raises(ModelError, match="In the judge pool: Cannot load the judge '/no/such/model'"):
        judge([PAIR], meter())


def test_an_app_with_a_pool_imports_neither_torch_nor_ray(front):
    app = (
        "import json, sys, guard\n"
        "own = guard.Guard({'extends': 'documents', 'judge': {'url': sys.argv[1]}})\n"
        "own.warm_up()\n"
        "print([own.score(**record).error for record in json.loads(sys.argv[2])])\n"
        "print({'torch', 'transformers', 'ray'} & set(sys.modules))"
    )
    out = subprocess.check_output([sys.executable, "-c", app, front(), json.dumps(JUDGED)], text=True)
    assert out.splitlines() == ["[None, None, None]", "set()"]


def test_a_profile_is_checked_against_the_pools_judge_and_not_the_policys(front):
    profile = load_profile(Path(__file__).parents[1] / "release/8410c68/profile.json")
    profile = profile.model_copy(update={"scorer_version": SCORER_VERSION})

    def calibrated(in_pool, in_policy):
        judge = {"url": front(settings=JudgeSettings(nli=in_pool)), "nli": in_policy}
        own = Guard({"extends": "balanced", "judge": judge}, profile=profile)
        return own.score("How many gates has Varn?", "8", ["8"] * 4).calibrated

    assert calibrated(profile.judge, "another/model")
    assert not calibrated("another/model", profile.judge)


def test_a_query_is_sent_again_when_its_replica_is_lost_or_loading(front):
    answer = scripted(ReplicaLost(), Result(status=STATUS, loading=True), ReplicaLost())
    assert remote(front(answer))([PAIR], meter()) == [(1, 0)]
    assert len(answer.queries) == 4


def test_many_pairs_are_sent_in_parts(front):
    answer = scripted()
    assert len(remote(front(answer))([PAIR] * (MAX_ITEMS + 1), meter())) == MAX_ITEMS + 1
    assert [len(query.items) for query in answer.queries] == [MAX_ITEMS, 1]


def test_an_overloaded_pool_and_a_passed_deadline_are_out_of_time(front):
    stuck = remote(front(never))
    for ask in (
        lambda: remote(front(scripted(Overloaded())))([PAIR], meter()),
        lambda: remote(front(scripted(Result(status=STATUS, error=OUT_OF_TIME))))([PAIR], meter()),
        lambda: stuck([PAIR], meter(0.1)),
        lambda: stuck.for_request(meter(0.1)).likeness("car", "boat"),
    ):
        with pytest.raises(ModelError) as raised:
            ask()
        assert str(raised.value) == OUT_OF_TIME


def test_the_backlog_is_the_latest_replys_and_decays(front, monkeypatch):
    monkeypatch.setattr(connection, "time", SimpleNamespace(monotonic=lambda: now, sleep=time.sleep))
    monkeypatch.setattr(Load, "backlog", lambda self: 5.0)
    judge, now = remote(front()), 100.0
    assert judge.backlog() == 0
    judge([PAIR], meter())
    assert judge.backlog() == 5
    now += 2
    assert judge.for_other_languages().backlog() == 3
    now += 10
    assert judge.backlog() == 0


def test_what_is_remembered_of_a_pool_goes_when_its_models_change(front):
    other = status_of(JudgeSettings(nli="another/model"))
    steps = (STATUS, [0.1]), (other, [1, 0]), (other, [0.9])
    judge = remote(front(scripted(*(Result(status=status, rows=[row]) for status, row in steps))))
    assert judge.likeness("car", "boat") == judge.likeness("car", "boat") == 0.1
    judge([PAIR], meter())
    assert (judge.name, judge.likeness("car", "boat")) == ("another/model", 0.9)


@pytest.mark.parametrize("rows", [[], [[1, 0, 0]], [None]])
def test_malformed_results_are_a_model_error(front, rows):
    with pytest.raises(ModelError, match="version on both sides"):
        remote(front(scripted(Result(status=STATUS, rows=rows))))([PAIR], meter())


def test_a_pool_that_is_down_leaves_the_answer_unassessed():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        verdict = Guard({"extends": "balanced", "judge": {"url": url}}).score(**JUDGED[0])
    assert verdict.status == "unassessed"
    assert f"Cannot reach the judge pool at {url}" in verdict.error


def test_a_pool_with_a_key_answers_only_those_who_give_it(front, monkeypatch):
    answer = scripted()
    url = front(answer, key="right")
    keyed = remote(url, api_key_env="POOL_KEY")
    with pytest.raises(ModelError, match="POOL_KEY should hold"):
        keyed([PAIR], meter())
    monkeypatch.setenv("POOL_KEY", "wrong")
    for judge in (remote(url), keyed):
        with pytest.raises(ModelError, match="wants its key"):
            judge([PAIR], meter())
    assert not answer.queries
    monkeypatch.setenv("POOL_KEY", "right")
    assert keyed([PAIR], meter()) == [(1, 0)]


def test_bad_queries_reach_no_replica(front):
    answer = scripted()
    good = {"operation": "entailment", "seconds": 5, "items": [list(PAIR)]}
    with httpx.Client(base_url=front(answer), trust_env=False) as client:
        for bad in ({"model": "another/model"}, {"items": [["one"]]}, {"items": [list(PAIR)] * (MAX_ITEMS + 1)}):
            assert client.post(PATH, json=good | bad).status_code == 400
        assert client.post(PATH, content=json.dumps(good)).status_code == 415
        assert client.post(PATH, json=good | {"items": [["", "", "a" * MAX_MESSAGE_BYTES]]}).status_code == 413
        assert not answer.queries
        assert client.post(PATH, json=good).status_code == 200


@pytest.mark.parametrize(
    "judge", [{"url": "127.0.0.1:8100"}, {"url": "http://me:word@127.0.0.1"}, {"api_key_env": "POOL_KEY"}]
)
def test_a_policy_names_a_pool_by_a_plain_url(judge):
    with pytest.raises(PolicyError, match=r"judge\.url"):
        load_policy({"judge": judge})


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--host", "0.0.0.0"], "Add --key-env"),
        (["--key-env", "UNSET_POOL_KEY"], "UNSET_POOL_KEY should hold"),
        (["--replicas", "2", "--max-replicas", "1"], "below --replicas"),
    ],
)
def test_serve_judge_refuses_before_it_starts_ray(run, arguments, cause):
    code, _, err = run("serve-judge", *arguments)
    assert code == 1
    assert cause in err
