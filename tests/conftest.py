import os

import pytest
import structlog
from hypothesis import settings

from guard import Guard
from guard.sampling.endpoints import endpoint
from tests.provider import Provider

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
os.environ.pop("GUARD_POLICY", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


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
