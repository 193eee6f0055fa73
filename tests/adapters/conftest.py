import pytest


@pytest.fixture(autouse=True)
def all_samples_at_once(one_round):
    """tests/sampling/test_stopping.py takes each adapter through several rounds."""
