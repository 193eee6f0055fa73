"""Metrics, spans and logs. None holds a key, a prompt or an answer."""

import logging
import os
import sys
from importlib.metadata import entry_points

import structlog
from opentelemetry import trace
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from guard import InputError, Verdict

_SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)


class Metrics:
    """No label comes from a caller, so none can make them grow."""

    def __init__(self) -> None:
        self.registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        by = ["deployment"]
        self.requests = Counter("guard_requests", "Requests answered.", ["route", "code"], registry=own)
        self.seconds = Histogram("guard_request_seconds", "Whole requests.", ["route"], buckets=_SECONDS, registry=own)
        self.under_way = Gauge("guard_requests_in_flight", "Requests under way.", registry=own)
        self.samples_under_way = Gauge("guard_samples_in_flight", "Samples under way.", registry=own)
        self.backlog = Gauge("guard_judge_backlog_seconds", "Work that waits for the judge.", registry=own)
        self.refused = Counter("guard_overloaded", "Requests refused for the judge's backlog.", by, registry=own)
        self.retries = Counter("guard_upstream_retries", "Served calls that were tried again.", by, registry=own)
        self.policy_broken = Gauge("guard_policy_broken", "1 while an edit cannot be loaded.", by, registry=own)
        self._verdicts = Counter(
            "guard_verdicts", "Verdicts.", [*by, "action", "would", "status", "kind"], registry=own
        )
        tenths = [tenth / 10 for tenth in range(1, 11)]
        self._confidence = Histogram("guard_confidence", "Of each claim.", by, buckets=tenths, registry=own)
        self._samples = Counter("guard_samples", "Extra answers received.", by, registry=own)
        self._tokens = Counter("guard_tokens", "Tokens of the guard's own calls.", [*by, "type"], registry=own)
        self._added = Histogram("guard_added_seconds", "From answer to verdict.", by, buckets=_SECONDS, registry=own)

    def count(self, deployment: str, verdict: Verdict) -> None:
        self._verdicts.labels(
            deployment, verdict.action, verdict.outcome if verdict.would else "", verdict.status, verdict.kind
        ).inc()
        if verdict.confidence is not None:
            self._confidence.labels(deployment).observe(verdict.confidence)
        self._samples.labels(deployment).inc(verdict.samples_used)
        self._tokens.labels(deployment, "prompt").inc(verdict.cost.prompt_tokens)
        self._tokens.labels(deployment, "completion").inc(verdict.cost.completion_tokens)
        self._added.labels(deployment).observe(verdict.cost.seconds)
        shown = verdict.model_dump(include={"action", "would", "edit", "status", "kind", "confidence", "samples_used"})
        trace.get_current_span().set_attributes(
            {f"guard.{k}": value for k, value in shown.items() if value is not None}
        )


def configure_logging() -> None:
    """One JSON object a line on standard error, for the libraries' warnings too."""
    shared = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
    ]
    structlog.configure(
        processors=[*shared, structlog.processors.JSONRenderer()],  # type: ignore[list-item]
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(processor=structlog.processors.JSONRenderer(), foreign_pre_chain=shared)  # type: ignore[arg-type]
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)


def configure_tracing() -> None:
    """By OpenTelemetry's own variables. With no exporter or endpoint, spans cost next to nothing and go nowhere."""
    has_endpoint = os.getenv("OTEL_EXPORTER_OTLP_ENDPOINT") or os.getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")
    named = os.getenv("OTEL_TRACES_EXPORTER") or ("otlp" if has_endpoint else "none")
    names = {name.strip().lower() for name in named.split(",")} - {"none", ""}
    if not names or not isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider):
        return
    from opentelemetry.sdk.resources import SERVICE_NAME, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    is_named = not str(Resource.create().attributes[SERVICE_NAME]).startswith("unknown_service")
    provider = TracerProvider(resource=Resource.create({} if is_named else {SERVICE_NAME: "uncertainty-guard"}))
    protocol = os.getenv("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL") or os.getenv("OTEL_EXPORTER_OTLP_PROTOCOL")
    for name in sorted(names):
        known_as = f"otlp_proto_{'grpc' if protocol == 'grpc' else 'http'}" if name == "otlp" else name
        if not (found := entry_points(group="opentelemetry_traces_exporter", name=known_as)):
            raise InputError(
                f"The trace exporter {known_as!r} is not installed. Install it, or set OTEL_TRACES_EXPORTER."
            )
        provider.add_span_processor(BatchSpanProcessor(found[known_as].load()()))
    trace.set_tracer_provider(provider)


def flush_spans() -> None:
    if flush := getattr(trace.get_tracer_provider(), "force_flush", None):
        flush(5000)
