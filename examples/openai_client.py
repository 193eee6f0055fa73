"""The OpenAI SDK with one import changed: python examples/openai_client.py [MODEL]

It reads OPENAI_API_KEY, and OPENAI_BASE_URL for any other server that speaks OpenAI's protocol.
"""

import sys

from guard_openai import OpenAI, verdict_of

model = sys.argv[1] if len(sys.argv) > 1 else "gpt-4o-mini"
brief = {"role": "system", "content": "Answer the question in one short sentence."}

with OpenAI(policy="balanced") as client:
    messages = [brief, {"role": "user", "content": "Who wrote Hamlet?"}]
    completion = client.chat.completions.create(model=model, messages=messages)
    print(completion.choices[0].message.content)
    print(f"{verdict_of(completion).action}: {verdict_of(completion).reason}\n")

    # `balanced` would hold this stream until it had decided. `observe` lets each token through at once.
    messages = [brief, {"role": "user", "content": "Who was the first keeper of the Skerryvore lighthouse?"}]
    with client.with_options(policy="observe").chat.completions.stream(model=model, messages=messages) as stream:
        for event in stream:
            if event.type == "content.delta":
                print(event.delta, end="", flush=True)
        verdict = verdict_of(stream.get_final_completion())
    print(f"\nwould {verdict.would}: {verdict.reason}")
