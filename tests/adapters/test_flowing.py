"""`stream: sentences` and `stream: live`, through every entry point that streams."""

import json
import threading

import openai
import pytest
from langchain_openai import ChatOpenAI

import guard_litellm
import guard_openai
from guard_langchain import GuardedChatModel
from tests.adapters.entry_points import EntryPoints
from tests.adapters.langchain.support import merged
from tests.adapters.openai.responses_api import calling, events_of, every_api, named, response_of
from tests.engine.test_flow import ABSTENTION, CONTEXT, FALSE, MARK, REMOVE, RETRACTION, SOUND, STOP, judge
from tests.provider import Raw, Say, chunks_of, event

ASKED = f"Context: {CONTEXT}\n\nQuestion: What should I know before my visit?"
MESSAGES = [{"role": "user", "content": ASKED}]
ANSWER = " ".join([SOUND[0], FALSE, SOUND[1]])
STREAMING = [
    *("openai_chat", "openai_responses", "openai_async_chat", "openai_async_responses", "litellm", "litellm_async"),
    *("router_call", "langchain", "langchain_async", "proxy_chat", "proxy_responses"),
    *("anthropic", "anthropic_async", "bedrock", "vertex_async", "proxy_messages"),
]


def policy_of(stream, rule, samples=0):
    return {"stream": stream, "sampling": {"max_samples": samples}, "rules": [rule]}


@pytest.fixture
def ask(provider, loop, tmp_path):
    def through(name, policy):
        (path := tmp_path / "policy.json").write_text(json.dumps(policy))
        points = EntryPoints(provider, loop, ASKED, True, {"policy": str(path)})
        return getattr(points, name)(judge=judge, **({} if name.startswith("proxy") else {"policy": policy}))

    return through


@pytest.mark.parametrize("name", STREAMING)
@pytest.mark.parametrize(
    ("stream", "rule", "text", "action"),
    [
        ("sentences", MARK, ANSWER.replace(FALSE, f"{FALSE} [unverified]"), "forward"),
        ("sentences", REMOVE, " ".join(SOUND[:2]), "forward"),
        ("sentences", STOP, f"{SOUND[0]}\n\n{ABSTENTION}", "abstain"),
        ("live", STOP, f"{ANSWER}\n\n{RETRACTION} {ABSTENTION}", "abstain"),
        ("live", {"then": "forward"}, ANSWER, "forward"),
    ],
)
def test_the_client_builds_the_reply_and_finds_the_verdict(provider, ask, name, stream, rule, text, action):
    # Anthropic's thinking must go out before the text, so `sentences` holds a stream that has any.
    thinks = stream == "live" or name in STREAMING[:-5]
    provider.script = every_api(lambda request: Say(ANSWER, message={"reasoning_content": "Hm." * thinks}))
    outcome = ask(name, policy_of(stream, rule))
    assert (outcome.text, outcome.verdict.action) == (text, action)


@pytest.mark.parametrize("name", STREAMING)
@pytest.mark.parametrize(("then", "calls"), [("forward", [("book", {"people": "two"})]), ("abstain", [])])
def test_a_tool_call_after_the_text_waits_for_the_verdict(provider, ask, name, then, calls):
    say = calling("book", people="two")
    provider.script = every_api(lambda request: Say(" ".join(SOUND), say.finish_reason, message=say.message))
    outcome = ask(name, policy_of("sentences", {"when": {"tool": "book"}, "then": then}))
    assert outcome.calls == calls
    assert outcome.text == (" ".join(SOUND) if calls else f"{' '.join(SOUND[:3])}\n\n{ABSTENTION}")


def test_a_tool_call_does_not_go_on_without_a_sentence_that_was_removed(provider, ask):
    say = calling("book", people="two")
    provider.script = lambda request: Say(f"{ANSWER} {SOUND[2]}", say.finish_reason, message=say.message)
    outcome = ask("openai_chat", policy_of("sentences", REMOVE))
    assert (outcome.verdict.action, outcome.calls, len(outcome.verdict.withheld_calls)) == ("abstain", [], 1)
    assert outcome.text == f"{' '.join(SOUND[:2])}\n\n{ABSTENTION}"


