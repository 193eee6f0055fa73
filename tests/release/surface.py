"""Reads the public surface of the code that is imported, through public names, the command and a running proxy."""

import ast
import dataclasses
import importlib
import inspect
import json
import re
import textwrap
import urllib.error
import urllib.request
from inspect import Parameter
from typing import Literal, get_args, get_origin

from prometheus_client.parser import text_string_to_metric_families
from pydantic import BaseModel

from guard import Guard, Span, uncertainty_field
from tests.provider import Fail, Raw

PACKAGES = ("guard", "guard_openai", "guard_litellm", "guard_langchain", "guard_proxy")
_PROTOCOLS = {"__enter__", "__exit__", "__aenter__", "__aexit__", "__getattr__"}


def python():
    found = {"names": {}, "signatures": {}, "attributes": {}, "bases": {}, "choices": {}}
    public = {}
    for package in PACKAGES:
        module = importlib.import_module(package)
        found["names"][package] = sorted(module.__all__)
        public |= {f"{package}.{name}": getattr(module, name) for name in module.__all__}
    for path, thing in public.items():
        if inspect.isfunction(thing):
            found["signatures"][path] = signature(thing)
        elif inspect.isclass(thing):
            _describe_class(path, thing, public, found)
    return found


def _is_ours(cls):
    return re.match(r"guard($|[._])", cls.__module__) is not None


def _describe_class(path, cls, public, found):
    ours = [base for base in cls.__mro__ if _is_ours(base)]
    members = {name: member for base in reversed(ours) for name, member in vars(base).items()}
    attributes = {name for base in ours for name in (*inspect.get_annotations(base), *_assigned(base))}
    if issubclass(cls, BaseModel):
        _describe_fields(path, cls, found, attributes)
    if "__init__" in members:
        found["signatures"][path] = signature(cls.__init__, bound=True, of=cls)
    for name, member in members.items():
        if name in _PROTOCOLS or not (inspect.isfunction(member) or isinstance(member, classmethod | staticmethod)):
            attributes.add(name)
        elif not name.startswith("_"):
            found["signatures"][f"{path}.{name}"] = signature(getattr(cls, name), bound=inspect.isfunction(member))
    # Pydantic puts this on every model.
    attributes.discard("model_config")
    if shown := sorted(name for name in attributes if name in _PROTOCOLS or not name.startswith("_")):
        found["attributes"][path] = shown
    bases = {name for name, other in public.items() if other is not cls and any(other is base for base in ours)}
    foreign = {base for own in ours for base in own.__bases__ if not _is_ours(base)}
    bases |= {f"{base.__module__.partition('.')[0]}.{base.__name__}" for base in foreign}
    if bases := bases - {"builtins.object", "typing.Generic"}:
        found["bases"][path] = sorted(bases)


def _assigned(cls):
    """Attributes that only an instance has."""
    sources = [inspect.getsource(own) for own in vars(cls).values() if _has_source(own)]
    return {
        node.attr
        for source in sources
        for node in ast.walk(ast.parse(textwrap.dedent(source)))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and ast.unparse(node.value) == "self"
    }


def _has_source(member):
    return inspect.isfunction(member) and not inspect.unwrap(member).__code__.co_filename.startswith("<")


def _describe_fields(path, model, found, own=None):
    """A nested model goes by the key that leads to it, since its class's name may be internal."""
    fields = {name: field for name, field in model.model_fields.items() if own is None or name in own}
    keys = [
        name if field.is_required() else f"{name}={_literal(field.get_default(call_default_factory=True))}"
        for name, field in fields.items()
    ]
    found["signatures"][path] = f"(*, {', '.join(keys)})"
    for name, field in fields.items():
        parts = list(_parts(field.annotation))
        if choices := [choice for part in parts if get_origin(part) is Literal for choice in get_args(part)]:
            found["choices"][f"{path}.{name}"] = choices
        for part in parts:
            if get_origin(part) is None and inspect.isclass(part) and issubclass(part, BaseModel) and _is_ours(part):
                _describe_fields(f"{path}.{name}", part, found)


def _parts(annotation):
    yield annotation
    for argument in get_args(annotation):
        yield from _parts(argument)


def signature(function, bound=False, of=None):
    """As Python source without annotations, which name internal types."""
    factories = {
        field.name: field.default_factory()
        for field in (dataclasses.fields(of) if dataclasses.is_dataclass(of) else ())
        if callable(field.default_factory)
    }
    parameters = [
        Parameter(one.name, one.kind, default=_default(factories.get(one.name, one.default)))
        for one in list(inspect.signature(function).parameters.values())[bound:]
        if not (one.name.startswith("_") and one.kind is Parameter.KEYWORD_ONLY)
    ]
    awaited = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
    return "async " * awaited + str(inspect.Signature(parameters))


class _Source(str):
    __repr__ = str.__str__


def _default(value):
    return value if value is Parameter.empty else _Source(_literal(value))


def _literal(value):
    try:
        ast.literal_eval(repr(value))
    except (ValueError, SyntaxError):
        return "..."
    return repr(value)


