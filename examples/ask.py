"""Guard one question to any LiteLLM model: python examples/ask.py openai/gpt-4o-mini"""

import sys

from guard import Guard

reply = Guard(policy="balanced").ask("Who wrote Hamlet?", model=sys.argv[1] if len(sys.argv) > 1 else None)
print(reply.text)
print(reply.verdict.action, reply.verdict.confidence, reply.verdict.reason)
