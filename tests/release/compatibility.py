"""What today's code would break for a user of a release. Each function gives one line for each break."""

import ast
from pathlib import Path
from typing import NamedTuple

import yaml

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/surface.yaml"))


def surface_of(release):
    return yaml.safe_load((release / "surface.yaml").read_text(encoding="utf-8"))


def lost(then, now, place=""):
    """Mappings and lists of names may grow."""
    gone = [f"{place}{name} is gone" for name in then if name not in now]
    kept = [name for name in then if name in now] if isinstance(then, dict) else []
    return gone + [line for name in kept for line in lost(then[name], now[name], f"{place}{name}: ")]


def changed(then, now, place=""):
    """Mappings may grow. Every other value, and the length and order of a list, must stay."""
    if isinstance(then, dict) and isinstance(now, dict):
        gone = [f"{place}/{key} is gone" for key in then if key not in now]
        return gone + [line for key in then if key in now for line in changed(then[key], now[key], f"{place}/{key}")]
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return [line for at, one in enumerate(then) for line in changed(one, now[at], f"{place}/{at}")]
    return [] if then == now else [f"{place} was {then!r}, and is {now!r}"]


class Parameter(NamedTuple):
    position: int | None
    by_name: bool
    default: str | None


def parameters(signature):
    given = ast.parse(f"def f{signature.removeprefix('async ')}: pass").body[0].args
    positional = [*given.posonlyargs, *given.args]
    defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
    found = {
        one.arg: Parameter(at, one in given.args, default and ast.unparse(default))
        for at, (one, default) in enumerate(zip(positional, defaults, strict=True))
    }
    for one, default in zip(given.kwonlyargs, given.kw_defaults, strict=True):
        found[one.arg] = Parameter(None, True, default and ast.unparse(default))
    if given.vararg:
        found["*args"] = Parameter(len(positional), False, "()")
    if given.kwarg:
        found["**kwargs"] = Parameter(None, False, "{}")
    return found


def broken_calls(then, now):
    old, new = parameters(then), parameters(now)
    breaks = [f"{name} is new and required" for name in new if name not in old and new[name].default is None]
    if then.startswith("async") != now.startswith("async"):
        breaks.append("changed between blocking and async")
    for name, was in old.items():
        if name not in new:
            breaks.append(f"{name} is gone")
        elif was.position not in (None, new[name].position):
            breaks.append(f"{name} left position {was.position}")
        elif was.by_name and not new[name].by_name:
            breaks.append(f"{name} cannot be given by name")
        elif was.default not in (None, new[name].default):
            breaks.append(f"{name} defaulted to {was.default}, and now to {new[name].default}")
    return breaks


def broken_commands(then, now):
    optional = {
        command: {name: [note for note in notes if note != "required"] for name, notes in entries.items()}
        for command, entries in then.items()
    }
    return lost(optional, now) + [
        f"{command}: {name} has become required"
        for command in then
        for name, notes in now.get(command, {}).items()
        if "required" in notes and "required" not in then[command].get(name, ())
    ]
