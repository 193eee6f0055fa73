"""What is particular to Anthropic's SDK. The entry points' shared tests cover the rest."""

import json
import time

import anthropic
import pydantic
import pytest

import guard_anthropic
from guard import Guard, ProfileError, verdict_of
from tests.adapters.anthropic import messages_api
from tests.adapters.anthropic.messages_api import events_of, message_of, named
from tests.adapters.openai.responses_api import calling, every_api
from tests.engine.test_flow import CONTEXT, FALSE, MARK, REMOVE, SOUND, judge
from tests.provider import Fail, Raw, Say
from tests.providers.support import ABSTENTION, MESSAGES, guesses
from tests.proxy.support import http, served

ASKED = {"model": "scripted", "max_tokens": 200, "messages": MESSAGES}
WARRANTY = "The Alpha kettle has a warranty of 2 years."
HOW_LONG = {"role": "user", "content": "How long is the Alpha kettle's warranty?"}
TEXT = {"type": "text", "text": WARRANTY}
FOUND = {"type": "search_result", "source": "kb", "title": "Kettles", "content": [TEXT]}
CITATION = {
    "type": "char_location",
    "cited_text": "Text",
    "document_index": 0,
    "start_char_index": 0,
    "end_char_index": 4,
}


def after_a_tool(content):
    call = {"type": "tool_use", "id": "toolu_1", "name": "look_up", "input": {"product": "Alpha"}}
    thought = {"type": "thinking", "thinking": "It may be 9 years.", "signature": "signed"}
    result = {"type": "tool_result", "tool_use_id": "toolu_1", "content": content}
    return [HOW_LONG, {"role": "assistant", "content": [thought, call]}, {"role": "user", "content": [result]}]


def beside(block):
    return [{"role": "user", "content": [{"type": "text", "text": HOW_LONG["content"]}, block]}]


@pytest.fixture(params=["client", "proxy"])
def connect(request, provider, start, tmp_path):
    """Our client, or the stock one through the proxy."""

    def client(policy="balanced", judge=None):
        if request.param == "client":
            address = provider.url.removesuffix("/v1")
            return guard_anthropic.Anthropic(
                base_url=address, api_key="sk-ant", max_retries=0, policy=policy, judge=judge
            )
        (path := tmp_path / "policy.json").write_text(
            json.dumps({"extends": policy} if isinstance(policy, str) else policy)
        )
        return anthropic.Anthropic(base_url=start({"policy": str(path)}, judge=judge), api_key="sk-ant", max_retries=0)

    return client


def guessing(provider, answer, shape="{}"):
    years = guesses()
    provider.script = every_api(lambda own: shape.replace("{}", next(years)) if own.is_sample else answer)


def final(client, stream, **params):
    if not stream:
        return client.messages.create(**ASKED | params)
    with client.messages.stream(**ASKED | params) as events:
        return events.get_final_message()


@pytest.mark.parametrize(
    "messages",
    [
        after_a_tool(WARRANTY),
        after_a_tool([TEXT]),
        after_a_tool([FOUND]),
        beside(FOUND),
        beside({"type": "document", "source": {"type": "text", "media_type": "text/plain", "data": WARRANTY}}),
        beside({"type": "document", "title": 'A "b" <c>', "source": {"type": "content", "content": [TEXT]}}),
    ],
)
@pytest.mark.parametrize(("years", "action"), [(2, "forward"), (9, "abstain")])
def test_results_and_documents_are_context(provider, connect, messages, years, action):
    answer = WARRANTY.replace("2", str(years))
    provider.script = every_api(lambda own: answer)
    assert verdict_of(final(connect("documents"), False, messages=messages)).action == action
    assert [own.body["messages"] for own in provider.requests] == [messages]
    assert Guard("documents").score(messages, message_of(answer)).action == action


@pytest.mark.parametrize("stream", [False, True])
def test_a_forwarded_message_is_the_providers(provider, connect, stream):
    blocks = [
        *message_of(Say("In ", message={"reasoning_content": "Hm."}))["content"],
        {**TEXT, "text": "1887", "citations": [CITATION]},
    ]
    provider.script = lambda own: messages_api.reply(own, blocks)
    message = final(connect(), stream)
    assert [block.to_dict(exclude_none=True) for block in message.content] == blocks
    assert (message.stop_reason, message.usage.output_tokens, verdict_of(message).status) == ("end_turn", 3, "ok")


