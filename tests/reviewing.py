"""`guard review` as a process, and text that would do harm in a page or a terminal."""

import re
import subprocess
import sys
from contextlib import contextmanager

from tests.proxy.support import http

HOSTILE = '<img src=x onerror="window.attacked=1"></td><script>window.attacked=1</script>\x1b[31m\u202e' + "W" * 90


class Review:
    def __init__(self, process):
        self.process = process
        self.url = re.search(r"http://\S+", process.stdout.readline())[0]

    def post(self, path, **body):
        return http.post(f"{self.url}/{path}", json=body).json()

    def label_next(self, label, view="random", start=0):
        """`label` may be a function of what the page is shown. Gives that, or None at the end."""
        shown = self.post("find", view=view, start=start)
        if shown["number"] is None:
            return None
        given = label(shown) if callable(label) else label
        assert self.post("label", view=view, number=shown["number"], key=shown["key"], label=given) == {}
        return shown


@contextmanager
def reviewing(*arguments, cwd=None):
    command = [sys.executable, "-m", "guard", "review", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=cwd) as process:
        try:
            yield Review(process)
        finally:
            process.kill()


def answer_in(shown):
    return "".join(piece["text"] for piece in shown["answer"]["pieces"])