def texts(name, provider, start, path, samples):
    """The text of each chunk, as it comes."""
    policy, connection = policy_of("sentences", MARK, samples), {"base_url": provider.url, "api_key": "sk-test"}
    messages = [{"role": "user", "content": "Tell me about the museum."}] if samples else MESSAGES
    options = {"policy": policy, "judge": judge}
    if name == "langchain":
        model = GuardedChatModel(ChatOpenAI(model="scripted", **connection), **options)
        return (chunk.text for chunk in model.stream(messages))
    if name == "litellm":
        chunks = guard_litellm.completion(**provider.params, messages=messages, stream=True, **options)
        return (chunk.choices[0].delta.content or "" for chunk in chunks)
    client = guard_openai.OpenAI(**connection, **options)
    if name.startswith("proxy"):
        path.write_text(json.dumps(policy))
        client = openai.OpenAI(base_url=f"{start({'policy': str(path)}, judge=judge)}/v1", api_key="sk-test")
    if name.endswith("responses"):
        events = client.responses.create(model="scripted", input=messages, stream=True)
        return (own.delta for own in events if own.type == "response.output_text.delta")
    chunks = client.chat.completions.create(model="scripted", messages=messages, stream=True)
    return (chunk.choices[0].delta.content or "" for chunk in chunks if chunk.choices)


@pytest.mark.parametrize("samples", [0, 2])
@pytest.mark.parametrize("name", ["chat", "responses", "litellm", "langchain", "proxy_chat", "proxy_responses"])
def test_the_first_sentence_arrives_while_the_answer_and_its_samples_are_unfinished(
    provider, start, tmp_path, name, samples
):
    seen, waited = threading.Event(), []

    def halting(request):
        if request.path.endswith("/responses"):
            pieces = list(map(named, events_of(response_of(" ".join(SOUND)))))
        else:
            pieces = [*map(event, chunks_of(provider.completion([" ".join(SOUND)]))), b"data: [DONE]\n\n"]
        yield from pieces[:20]
        waited.append(seen.wait(20))
        yield from pieces[20:]

    provider.script = lambda request: Raw(halting(request))
    stream = texts(name, provider, start, tmp_path / "policy.json", samples)
    first = next(filter(None, stream))
    seen.set()
    assert (first, first + "".join(stream)) == (SOUND[0], " ".join(SOUND))
    assert waited == [True] * (1 + samples)


@pytest.mark.parametrize("api", ["chat", "responses"])
@pytest.mark.parametrize("rule", [REMOVE, STOP])
def test_no_byte_of_the_stream_quotes_a_failed_sentence(provider, api, rule):
    provider.script = every_api(lambda request: Say(ANSWER, logprobs=[-0.1], message={"reasoning_content": FALSE}))
    policy = policy_of("sentences", rule)
    with guard_openai.OpenAI(base_url=provider.url, api_key="sk-test", policy=policy, judge=judge) as client:
        resource, turns = (client.chat.completions, "messages") if api == "chat" else (client.responses, "input")
        with resource.with_streaming_response.create(model="scripted", stream=True, **{turns: MESSAGES}) as response:
            raw = response.read().decode()
    assert SOUND[0] in raw
    assert not any(piece in raw for piece in ("Lock", "$77", "zebr", "bras"))


def test_langchain_keeps_the_blocks_of_the_responses_api(provider):
    provider.script = every_api(lambda request: " ".join(SOUND))
    bare = ChatOpenAI(model="scripted", base_url=provider.url, api_key="sk-test", use_responses_api=True)
    chunks = list(GuardedChatModel(bare, policy=policy_of("sentences", MARK), judge=judge).stream(ASKED))
    assert next(chunk.text for chunk in chunks if chunk.text) == SOUND[0]
    (ours,), (theirs,) = merged(chunks).content, merged(list(bare.stream(ASKED))).content
    assert (ours["text"], ours.keys()) == (theirs["text"], theirs.keys())
