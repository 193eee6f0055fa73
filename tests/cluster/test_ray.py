"""The commands on a real cluster of two nodes."""

import os
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_address

import pytest

from benchmarks.two_nodes import actors, command, kill_one, pool, two_nodes, verdicts, wait_until, written
from guard import Guard
from guard.judges.pool.connection import connection
from tests.cluster.support import JUDGED, PLAIN_POLICY, alike, counted, scored, write


@pytest.fixture(scope="module")
def cluster():
    with two_nodes() as nodes:
        yield nodes
    connection.cache_clear()


def test_two_nodes_give_the_verdicts_of_one_process_though_a_worker_is_killed(cluster, run, tmp_path):
    # The last records wait for a model to load, so the run is still under way at the kill.
    write(tmp_path / "logs/a.jsonl", counted(200))
    write(tmp_path / "logs/b.jsonl", [*JUDGED, {"question": "And no answer?"}])
    out, policy = tmp_path / "ray.jsonl", write(tmp_path / "policy.yaml", [PLAIN_POLICY])
    with command("score", tmp_path / "logs", "--out", out, "--policy", policy, "--ray", cluster.address) as process:
        wait_until(lambda: written(out) and len(actors(cluster, "_Worker")) == 2, process)
        assert len({actor["Address"]["NodeID"] for actor in actors(cluster, "_Worker")}) == 2
        kill_one(cluster, "_Worker")
        assert written(out) < 203
        assert process.wait() == 1
    run("score", "logs", "--out", "alone.jsonl", "--policy", "policy.yaml")
    assert written(out) == 203
    assert alike(verdicts(out), verdicts(tmp_path / "alone.jsonl"))


def test_a_pool_gives_the_verdicts_of_one_process_though_a_replica_is_killed(cluster, guard, monkeypatch):
    monkeypatch.setenv("POOL_KEY", "right")
    records = [record | {"question": f"{record['question']} ({number})"} for number in range(4) for record in JUDGED]
    with pool(cluster.address, "--replicas", 2, "--key-env", "POOL_KEY") as url, ThreadPoolExecutor(4) as callers:
        pooled = Guard({"extends": "balanced", "judge": {"url": url, "api_key_env": "POOL_KEY"}})
        pooled.warm_up()
        found = [callers.submit(scored, pooled, record) for record in records]
        kill_one(cluster, "Replica")
        found = [future.result() for future in found]
    assert alike(found, [scored(guard, record) for record in records])
    assert not actors(cluster, "Replica")


def test_a_cluster_on_this_machine_listens_only_on_loopback_and_runs_no_reporter(cluster):
    import psutil  # Ray brings it.

    processes = psutil.Process(os.getpid()).children(recursive=True)
    pids = {process.pid for process in processes}
    listening = [own.laddr.ip for own in psutil.net_connections() if own.pid in pids and own.status == "LISTEN"]
    assert listening
    assert all(ip_address(address.removeprefix("::ffff:")).is_loopback for address in listening)
    assert "gcs_server" in cluster.head_node.all_processes
    assert "dashboard" not in cluster.head_node.all_processes