@pytest.mark.parametrize("stream", [False, True])
def test_an_abstention_has_nothing_of_the_answer_or_its_thinking(provider, connect, stream):
    guessing(provider, Say("1887", message={"reasoning_content": "Surely 1887."}))
    with connect().messages.with_streaming_response.create(**ASKED, stream=stream) as response:
        assert "1887" not in response.read().decode()
    message = final(connect(), stream)
    assert ([block.text for block in message.content], message.stop_reason) == ([ABSTENTION], "end_turn")


class Founded(pydantic.BaseModel):
    year: int


@pytest.mark.parametrize("stream", [False, True])
def test_a_withheld_object_is_a_refusal_that_parses(provider, connect, stream):
    def parsed():
        client = connect()
        return (
            final(client, True, output_format=Founded)
            if stream
            else client.messages.parse(**ASKED, output_format=Founded)
        )

    guessing(provider, '{"year": 1887}', '{"year": {}}')
    message = parsed()
    assert (message.parsed_output, message.stop_reason, message.stop_details.explanation) == (
        None,
        "refusal",
        ABSTENTION,
    )
    provider.script = every_api(lambda own: '{"year": 1887}')
    assert (parsed().parsed_output, verdict_of(message).action) == (Founded(year=1887), "abstain")


def test_nothing_is_written_into_json_that_the_caller_began(provider, connect):
    provider.script = every_api(lambda own: '"year": 1887}')
    client = connect({"rules": [{"then": "forward", "caveat": True}]})
    message = final(client, False, messages=[*MESSAGES, {"role": "assistant", "content": "{"}])
    assert message.content[0].text == '"year": 1887}'


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(("years", "last"), [(2, WARRANTY), (9, ABSTENTION)])
def test_the_sdks_tool_loop(provider, connect, stream, years, last):
    @anthropic.beta_tool
    def look_up(product: str) -> str:
        """Find a product's terms."""
        return WARRANTY.replace("Alpha", product)

    def script(own):
        if previous := own.body.get("thread", {}).get("previous_message_id"):
            if previous in continued:
                return Fail(400, "The thread was already continued.")
            continued.add(previous)
        is_first = own.body["messages"] == [HOW_LONG]
        return calling("look_up", product="Alpha") if is_first else WARRANTY.replace("2", str(years))

    continued, provider.script = set(), every_api(script)
    asked = ASKED | {"messages": [HOW_LONG], "system": "Be brief.", "stream": stream}
    message = connect().beta.messages.tool_runner(**asked, tools=[look_up], max_iterations=3).until_done()
    assert (message.content[0].text, verdict_of(message).status, len(continued)) == (last, "ok", 1)
    assert {(len(own.body["messages"]), own.body["system"], "thread" in own.body) for own in provider.samples} == {
        (1, "Be brief.", False),
        (3, "Be brief.", False),
    }
    assert {(own.path, own.headers["authorization"]) for own in provider.requests} == {
        ("/v1/messages", "Bearer sk-ant")
    }


def test_a_thread_does_not_go_on_from_a_withheld_answer(provider, connect):
    guessing(provider, "1887")
    messages, again = connect().beta.messages, {"role": "user", "content": "And Oslo?"}
    withheld = messages.create(**ASKED, thread={"type": "create"})
    messages.create(**ASKED | {"messages": [again]}, thread={"type": "continue", "previous_message_id": withheld.id})
    body, ours = served(provider)[-1].body, {"role": "assistant", "content": [{"type": "text", "text": ABSTENTION}]}
    assert (body["thread"], body["messages"]) == ({"type": "create"}, [*MESSAGES, ours, again])


@pytest.mark.parametrize(("marked", "waits"), [(True, True), (False, False)])
def test_samples_wait_to_read_a_cached_prompt(provider, connect, marked, waits):
    def slowly(own):
        time.sleep(0 if own.is_sample else 1)
        order.append(own.is_sample)
        return "1887"

    order, provider.script = [], every_api(slowly)
    system = [{"type": "text", "text": "Be brief.", **({"cache_control": {"type": "ephemeral"}} if marked else {})}]
    final(connect(), False, system=system)
    assert (order[0] is False, {json.dumps(own.body["system"]) for own in provider.requests}) == (
        waits,
        {json.dumps(system)},
    )


