import functools

import pytest

from guard import load_policy
from tests.release import surface
from tests.release.compatibility import broken_calls, broken_commands, lost

today = functools.cache(surface.python)


def test_every_public_name_is_still_exported(pinned):
    assert lost(pinned["names"], today()["names"]) == []


def test_every_call_and_every_key_of_a_model_policy_or_configuration_still_means_the_same(pinned):
    then, now = pinned["signatures"], today()["signatures"]
    breaks = [f"{name}: {line}" for name in then if name in now for line in broken_calls(then[name], now[name])]
    assert lost(list(then), now) + breaks == []


def test_every_attribute_and_field_is_still_there(pinned):
    assert lost(pinned["attributes"], today()["attributes"]) == []


def test_every_class_is_still_caught_and_accepted_as_its_bases(pinned):
    assert lost(pinned["bases"], today()["bases"]) == []


def test_every_field_still_takes_each_of_its_values(pinned):
    assert lost(pinned["choices"], today()["choices"]) == []


def test_a_serialised_verdict_still_has_every_key(pinned):
    assert lost(pinned["verdict"], surface.verdict()) == []


def test_every_preset_still_loads_with_rules(pinned):
    assert [name for name in pinned["presets"] if not load_policy(name).rules] == []


def test_every_command_still_takes_its_arguments_and_flags(pinned, run):
    assert broken_commands(pinned["commands"], surface.commands(run)) == []


def test_the_proxy_still_has_its_routes_headers_and_metrics(pinned, start, provider):
    then = {part: pinned[part] for part in ("routes", "headers", "metrics")}
    assert lost(then, surface.proxy(start, provider)) == []


@pytest.mark.parametrize(
    "now",
    [
        "(a, b=1, new=None, *, c=2, **rest)",
        "(a, b=1, *, new=None, c=2, **kwargs)",
        "(a=0, b=1, c=2, **kwargs)",
    ],
)
def test_a_signature_may_accept_more(now):
    assert broken_calls("(a, b=1, *, c=2, **kwargs)", now) == []


@pytest.mark.parametrize(
    "now",
    [
        "(a, renamed=1, *, c=2, **kwargs)",
        "(a, new=None, b=1, *, c=2, **kwargs)",
        "(a, b=1, *, new, c=2, **kwargs)",
        "(a, *, b=1, c=2, **kwargs)",
        "(a, /, b=1, *, c=2, **kwargs)",
        "(a, b=1, *, c=3, **kwargs)",
        "(a, b, *, c=2, **kwargs)",
        "(a, b=1, *, c=2)",
        "async (a, b=1, *, c=2, **kwargs)",
    ],
)
def test_a_signature_may_not_refuse_or_change_an_old_call(now):
    assert len(broken_calls("(a, b=1, *, c=2, **kwargs)", now)) == 1
