import pytest

from guard.cluster.front import create_app
from guard.judges.pool.connection import connection
from guard.judges.pool.replica import Replica, status_of
from guard.policy.schema import JudgeSettings


@pytest.fixture
def front(serve):
    """Runs a pool's HTTP side on a real socket, before one replica in this process, and gives its address."""

    def run(answer=None, settings=None, key=None):
        settings = settings or JudgeSettings()
        return serve(create_app(answer or Replica(settings, english=False).answer, status_of(settings), key))

    yield run
    connection.cache_clear()  # A later test may be given the same port.