def test_the_guards_own_questions_are_valid_requests(provider, connect):
    provider.script = every_api(lambda own: "It is 45.")
    policy = {"extends": "balanced", "verifier": {"when": "always"}, "sampling": {"temperature": 1.5}}
    question = [{"role": "user", "content": "How much does it cost?"}]
    verdict = verdict_of(
        final(connect(policy), False, messages=question, system="You sell kettles.", stop_sequences=["."])
    )
    own = [request.body for request in provider.requests if request.body["messages"] != question]
    assert own
    assert "400" not in verdict.reason
    assert not any("stop_sequences" in body or body.get("system") == "You sell kettles." for body in own)


def test_a_panelist_is_asked_in_its_own_format(provider, connect):
    provider.script = every_api(lambda own: WARRANTY)
    panel = [{"model": "openai/other", "api_base": provider.url}]
    tools = [{"name": "look_up", "input_schema": {"type": "object"}}]
    client = connect({"extends": "balanced", "sampling": {"panel": panel}})
    final(client, False, messages=after_a_tool(WARRANTY), tools=tools, tool_choice={"type": "auto"})
    body = next(own.body for own in provider.requests if own.body["model"] == "other")
    assert [turn["role"] for turn in body["messages"]] == ["user", "assistant", "tool"]
    assert (body["tools"][0]["function"]["name"], body["tool_choice"]) == ("look_up", "auto")


@pytest.mark.parametrize(("rule", "kept"), [(MARK, f"{FALSE} [unverified] "), (REMOVE, "")])
def test_sentences_flow_across_blocks_and_citations_are_kept_unless_one_is_removed(provider, connect, rule, kept):
    texts = [f"{SOUND[0]} ", f"{FALSE} ", f"{SOUND[1]} ", SOUND[2]]
    blocks = [{"type": "text", "text": text} for text in texts]
    blocks[-1]["citations"] = [CITATION]
    provider.script = lambda own: messages_api.reply(own, blocks)
    client = connect({"stream": "sentences", "sampling": {"max_samples": 0}, "rules": [rule]}, judge)
    (block,) = final(client, True, system=f"Context: {CONTEXT}").content
    assert (block.text, bool(block.citations)) == (f"{SOUND[0]} {kept}{SOUND[1]} {SOUND[2]}", bool(kept))


def test_a_sound_flowing_answer_keeps_each_citation_on_its_block(provider, connect):
    blocks = [
        {"type": "text", "text": f"{SOUND[0]} {SOUND[1]} "},
        {"type": "text", "text": SOUND[2], "citations": [CITATION]},
    ]
    provider.script = lambda own: messages_api.reply(own, blocks)
    client = connect({"stream": "sentences", "sampling": {"max_samples": 0}, "rules": [MARK]}, judge)
    with client.messages.stream(**ASKED, system=f"Context: {CONTEXT}") as stream:
        assert next(stream.text_stream) == SOUND[0]
        assert [block.to_dict(exclude_none=True) for block in stream.get_final_message().content] == blocks


def test_errors_are_the_sdks_own(provider, connect):
    provider.script = lambda own: Fail(400, "prompt is too long")
    with pytest.raises(anthropic.BadRequestError, match="prompt is too long"):
        final(connect(), False)
    failure = {"type": "error", "error": {"type": "invalid_request_error", "message": "Too long"}}
    provider.script = lambda own: Raw(list(map(named, [*list(events_of(message_of("1887")))[:-2], failure])))
    seen = []
    with pytest.raises(anthropic.APIStatusError, match="Too long"), connect().messages.stream(**ASKED) as stream:
        seen.extend(stream.text_stream)
    assert seen == []


def test_counting_tokens_and_filling_the_cache_draw_no_samples(provider, connect):
    provider.script = lambda own: Raw({"input_tokens": 7} if "count" in own.path else message_of(Say("", "length")))
    client = connect("strict")
    assert client.messages.count_tokens(model="scripted", messages=MESSAGES).input_tokens == 7
    assert (final(client, False, max_tokens=0).content, len(provider.requests)) == ([], 2)


