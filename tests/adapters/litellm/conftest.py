import litellm
import pytest

from tests.adapters.litellm.support import MESSAGES, call_async, call_sync


@pytest.fixture(params=["sync", "async"])
def call(request, loop):
    return call_sync if request.param == "sync" else lambda target, **params: loop.run(call_async(target, **params))


@pytest.fixture
def params(provider):
    return {**provider.params, "messages": MESSAGES}


@pytest.fixture(autouse=True)
def _own_callbacks(monkeypatch):
    """Routers, caches and guardrails add themselves to these global lists."""
    for name in dir(litellm):
        if name.endswith(("callback", "callbacks")) and isinstance(vars(litellm).get(name), list):
            monkeypatch.setattr(litellm, name, [])


@pytest.fixture
def cache(monkeypatch):
    monkeypatch.setattr(litellm, "cache", litellm.Cache(type="local"))
    return litellm.cache.cache.cache_dict
