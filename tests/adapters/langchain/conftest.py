import pytest
from langchain_openai import ChatOpenAI

from tests.adapters.langchain.support import Async, Sync


@pytest.fixture
def chat(provider):
    """Makes a real ChatOpenAI for the scripted provider."""

    def make(**fields):
        return ChatOpenAI(model="scripted", base_url=provider.url, api_key="sk-test", **fields)

    return make


@pytest.fixture(params=["sync", "async"])
def run(request, loop):
    return Sync() if request.param == "sync" else Async(loop)