def test_a_server_that_answers_a_request_for_no_answer_is_still_judged(provider, connect):
    guessing(provider, "1887")
    assert verdict_of(final(connect(), False, max_tokens=0)).action == "abstain"


def test_an_abstention_does_not_hide_that_the_stream_broke_off(provider):
    guessing(provider, Raw(list(map(named, events_of(message_of("1887"))))[:-2]))
    message = final(guard_anthropic.Anthropic(base_url=provider.url.removesuffix("/v1"), api_key="sk-ant"), True)
    assert (message.content[0].text, message.stop_reason) == (ABSTENTION, None)


def test_a_thread_that_began_elsewhere_is_not_sampled_and_its_results_are_still_read(provider, connect):
    provider.script = every_api(lambda own: WARRANTY.replace("2", "9"))
    thread = {"type": "continue", "previous_message_id": "msg_elsewhere"}
    message = connect().beta.messages.create(**ASKED | {"messages": after_a_tool(WARRANTY)[-1:]}, thread=thread)
    assert (verdict_of(message).action, len(provider.requests)) == ("abstain", 1)


def test_messages_may_be_a_generator(provider):
    guessing(provider, "1887")
    client = guard_anthropic.Anthropic(base_url=provider.url.removesuffix("/v1"), api_key="sk-ant")
    raw = client.messages.with_raw_response.create(**ASKED | {"messages": iter(MESSAGES)})
    assert (raw.headers["x-guard-action"], verdict_of(raw.parse()).withheld) == ("abstain", "1887")
    assert all(own.body["messages"] == MESSAGES for own in provider.requests)


def test_the_clients_are_the_sdks_and_its_profiles_still_work(provider, tmp_path, monkeypatch):
    for folder, content in (
        ("configs", {"authentication": {"type": "user_oauth"}, "base_url": provider.url.removesuffix("/v1")}),
        ("credentials", {"type": "oauth_token", "access_token": "from-the-profile"}),
    ):
        (tmp_path / folder).mkdir()
        (path := tmp_path / folder / "work.json").write_text(json.dumps(content))
        path.chmod(0o600)
    monkeypatch.setenv("ANTHROPIC_CONFIG_DIR", str(tmp_path))
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    guessing(provider, "1887")
    by_name = guard_anthropic.Anthropic(profile="work")
    monkeypatch.setenv("ANTHROPIC_PROFILE", "work")
    for client in (by_name, guard_anthropic.Anthropic().with_options(timeout=30)):
        assert isinstance(client, anthropic.Anthropic)
        assert str(client.base_url).startswith("http://127.0.0.1")
        assert verdict_of(final(client, False)).action == "abstain"
    assert {own.headers["authorization"] for own in provider.requests} == {"Bearer from-the-profile"}
    with pytest.raises(ProfileError):
        guard_anthropic.Anthropic(api_key="sk-ant", profile="missing.json")
    with pytest.raises(AttributeError, match="not guarded"):
        guard_anthropic.AnthropicFoundry  # noqa: B018


def test_the_proxy_takes_x_api_key_and_fails_in_anthropics_shape(start, provider, monkeypatch):
    monkeypatch.setenv("CLIENTS", "sk-client")
    monkeypatch.setenv("HELD", "sk-held")
    provider.script = every_api(lambda own: "1887")
    address = start({"client_keys_env": "CLIENTS", "upstream_key_env": "HELD"})
    with pytest.raises(anthropic.AuthenticationError) as raised:
        final(anthropic.Anthropic(base_url=address, api_key="sk-wrong"), False)
    assert (raised.value.body["type"], raised.value.body["error"]["type"]) == ("error", "authentication_error")
    assert raised.value.request_id
    malformed = http.post(f"{address}/v1/messages", content="{", headers={"x-api-key": "sk-client"}).json()
    assert (malformed["type"], malformed["error"]["type"]) == ("error", "invalid_request_error")
    final(anthropic.Anthropic(base_url=address, api_key="sk-client"), False)
    assert [(own.headers["x-api-key"], "authorization" in own.headers) for own in served(provider)] == [
        ("sk-held", False)
    ]
