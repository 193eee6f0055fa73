"""What differs from one provider, gateway or framework to the next, as data. docs/providers.md has the sources."""

from collections.abc import Mapping
from typing import Any

# How an answer ends, in lower case. Any ending that is not listed is taken for a failure.
WHOLE_ENDINGS = frozenset(
    {"stop", "tool_calls", "function_call", "completed"}  # OpenAI, and most that imitate it
    | {"end_turn", "stop_sequence", "tool_use"}  # Anthropic, Bedrock
    | {"complete", "tool_call"}  # Cohere
    | {"eos", "eos_token"}  # Together, Text Generation Inference
)
CUT_ENDINGS = frozenset(
    {"length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded"}
    | {"max_messages", "reasoning_deadline_exceeded", "steered", "pause_turn", "server_timeout", "compaction"}
)
FILTERED_ENDINGS = frozenset(
    {"content_filter", "content_filtered", "refusal", "guardrail_intervened", "error_toxic", "sensitive"}
    | {"safety", "recitation", "blocklist", "prohibited_content", "spii", "image_safety"}  # Gemini
)

# Each of these can make all samples the same. Here is a value of each that does not, and that every server takes.
WIDE: Mapping[str, Any] = {
    "top_k": 40,
    "topK": 40,
    "top_p": 1.0,
    "topP": 1.0,
    "typical_p": 0.99,
    "min_p": 0.0,
    "do_sample": True,
}
SEEDS = frozenset({"seed", "random_seed"})
# Where sampling parameters lie, if not at the top.
NESTED = frozenset(
    {"extra_body", "sampling_params", "options", "generation_config", "generationConfig", "model_kwargs"}
    | {"additional_model_request_fields", "additionalModelRequestFields", "inferenceConfig"}  # Bedrock
)
# By LiteLLM's name for the provider. Others may fill an absent parameter from the model's own, greedy, settings.
WIDE_BY_DEFAULT = frozenset({"anthropic", "local"})
ADDED_TO_SAMPLES: Mapping[str, Mapping[str, Any]] = {
    "openai": {"store": False},
    "azure": {"store": False},
    "hosted_vllm": {"top_k": -1, "top_p": 1.0},
}
# Reasoning models refuse the first name, and say to use the second.
RENAMED = {"max_tokens": "max_completion_tokens"}

NO_CACHE = {
    "cache-control": "no-cache, no-store",
    # These gateways go by a header of their own.
    "cf-aig-skip-cache": "true",
    "helicone-cache-enabled": "false",
    "x-openrouter-cache": "false",
    "x-portkey-cache-force-refresh": "true",
}
ONE_REQUESTS_OWN = r"idempotency|request-id"
"""Headers that would get a sample the served answer; or its id, as vLLM makes that of `x-request-id`."""
CACHE_STATUS = ("cf-aig-cache-status", "helicone-cache", "x-openrouter-cache-status", "x-portkey-cache-status")
"""Each says "HIT" of a reply that came from the gateway's cache all the same."""
WEAK_ID = r"chatcmpl-\d{1,3}"
"""Ollama has only 999 of these, so two replies may share one by chance."""
PROMPT_CACHE_MARKS = frozenset({"cache_control", "cachePoint", "cache_control_injection_points"})
"""With one of these, a prompt is written to the cache at a higher price, and can be read once the reply has begun."""

# The beginnings of the types of the tools that the app runs. The provider runs all others.
APP_TOOLS = (
    *("function", "custom", "namespace", "computer", "local_shell", "apply_patch"),  # OpenAI, Gemini
    *("bash", "text_editor", "memory", "browser_toolset", "wait"),  # Anthropic
    *("toolSpec", "cachePoint"),  # Bedrock
)
# For these the definition, and each call, says who runs it: the key, the app's value, and the value if none is given.
EITHERS_TOOLS = {"shell": ("environment", "local", "local"), "tool_search": ("execution", "client", "server")}
SEARCH_PARAMETERS = frozenset(
    {"web_search_options", "mcp_servers", "plugins", "data_sources", "dataSources", "search_parameters"}
    | {"enable_search"}
)
HARMLESS_PLUGINS = frozenset({"response-healing", "context-compression", "auto-router", "moderation"})
ONLINE_SUFFIX = ":online"
SEARCH_MODELS = (
    r":online\b|-search-(?:preview|api)\b|\b(?:o\d(?:-mini)?|sonar)-deep-research"
    r"|(?:^|/)sonar(?:-reasoning)?(?:-pro)?(?:-search)?$|\bgroq/compound(?:-beta)?(?:-mini)?$"
)

# The HTTP status that an error inside a 200 stands for, by its code or type. Any other code blames the request.
ERROR_STATUS = {
    **dict.fromkeys(("rate_limit_exceeded", "rate_limit_error", "too_many_requests", "insufficient_quota"), 429),
    **dict.fromkeys(("server_error", "api_error", "internal_error", "internal_server_error", "error"), 500),
    **dict.fromkeys(("timeout", "timeout_error", "vector_store_timeout"), 504),
    **dict.fromkeys(("overloaded", "overloaded_error", "server_is_overloaded", "service_unavailable"), 503),
    **dict.fromkeys(("provider_overloaded", "provider_unavailable", "slow_down"), 503),
}

REASKS = (
    "Correct your JSON ONLY RESPONSE, based on the following errors:\n",
    "Validation Error found:\n",
    "Validation Errors found:\n",
    "Validation Error due to no tool invocation:\n",
    "Recall the function correctly, fix the errors",
)
"""How Instructor begins the turn in which it asks again, after a reply that it could not parse."""