def verdict():
    judged = Guard("balanced").score("How many steps has the Varn tower?", "100", ["100", "100", "101"])
    whole = judged.model_copy(update={"spans": (Span(start=0, end=3),)})
    data = json.loads(whole.model_dump_json())
    return {
        "model_dump": list(whole.model_dump()),
        "model_dump_json": list(data),
        "uncertainty_field": list(uncertainty_field([whole, whole])),
        "meanings": list(data["meanings"][0]),
        "spans": list(data["spans"][0]),
        "cost": list(data["cost"]),
        "signals": list(data["signals"]),
    }


def commands(run):
    found = {}
    for command in [head for head, _ in _help_entries(run("--help")[1], "Commands")]:
        text = run(command, "--help")[1]
        arguments = enumerate(_help_entries(text, "Arguments"), 1)
        found[command] = {f"{place} {head.split()[0].lower()}": _notes(rest) for place, (head, rest) in arguments}
        for head, rest in _help_entries(text, "Options"):
            words = head.replace(",", " ").split()
            flags = [word for word in words if word.startswith("-") and word != "--help"]
            takes_value = not words[-1].startswith("-")
            found[command] |= {flag: ["value" if takes_value else "switch", *_notes(rest)] for flag in flags}
    return found


def _help_entries(text, title):
    section = text.partition(f"\n{title}:\n")[2].partition("\n\n")[0]
    for entry in re.split(r"^  (?=\S)", section, flags=re.MULTILINE)[1:]:
        head, *rest = re.split(r"\s{2,}", entry.strip())
        # Help is wrapped at spaces, and after hyphens.
        yield head, re.sub(r"(?<=\w-) ", "", " ".join(rest))


def _notes(description):
    notes = re.search(r"\[([^[]*)\]$", description)
    kept = [note for note in (notes[1].split("; ") if notes else ()) if note.startswith(("default:", "env var:"))]
    required = bool(notes) and "required" in notes[1].split("; ")
    return [note.replace(": ", " ") for note in kept] + ["required"] * required


_QUESTION = "How many steps has the Varn tower?"
_CHAT = {"model": "scripted", "messages": [{"role": "user", "content": _QUESTION}]}
_RESPONSE = {
    "id": "resp_1",
    "object": "response",
    "status": "completed",
    "output": [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "100"}]}],
}
# The proxy has one route for all of /v1, so its paths cannot be listed. Add each new one here.
_PATHS = {
    "/v1/chat/completions": _CHAT,
    "/v1/responses": {"model": "scripted", "input": _QUESTION},
    "/v1/assess": {"model": "scripted", "question": _QUESTION, "answer": "100"},
    "/v1/embeddings": {"model": "scripted", "input": "steps"},
    **{path: {} for path in ("/v1/models", "/v1/models/scripted", "/metrics", "/", "/page.js", "/page.css")},
    **{path: {} for path in ("/healthz", "/health", "/readyz", "/ready")},
}
_THE_SERVERS = {"date", "server", "connection", "content-length", "transfer-encoding"}


def proxy(start, provider):
    url = start({"name": "watch", "models": "watched", "policy": "observe"}, {}, playground=True, attempts=2)
    chat, routes, headers = f"{url}/v1/chat/completions", {}, {}
    provider.script = lambda request: Raw(_RESPONSE) if request.path.endswith("/responses") else "100"
    for path, body in _PATHS.items():
        for method in ("GET", "HEAD", "POST", "PUT", "DELETE"):
            status, names, _ = _send(url + path, method, body if method in {"POST", "PUT"} else None)
            # The judge may still be loading.
            if status == 200 or (status == 503 and path.startswith("/ready")):
                routes.setdefault(path, []).append(method)
                headers[f"{method} {path}"] = names
    headers = {case: names for case, names in headers.items() if not case.startswith("HEAD")}
    headers["a held stream"] = _send(chat, "POST", _CHAT | {"stream": True})[1]
    headers["under observe"] = _send(chat, "POST", _CHAT | {"model": "watched"})[1]
    headers["a wrong method"] = _send(chat, "GET")[1]

    provider.script = lambda request: "100" if request.is_sample else Fail(500)
    headers["a final error"] = _send(chat, "POST", _CHAT)[1]

    narrow = f"{start(requests=1)}/v1/models"

    def ask_while_the_first_is_under_way(request):
        provider.script = lambda request: "100"
        headers["an overload"] = _send(narrow, "GET")[1]
        return "100"

    provider.script = lambda request: ask_while_the_first_is_under_way(request) if not request.body else "100"
    _send(narrow, "GET")
    return {"routes": routes, "headers": headers, "metrics": _metrics(_send(f"{url}/metrics", "GET")[2])}


def _send(url, method, body=None):
    given = {"authorization": "Bearer sk-test", "content-type": "application/json"}
    request = urllib.request.Request(url, None if body is None else json.dumps(body).encode(), given, method=method)
    try:
        response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=120)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        names = sorted({name.lower() for name in response.headers} - _THE_SERVERS)
        return response.status, names, response.read().decode()


def _metrics(text):
    """`process_` and `_created` series are the Prometheus client's own."""
    return {
        sample.name: sorted(sample.labels)
        for family in text_string_to_metric_families(text)
        for sample in family.samples
        if not (sample.name.startswith("process_") or sample.name.endswith("_created"))
    }
