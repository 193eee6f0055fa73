import pytest

from tests.adapters.openai.support import connect


@pytest.fixture
def verdicts():
    return []


@pytest.fixture
def client(provider, verdicts):
    with connect(provider, on_verdict=verdicts.append) as guarded:
        yield guarded
