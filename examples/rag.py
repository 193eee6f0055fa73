"""Check an answer against retrieved documents, sentence by sentence: python examples/rag.py openai/gpt-4o-mini"""

import sys
from pathlib import Path

from guard import Guard

DOCUMENTS = """Customers may return unused items within 30 days of delivery.
Refunds are paid to the original card. Gift cards are not refundable."""

messages = [
    {"role": "system", "content": f"Answer briefly, from these alone.\n<documents>\n{DOCUMENTS}\n</documents>"},
    {"role": "user", "content": "How do returns work?"},
]
guard = Guard(policy=Path(__file__).parent / "policies/rag.yaml")
# The guard finds the documents in the messages. To name them yourself, pass context=DOCUMENTS.
reply = guard.ask(messages, model=sys.argv[1] if len(sys.argv) > 1 else None)
print(reply.text, end="\n\n")
for span in reply.verdict.spans:
    support = " -- " if span.support is None else f"{span.support:.2f}"
    print(support, reply.original[span.start : span.end])
