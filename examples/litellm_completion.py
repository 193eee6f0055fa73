"""LiteLLM with one import changed: python examples/litellm_completion.py openai/gpt-4o-mini"""

import sys

import guard_litellm as litellm

model = sys.argv[1] if len(sys.argv) > 1 else "openai/gpt-4o-mini"
messages = [{"role": "user", "content": "Who wrote Hamlet?"}]

response = litellm.completion(model=model, messages=messages)
verdict = litellm.verdict_of(response)
print(response.choices[0].message.content)
print(verdict.action, verdict.confidence, verdict.reason)

# This policy never changes a reply, so it does not hold the stream back.
for chunk in litellm.completion(model=model, messages=messages, stream=True, policy="observe"):
    print(chunk.choices[0].delta.content or "", end="", flush=True)
    if chunk.choices[0].finish_reason:
        print("\nwould", litellm.verdict_of(chunk).would)
