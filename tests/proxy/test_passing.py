"""Headers, queries and browsers."""

import pytest

from guard import InputError
from guard_proxy import load_config
from tests.proxy.support import http, post

PAGE = "https://app.example.com"
GIVEN = {
    "x-title": "Shop",
    "x-team-name": "search",
    "x-portkey-custom-host": "elsewhere",
    "x-forwarded-for": "203.0.113.9",
    "x-guard-policy": "off",
    "cookie": "a=b",
}


@pytest.mark.parametrize(
    ("deployment", "passed", "query"),
    [
        ({}, {"x-title", "x-team-name", "x-portkey-custom-host"}, "api-version=1&other=2"),
        ({"upstream_key_env": "HELD"}, {"x-title"}, "api-version=1"),
        (
            {"upstream_key_env": "HELD", "headers": ["X-Team-*", "x-guard-*"]},
            {"x-title", "x-team-name"},
            "api-version=1",
        ),
    ],
)
def test_less_goes_on_beside_a_key_that_the_proxy_holds(start, provider, monkeypatch, deployment, passed, query):
    monkeypatch.setenv("HELD", "sk-held")
    post(start(deployment), "chat/completions?api-version=1&other=2", GIVEN)
    assert provider.samples
    for request in provider.requests:
        assert (request.headers.keys() & GIVEN.keys(), request.path.partition("?")[2]) == (passed, query)


def preflight(address, origin):
    asking = {"access-control-request-method": "POST", "access-control-request-headers": "authorization"}
    return http.options(f"{address}/v1/chat/completions", headers={"origin": origin, **asking})


def test_a_page_of_a_listed_origin_can_call_and_read_the_verdict(start, monkeypatch):
    monkeypatch.setenv("HELD", "sk-held")
    address = start({"upstream_key_env": "HELD", "origins": f"{PAGE.upper()}/"})
    allowed = preflight(address, PAGE)
    assert (allowed.status_code, allowed.headers["access-control-allow-headers"]) == (200, "authorization")
    for reply in (allowed, post(address, headers={"origin": PAGE}), post(address, headers={"origin": PAGE}, n=0)):
        assert reply.headers["access-control-allow-origin"] == PAGE
    refused = preflight(address, "https://other.example.com")
    assert (refused.status_code, "access-control-allow-origin" in refused.headers) == (403, False)
    assert post(address, headers={"origin": "https://other.example.com"}).status_code == 401


@pytest.mark.parametrize(("deployment", "status"), [({}, 200), ({"upstream_key_env": "HELD"}, 403)])
def test_a_star_never_lets_any_page_spend_the_proxys_key(start, monkeypatch, deployment, status):
    monkeypatch.setenv("HELD", "sk-held")
    assert preflight(start({**deployment, "origins": "*"}), PAGE).status_code == status


def test_an_origin_with_no_scheme_is_refused():
    with pytest.raises(InputError, match="a scheme and a host"):
        load_config({"deployments": [{"upstream": "http://127.0.0.1:1/v1", "origins": ["app.example.com"]}]})
