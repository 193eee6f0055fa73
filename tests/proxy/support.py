import time

import httpx2
import openai

QUESTION = "When was Varn founded?"
MESSAGES = [{"role": "user", "content": QUESTION}]
BODY = {"model": "scripted", "messages": MESSAGES}
RIVALS = [str(year) for year in range(1901, 1911)]

http = httpx2.Client(trust_env=False, timeout=30)


def client(address, key="sk-callers"):
    return openai.OpenAI(base_url=f"{address}/v1", api_key=key, max_retries=0, http_client=http)


def post(address, path="chat/completions", headers=None, **body):
    return http.post(f"{address}/v1/{path}", json={**BODY, **body}, headers=headers)


def served(provider):
    return [request for request in provider.requests if not request.is_sample]


def metric(address, name):
    lines = http.get(f"{address}/metrics").text.splitlines()
    return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(name))


def eventually(holds, seconds=60):
    for _ in range(50 * seconds):
        if holds():
            return True
        time.sleep(0.02)
    return False
