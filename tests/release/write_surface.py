"""RELEASE=<name> pytest tests/release/write_surface.py

It runs under pytest for the fixtures that start the command and the proxy. No other run collects it.
"""

import os
from pathlib import Path

import yaml

from tests.release import surface

HERE = Path(__file__).parent


def test_writing_the_snapshot(run, start, provider):
    snapshot = {
        **surface.python(),
        "verdict": surface.verdict(),
        "presets": sorted(path.stem for path in (HERE.parents[1] / "policies").glob("*.yaml")),
        "commands": surface.commands(run),
        **surface.proxy(start, provider),
    }
    folder = HERE / os.environ["RELEASE"]
    folder.mkdir(exist_ok=True)
    with (folder / "surface.yaml").open("x", encoding="utf-8") as file:
        file.write("# Written from the release by tests/release/write_surface.py. Never edit or regenerate it.\n")
        yaml.dump(snapshot, file, _Dumper, sort_keys=False, width=116)


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data):
        return True


_Dumper.add_representer(list, lambda dumper, data: dumper.represent_sequence("tag:yaml.org,2002:seq", data, True))
