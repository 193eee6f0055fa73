import socket
import threading
import time

import pytest
import uvicorn

from guard.cluster.front import create_app
from guard.judges.pool.connection import connection
from guard.judges.pool.replica import Replica, status_of
from guard.policy.schema import JudgeSettings


@pytest.fixture
def front():
    """Runs a pool's HTTP side on a real socket, before one replica in this process, and gives its address."""
    running = []

    def run(answer=None, settings=None, key=None):
        settings = settings or JudgeSettings()
        app = create_app(answer or Replica(settings, english=False).answer, status_of(settings), key)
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
    connection.cache_clear()  # A later test may be given the same port.
