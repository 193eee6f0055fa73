import asyncio
import os
import socket
import sys
import threading
import time

import pytest
import structlog
import uvicorn
from hypothesis import settings

from guard import Guard
from guard.cli import main
from guard.models.endpoints import endpoint
from guard_proxy import create_app, load_config
from tests.provider import Provider

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
os.environ.pop("GUARD_POLICY", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


# These drive the real SDKs and servers over sockets, or fit and simulate many times over.
SLOW = (
    "adapters",
    "pages",
    "providers",
    "proxy",
    "images",
    "offline",
    "release",
    "cli",
    "cluster",
    "test_rollout.py",
    "test_testing.py",
    "test_examples.py",
    "test_profiles.py",
)


def pytest_collection_modifyitems(config, items):
    for item in items:
        if not set(item.path.relative_to(config.rootpath).parts).isdisjoint(SLOW):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def unconfigured_logging():
    yield
    structlog.reset_defaults()


@pytest.fixture
def provider():
    server = Provider()
    yield server
    server.close()
    endpoint.cache_clear()  # A later test may be given the same port.


@pytest.fixture(scope="session")
def guard():
    return Guard("balanced")


@pytest.fixture(scope="session")
def loop():
    # One loop, because LiteLLM and ChatOpenAI keep their connections between calls.
    with asyncio.Runner() as runner:
        yield runner


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")

    def call(*args):
        monkeypatch.setattr(sys, "argv", ["guard", *args])
        with pytest.raises(SystemExit) as exit:
            main()
        return exit.value.code, *capsys.readouterr()

    return call


@pytest.fixture
def serve():
    """Runs an ASGI app on a real socket, and gives its address."""
    running = []

    def run(app):
        listener, server = socket.create_server(("127.0.0.1", 0)), uvicorn.Server(uvicorn.Config(app, log_config=None))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        running.append((server, thread := threading.Thread(target=server.run, args=([listener],))))
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.005)
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    yield run
    for server, thread in running:
        server.should_exit = True
        thread.join(30)


@pytest.fixture
def start(provider, serve):
    """Runs a proxy in front of the scripted provider, and gives its address."""

    def run(*deployments, playground=False, judge=None, **limits):
        listed = [{"upstream": provider.url, **own} for own in deployments or [{}]]
        config = load_config({"deployments": listed, "limits": limits, "playground": playground})
        return serve(create_app(config, judge=judge))

    yield run
    provider.released.set()
