"""The served call and the samples are tried again on the same errors, and after the same pauses."""

import time
from email.utils import formatdate

import pytest

from guard.models.faults import is_retryable, retry_after
from guard_proxy._errors import HttpError
from tests.provider import Fail
from tests.proxy.support import post, served

AT_ONCE = {"retry-after-ms": "0"}


@pytest.fixture
def once_more(start, tmp_path):
    (policy := tmp_path / "policy.yaml").write_text("extends: balanced\nsampling: {max_samples: 1, retries: 1}")
    return lambda **deployment: start({"policy": str(policy), **deployment}, attempts=2)


def attempts(provider, address, failure):
    """How often a sample, and then the served call, is sent when it always fails in this way."""
    provider.script = lambda request: failure if request.is_sample else "1887"
    post(address)
    samples = len(provider.samples)
    provider.script = lambda request: "1887" if request.is_sample else failure
    post(address)
    return samples, len(served(provider)) - 1


@pytest.mark.parametrize(
    ("failure", "sent"),
    [
        *((Fail(status, headers=AT_ONCE), 2) for status in (408, 409, 429, 503)),
        (Fail(404), 1),
        (Fail(429, "insufficient_quota", AT_ONCE), 1),
        (Fail(503, headers={"x-should-retry": "false"}), 1),
        (Fail(503, headers={"retry-after": "600"}), 1),
        (Fail(503, headers={"retry-after-ms": "600000"}), 1),
        (Fail(503, headers={"retry-after": "Fri, 01 Jan 2100 00:00:00 GMT"}), 1),
    ],
    ids=repr,
)
def test_both_are_tried_again_or_neither_is(provider, once_more, failure, sent):
    assert attempts(provider, once_more(), failure) == (sent, sent)


def test_neither_is_tried_again_when_the_proxys_own_key_is_refused(provider, once_more, monkeypatch):
    monkeypatch.setenv("UPSTREAM_KEY", "sk-held")
    assert attempts(provider, once_more(upstream_key_env="UPSTREAM_KEY"), Fail(401)) == (1, 1)


def test_neither_is_tried_again_when_only_the_errors_code_says_that_the_quota_is_spent():
    spent = {"error": {"message": "Check your plan.", "code": "insufficient_quota"}}
    assert not is_retryable(HttpError(429, "upstream_error", "Check your plan.", served=spent))


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "2.5"}, 2.5),
        ({"retry-after-ms": "250", "retry-after": "1"}, 0.25),
        ({"retry-after-ms": "soon", "retry-after": "1"}, 1),
        ({"retry-after": "-3"}, 0),
        ({"retry-after": formatdate(1090, usegmt=True)}, 90),
        ({"retry-after": formatdate(1090)}, 90),
        *(({"retry-after": junk}, None) for junk in ("", "soon", "nan", "inf")),
    ],
)
def test_a_pause_is_read_in_each_form(monkeypatch, headers, seconds):
    monkeypatch.setattr(time, "time", lambda: 1000)
    assert retry_after(HttpError(429, "upstream_error", "Slow down.", headers)) == seconds
