"""A guarded LangChain agent with one tool: python examples/langchain_agent.py openai:gpt-4o-mini"""

import sys

from langchain.agents import create_agent

from guard import verdict_of
from guard_langchain import GuardMiddleware


def author_of(title: str) -> str:
    """Look up who wrote a work in the library's catalogue."""
    return {"hamlet": "William Shakespeare"}.get(title.lower(), "Not in the catalogue.")


model = sys.argv[1] if len(sys.argv) > 1 else "openai:gpt-4o-mini"
agent = create_agent(model, tools=[author_of], middleware=[GuardMiddleware(policy="balanced")])

for message in agent.invoke({"messages": "Who wrote Hamlet?"})["messages"]:
    if message.type == "ai":
        verdict = verdict_of(message)
        print(message.text or message.tool_calls)
        print(verdict.action, verdict.confidence, verdict.reason)
