import socket
import threading
import time

import pytest
import uvicorn

from guard_proxy import create_app, load_config


@pytest.fixture
def start(provider):
    """Runs a proxy in front of the scripted provider, on a real socket, and gives its address."""
    running = []

    def run(*deployments, playground=False, **limits):
        listed = [{"upstream": provider.url, **own} for own in deployments or [{}]]
        app = create_app(load_config({"deployments": listed, "limits": limits, "playground": playground}))
        listener, server = socket.create_server(("127.0.0.1", 0)), uvicorn.Server(uvicorn.Config(app, log_config=None))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        running.append((server, thread := threading.Thread(target=server.run, args=([listener],))))
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.005)
        return f"http://127.0.0.1:{listener.getsockname()[1]}"

    yield run
    provider.released.set()
    for server, thread in running:
        server.should_exit = True
        thread.join(30)
