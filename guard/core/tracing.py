"""OpenTelemetry spans, by the GenAI conventions. They go nowhere unless the app has set a tracer provider.

None holds a key, a prompt or an answer.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from opentelemetry import trace
from opentelemetry.trace import Span, SpanKind, StatusCode
from opentelemetry.trace.propagation.tracecontext import TraceContextTextMapPropagator

from guard.core.answer import Completion
from guard.core.verdict import Verdict

tracer = trace.get_tracer("uncertainty-guard")

# From LiteLLM's names to the conventions', where they differ.
_PROVIDERS = {
    "azure": "azure.ai.openai",
    "bedrock": "aws.bedrock",
    "gemini": "gcp.gemini",
    "mistral": "mistral_ai",
    "vertex_ai": "gcp.vertex_ai",
    "xai": "x_ai",
}
_SHOWN = {"action", "would", "edit", "repaired", "status", "kind", "rule", "confidence", "calibrated", "samples_used"}


def assessment_span() -> Span:
    """Whoever begins it ends it. It is never the current span, since an assessment outlives its caller's frame."""
    return tracer.start_span("guard assess")


@contextmanager
def call_span(model: str | None, parent: Span | None = None, **attributes: Any) -> Iterator[Span]:
    """One request to a chat model, named as LiteLLM does."""
    provider, _, name = (model or "").partition("/") if "/" in (model or "") else ("", "", model or "")
    known = {"gen_ai.provider.name": _PROVIDERS.get(provider, provider), "gen_ai.request.model": name[:200]}
    with tracer.start_as_current_span(
        f"chat {name[:200]}".strip(),
        trace.set_span_in_context(parent) if parent and parent.get_span_context().is_valid else None,
        SpanKind.CLIENT,
        {"gen_ai.operation.name": "chat", **{key: own for key, own in (known | attributes).items() if own}},
        record_exception=False,  # An error's message may quote the prompt.
        set_status_on_exception=False,
    ) as span:
        try:
            yield span
        except Exception as error:
            mark_failed(span, str(getattr(error, "status_code", None) or type(error).__name__))
            raise


def mark_failed(span: Span, kind: str) -> None:
    span.set_attribute("error.type", kind)
    span.set_status(StatusCode.ERROR)


def note_completion(span: Span, completion: Completion) -> None:
    found: dict[str, Any] = {
        "gen_ai.response.id": completion.id,
        "gen_ai.response.finish_reasons": [own.finish_reason for own in completion.answers if own.finish_reason],
        "gen_ai.usage.input_tokens": completion.prompt_tokens,
        "gen_ai.usage.output_tokens": completion.completion_tokens,
    }
    span.set_attributes({key: own for key, own in found.items() if own})


def note_verdict(span: Span, verdict: Verdict, response_id: str | None, explain: bool) -> None:
    """`explain` adds the reason, which may quote a value from the answer."""
    if not span.is_recording():
        return
    result = {
        "gen_ai.evaluation.name": "uncertainty",
        "gen_ai.evaluation.score.label": verdict.outcome if verdict.would else verdict.action,
        "gen_ai.evaluation.score.value": verdict.confidence,
        "gen_ai.evaluation.explanation": verdict.reason if explain else verdict.rule,
        "gen_ai.response.id": response_id,
        "error.type": "unassessed" if verdict.error and verdict.status == "unassessed" else None,
    }
    span.set_attributes(_known({f"guard.{key}": own for key, own in verdict.model_dump(include=_SHOWN).items()}))
    span.add_event("gen_ai.evaluation.result", _known(result))
    if result["error.type"]:
        mark_failed(span, "unassessed")


def trace_headers() -> dict[str, str]:
    """For a request made within the current span. Baggage is the app's own, and is not sent to a provider."""
    headers: dict[str, str] = {}
    TraceContextTextMapPropagator().inject(headers)
    return headers


def _known(attributes: Mapping[str, Any]) -> dict[str, Any]:
    return {key: own for key, own in attributes.items() if own is not None}
