"""A plain tool loop that puts doubtful calls to a person: python examples/approval_loop.py gpt-4o-mini"""

import json
import sys

from guard_openai import OpenAI, verdict_of

ORDER = {"type": "object", "properties": {"order_id": {"type": "string", "description": "The order number"}}}
TOOLS = [{"type": "function", "function": {"name": "refund_order", "parameters": ORDER | {"required": ["order_id"]}}}]


def refund_order(order_id: str) -> dict[str, object]:
    return {"ok": True, "order_id": order_id}


client, model = OpenAI(), sys.argv[1] if len(sys.argv) > 1 else "gpt-4o-mini"
messages = [{"role": "user", "content": "Please refund my last order."}]
for _ in range(10):
    response = client.chat.completions.create(model=model, messages=messages, tools=TOOLS)
    message, verdict = response.choices[0].message, verdict_of(response)
    calls = [(call.id, call.function.name, call.function.arguments) for call in message.tool_calls or ()]
    # A withheld call is not in the response. In this process, the verdict still has it.
    if verdict.withheld_calls and input(f"{verdict.reason}\nRun {verdict.withheld!r} all the same? [y/N] ") == "y":
        calls = [(call.id, call.name, call.arguments) for call in verdict.withheld_calls]
    if not calls:
        print(message.content)
        break
    made = [{"id": id, "type": "function", "function": {"name": name, "arguments": text}} for id, name, text in calls]
    messages.append({"role": "assistant", "tool_calls": made})
    for id, name, text in calls:
        result = refund_order(**json.loads(text)) if name == "refund_order" else {"error": "There is no such tool."}
        messages.append({"role": "tool", "tool_call_id": id, "content": json.dumps(result)})
