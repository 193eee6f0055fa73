"""Chat models: LiteLLM, the embedded one, retries, rate limits and prices."""
