import json

import pytest

from guard import InputError
from guard_proxy import load_config
from tests.provider import Fail
from tests.proxy.support import RIVALS, client, eventually, http, metric, post

LENIENT, HARSH = "rules: [{then: forward}]\n", "rules: [{then: abstain}]\n"


def bearer(key):
    return {"authorization": f"Bearer {key}"}


@pytest.fixture
def keys(monkeypatch):
    for name, value in {"SUPPORT_KEYS": "k-old, k-new", "LAB_KEY": "k-lab", "UPSTREAM_KEY": "sk-ours"}.items():
        monkeypatch.setenv(name, value)


def test_a_key_and_a_model_choose_the_deployment_and_the_upstream_sees_only_its_own_key(start, provider, keys):
    provider.answers("1887", RIVALS)
    address = start(
        {
            "name": "support",
            "client_keys_env": "SUPPORT_KEYS",
            "models": "fast",
            "upstream_model": "small",
            "upstream_key_env": "UPSTREAM_KEY",
        },
        {"name": "lab", "client_keys_env": "LAB_KEY", "policy": "observe"},
    )
    assert post(address, model="fast", headers=bearer("k-new")).headers["x-guard-action"] == "abstain"
    assert {(r.headers["authorization"], r.body["model"]) for r in provider.requests} == {("Bearer sk-ours", "small")}
    assert post(address, headers=bearer("k-lab")).headers["x-guard-action"] == "forward"
    assert "authorization" not in provider.requests[-1].headers
    refused = [post(address, headers=given).status_code for given in (None, bearer("k-"), bearer("k-old"))]
    assert refused == [401, 401, 404]


def test_without_keys_of_its_own_the_callers_key_is_passed_on(start, provider):
    post(start(), headers={**bearer("sk-callers"), "cookie": "a=1", "idempotency-key": "1"})
    assert {request.headers["authorization"] for request in provider.requests} == {"Bearer sk-callers"}
    assert not any({"cookie", "idempotency-key"} & request.headers.keys() for request in provider.requests)


def test_a_caller_cannot_weaken_its_policy_or_choose_the_upstream(start, provider):
    provider.answers("1887", RIVALS)
    address, chosen = start({"policy": "strict"}), {"policy": "observe", "profile": "p.json", "api_base": provider.url}
    reply = post(address, model="local/x", headers={"x-guard-policy": "off"}, seed=1, **chosen)
    assert reply.headers["x-guard-action"] == "abstain"
    assert not any(chosen.keys() & request.body.keys() for request in provider.requests)
    assert post(address, tools=[{"type": "web_search"}]).status_code == 400
    assert post(address, "assess", answer="1887", web_search_options={}).status_code == 400
    assert post(address, extra_body={"mcp_servers": 1}).headers["x-guard-action"] == "abstain"


def test_a_temperature_that_was_refused_to_one_caller_is_still_sent_for_others(start, provider):
    def script(request):
        refused = request.body.get("reasoning_effort") and "temperature" in request.body
        return Fail(400, "temperature is not supported") if refused else "1887"

    provider.script, address = script, start()
    assert post(address, reasoning_effort="high").json()["uncertainty"]["status"] == "ok"
    provider.requests.clear()
    post(address)
    assert len(provider.samples) == 3


def test_a_held_key_is_not_quoted_to_a_caller_or_spent_by_a_web_page(start, provider, keys):
    provider.script, address = (
        lambda request: Fail(401, "Incorrect key sk-ours"),
        start({"upstream_key_env": "UPSTREAM_KEY"}),
    )
    assert post(address, headers={"origin": "https://example.invalid"}).status_code == 401
    assert not provider.requests
    reply = post(address)
    assert (reply.status_code, "sk-ours" in reply.text) == (502, False)
    provider.script = lambda request: Fail(403, "No access for sk-ours")
    assert post(address).json()["error"]["message"] == "No access for [key]"


def test_it_will_not_hold_a_key_on_another_address_without_client_keys(run, provider, keys):
    code, _, err = run("serve", "--upstream", provider.url, "--upstream-key-env", "UPSTREAM_KEY", "--host", "0.0.0.0")
    assert (code, "Give it client keys" in err) == (1, True)
    assert (
        "needs a key in the environment variable UNSET"
        in run("serve", "--upstream", provider.url, "--client-keys-env", "UNSET")[2]
    )


def test_a_policy_reloads_and_a_broken_edit_keeps_the_last_good_one(start, provider, tmp_path):
    base, own = tmp_path / "base.yaml", tmp_path / "own.yaml"
    base.write_text(LENIENT)
    own.write_text("extends: base.yaml\n")
    address = start({"name": "bot", "policy": str(own)})
    assert post(address).headers["x-guard-action"] == "forward"
    base.write_text(HARSH)
    assert eventually(lambda: post(address).headers["x-guard-action"] == "abstain")
    base.write_text("rules: [{then: forwrd}]\n")
    assert eventually(lambda: metric(address, "guard_policy_broken"))
    assert post(address).headers["x-guard-action"] == "abstain"
    assert http.get(f"{address}/readyz").json()["policies_not_reloaded"] == ["bot"]
    base.write_text(LENIENT)
    assert eventually(lambda: not metric(address, "guard_policy_broken"))


def test_logged_records_calibrate_once_they_have_labels(start, provider, tmp_path, run):
    log = tmp_path / "log/records.jsonl"
    address = start({"policy": "observe", "records": str(log)})
    for number in range(32):
        provider.answers("1887", RIVALS if number % 2 else ["1887"])
        post(address, messages=[{"role": "user", "content": f"When was Varn {number} founded?"}])
    records = [json.loads(line) for line in log.read_text().splitlines()]
    assert {(len(record["samples"]), record["correct"]) for record in records} == {(10, None)}
    assert log.stat().st_mode & 0o077 == 0
    log.write_text("".join(json.dumps(record | {"correct": n % 2 == 0}) + "\n" for n, record in enumerate(records)))
    assert run("calibrate", str(log), "--out", "profile.json")[0] == 0
    assert post(start({"profile": str(tmp_path / "profile.json")})).json()["uncertainty"]["calibrated"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "deployments: [{upstream: 'http://localhost/v1', polcy: strict}]",
            "deployments.1.polcy. Did you mean 'policy'",
        ),
        ("deployments: [{upstream: api.openai.com}]", "should be a URL"),
        ("deployments: [{upstream: 'http://me:sk-1@localhost/v1'}]", "should have no key"),
        ("deployments:\n  - upstream: a\n    Upstream: b", "line 3: .* given twice"),
        ("", "the file should hold keys"),
    ],
)
def test_a_mistake_in_the_configuration_is_named(tmp_path, text, message):
    (tmp_path / "proxy.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_config(tmp_path / "proxy.yaml")


def test_paths_are_relative_to_the_configuration(tmp_path):
    (tmp_path / "proxy.yaml").write_text("deployments: [{upstream: local/x, policy: a.yaml}, {upstream: local/x}]")
    assert [own.policy for own in load_config(tmp_path / "proxy.yaml").deployments] == [
        str(tmp_path / "a.yaml"),
        "balanced",
    ]


def test_an_embedded_model_is_served_with_no_key(start):
    own = client(start({"upstream": "local/HuggingFaceTB/SmolLM2-360M-Instruct"}))
    messages = [{"role": "user", "content": "Who is the president?"}]
    chunks = own.chat.completions.create(model="any", messages=messages, stream=True, max_tokens=24)
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks).startswith("Which president do you mean")
    assert own.models.list().data[0].id.endswith("360M-Instruct")
