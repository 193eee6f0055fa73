import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
import torch

from guard import Deadline, Guard, InputError, ModelError, embedded_completion
from guard.models.chat import chat_model

pytestmark = pytest.mark.slow

MODEL = "local/HuggingFaceTB/SmolLM2-135M-Instruct"
MESSAGES = [{"role": "user", "content": "What is the capital of France?"}]


def test_the_embedded_model_is_guarded_with_its_token_probabilities():
    reply = Guard({"sampling": {"max_samples": 3}}).ask(MESSAGES, model=MODEL, max_tokens=40)
    assert "Paris" in reply.text
    assert (reply.verdict.samples_used, reply.verdict.cost.calls) == (3, 1)
    assert reply.verdict.signals["perplexity"] >= 1


def test_each_row_of_a_batch_keeps_its_own_history():
    from guard.models.generation import generate
    from guard.models.local import Options

    tokenizer, model = chat_model(MODEL).load()
    prompt = tokenizer("Once upon a time")["input_ids"]
    ends = set(tokenizer(", . the")["input_ids"])
    rows = generate(
        model,
        partial(model, input_ids=torch.tensor([prompt])),
        ends,
        12,
        Options(messages=[], n=5, temperature=1.5, seed=0),
        None,
    )
    assert len({len(row.tokens) for row in rows}) > 1
    for row in rows:
        with torch.inference_mode():
            logits = model(input_ids=torch.tensor([prompt + row.tokens])).logits[0, len(prompt) - 1 : -1]
        alone = logits.float().log_softmax(-1)[range(len(row.tokens)), row.tokens]
        assert row.logprobs == pytest.approx(alone.tolist(), abs=0.4)  # bfloat16 keeps under three digits.


def test_threads_share_one_copy_of_the_model():
    def answer(_):
        return chat_model(MODEL).complete({"messages": MESSAGES, "max_tokens": 8}).answers[0].text

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(answer, range(4)))) == 1
    assert chat_model(MODEL) is chat_model(MODEL)


def test_a_cancelled_call_stops_generating_and_one_that_is_out_of_time_stops_waiting(monkeypatch):
    from guard.models import generation

    choose, steps, began, go_on = generation._choose, [], threading.Event(), threading.Event()
    monkeypatch.setattr(
        generation, "_choose", lambda *given: steps.append(began.set() or go_on.wait(60)) or choose(*given)
    )

    async def main():
        call = asyncio.create_task(embedded_completion(MODEL, {"messages": MESSAGES}))
        assert await asyncio.to_thread(began.wait, 120)
        assert (await embedded_completion(MODEL, {"messages": MESSAGES}, Deadline(0))).answers == ()
        call.cancel()
        await asyncio.gather(call, return_exceptions=True)

    asyncio.run(main())
    go_on.set()
    for thread in threading.enumerate():
        if thread.name == "guard-work":
            thread.join(60)
    assert steps == [True]


def test_the_apps_global_seed_does_not_fix_the_samples():
    def draw():
        torch.manual_seed(0)
        params = {
            "messages": [{"role": "user", "content": "Invent a word."}],
            "temperature": 2,
            "n": 3,
            "max_tokens": 6,
        }
        return chat_model(MODEL).complete(params).answers

    assert draw() != draw()


def test_mistakes_are_named(guard):
    with pytest.raises(ModelError, match="/no/such/model"):
        guard.ask(MESSAGES, model="local//no/such/model")
    with pytest.raises(InputError, match="api_base"):
        guard.ask(MESSAGES, model=MODEL, api_base="http://127.0.0.1:1")
    with pytest.raises(InputError, match="do not fit"):
        guard.ask("word " * 9000, model=MODEL)
