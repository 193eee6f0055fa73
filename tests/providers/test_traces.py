"""Spans by the GenAI conventions. A tracer provider can be set only once, so each app is a process of its own."""

import json
import os
import subprocess
import sys

import pytest

from tests.adapters.openai.responses_api import every_api
from tests.provider import Fail
from tests.providers.support import QUESTION, guesses
from tests.proxy.support import post

TRACE = "0af7651916cd43dd8448eb211c80319c"
APP = """
import sys, guard_anthropic, guard_openai
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider, export

provider = TracerProvider()
exporter = export.ConsoleSpanExporter(formatter=lambda span: span.to_json(None) + "\\n")
provider.add_span_processor(export.SimpleSpanProcessor(exporter))
trace.set_tracer_provider(provider)
policy = {"sampling": {"max_samples": 3, "early_stop": False, "retries": 0}, "extends": "balanced"}
asked = {"model": "scripted", "max_tokens": 9, "messages": [{"role": "user", "content": sys.argv[3]}], "stream": True}
options = {"base_url": sys.argv[2], "api_key": "sk-test", "policy": policy}
options["judge"] = lambda pairs, meter: [(0, 1)] * len(pairs)
with trace.get_tracer("app").start_as_current_span("app"):
    if sys.argv[1] == "openai":
        list(guard_openai.OpenAI(**options).chat.completions.create(**asked))
    else:
        list(guard_anthropic.Anthropic(**options).messages.create(**asked))
"""
PROXY = """
from opentelemetry import trace
from guard_proxy._telemetry import configure_tracing

configure_tracing()
trace.get_tracer("own").start_span("own").end()
"""


def run(program, *arguments, **variables):
    environment = {name: own for name, own in os.environ.items() if not name.startswith("OTEL")} | variables
    return subprocess.run([sys.executable, "-c", program, *arguments], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("sdk", ["openai", "anthropic"])
def test_the_library_traces_its_calls_and_gives_the_verdict_as_an_evaluation(provider, sdk):
    years = guesses()
    samples = iter([Fail(500, f"Failed on {QUESTION}"), next(years), next(years)])
    provider.script = every_api(lambda own: next(samples) if own.is_sample else "1887")
    written = run(APP, sdk, provider.url, QUESTION).stdout
    spans = list(map(json.loads, written.splitlines()))
    (app,), (ours,) = ([own for own in spans if own["name"] == name] for name in ("app", "guard assess"))
    calls = [own for own in spans if own["parent_id"] == ours["context"]["span_id"]]
    assert ours["parent_id"] == app["context"]["span_id"]
    (result,) = ours["events"]
    assert result["name"] == "gen_ai.evaluation.result"
    assert result["attributes"]["gen_ai.evaluation.score.label"] == ours["attributes"]["guard.action"] == "abstain"
    assert {(own["name"], own["attributes"]["gen_ai.provider.name"]) for own in calls} == {("chat scripted", sdk)}
    assert sorted(
        (own["status"]["status_code"], own["attributes"].get("gen_ai.usage.input_tokens")) for own in calls
    ) == [
        ("ERROR", None),
        ("UNSET", 7),
        ("UNSET", 7),
    ]
    assert all(app["context"]["trace_id"][2:] in own.headers["traceparent"] for own in provider.samples)
    assert not any(text in json.dumps([ours, *calls]) for text in ("Varn", '"1887', "sk-test"))


@pytest.mark.parametrize(
    ("variables", "name"),
    [
        ({"OTEL_TRACES_EXPORTER": "console"}, "uncertainty-guard"),
        ({"OTEL_TRACES_EXPORTER": "console", "OTEL_RESOURCE_ATTRIBUTES": "service.name=shop"}, "shop"),
        ({"OTEL_TRACES_EXPORTER": "Console", "OTEL_SERVICE_NAME": "shop"}, "shop"),
    ],
)
def test_the_proxy_honours_the_exporter_and_the_services_name(variables, name):
    assert json.loads(run(PROXY, **variables).stdout)["resource"]["attributes"]["service.name"] == name


def test_the_exporter_none_sends_nothing_and_an_unknown_one_is_refused(provider):
    run(PROXY, OTEL_TRACES_EXPORTER="none", OTEL_EXPORTER_OTLP_ENDPOINT=provider.url)
    assert not provider.requests
    assert "'pigeon' is not installed" in run(PROXY, OTEL_TRACES_EXPORTER="pigeon").stderr


def test_the_proxy_passes_a_trace_upstream_though_it_records_none(start, provider):
    post(start(), headers={"traceparent": f"00-{TRACE}-b7ad6b7169203331-01"})
    assert {own.headers["traceparent"].split("-")[1] for own in provider.requests} == {TRACE}
