"""Each adapter against the server that local_server.sh starts: python examples/local_server.py [BASE_URL]"""

import sys

from langchain_openai import ChatOpenAI

import guard_litellm
from guard import load_policy, verdict_of
from guard_langchain import GuardedChatModel
from guard_openai import OpenAI

url = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000/v1"
# The server answers one request at a time, so the samples are few and may take long.
policy = load_policy({"extends": "balanced", "sampling": {"max_samples": 4, "deadline_s": 120}})
server = {"base_url": url, "api_key": "unused"}
settings = {"max_tokens": 40, "temperature": 0}


def text_and_verdict(response, stream):
    if not stream:
        return response.choices[0].message.content, verdict_of(response)
    chunks = [chunk for chunk in response if chunk.choices]
    finishing = next(chunk for chunk in chunks if chunk.choices[0].finish_reason)
    return "".join(chunk.choices[0].delta.content or "" for chunk in chunks), verdict_of(finishing)


def openai(messages, stream):
    with OpenAI(policy=policy, **server) as client:
        response = client.chat.completions.create(model="smollm2", messages=messages, stream=stream, **settings)
        return text_and_verdict(response, stream)


def litellm(messages, stream):
    response = guard_litellm.completion("openai/smollm2", messages, stream=stream, policy=policy, **server, **settings)
    return text_and_verdict(response, stream)


def langchain(messages, stream):
    model = GuardedChatModel(ChatOpenAI(model="smollm2", **server, **settings), policy=policy)
    parts = list(model.stream(messages)) if stream else [model.invoke(messages)]
    return "".join(part.content for part in parts), verdict_of(parts[-1])


brief = {"role": "system", "content": "Answer the question in one short sentence."}
for question in ("What is the capital of Japan?", "Who was the first keeper of the Skerryvore lighthouse?"):
    print(question)
    for ask in (openai, litellm, langchain):
        for stream in (False, True):
            text, verdict = ask([brief, {"role": "user", "content": question}], stream)
            print(f"  {ask.__name__}, {'streamed' if stream else 'plain'}: {text}")
            print(f"    {verdict.action} ({verdict.status}): {verdict.reason}", flush=True)
