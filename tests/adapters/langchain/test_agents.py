import re
import runpy
from pathlib import Path

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware, wrap_model_call
from langchain.agents.structured_output import ProviderStrategy, StructuredOutputValidationError, ToolStrategy
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver

from guard import Withheld, verdict_of
from guard_langchain import GuardedChatModel, GuardMiddleware
from tests.adapters.langchain.support import (
    ABSTENTION,
    OBSERVE,
    POLICY,
    SAMPLES,
    Built,
    calling,
    collected,
    shaped,
)

ASKED = {"messages": [{"role": "user", "content": "In which year was Varn tower 4 built?"}]}
STRATEGIES = {"tool": ToolStrategy, "provider": ProviderStrategy}
MODES = ["messages", "updates", "values", "debug", "tasks", "checkpoints", "custom"]
# Too long to turn up by chance in an id or a time.
SERVED, OTHERS = "7777777777", ["6666666666", "5555555555", "4444444444"]


@pytest.fixture
def looked_up():
    return []


@pytest.fixture
def look_up(looked_up):
    @tool
    def look_up(number: int) -> str:
        """The year in which the tower of this number was built."""
        looked_up.append(number)
        return "1887"

    return look_up


@pytest.fixture(params=["middleware", "model"])
def agent(request, chat):
    def make(policy=POLICY, **options):
        if request.param == "model":
            return create_agent(GuardedChatModel(chat(), policy=policy), **options)
        return create_agent(chat(), middleware=[GuardMiddleware(policy=policy)], **options)

    return make


def after_a_look_up(answer):
    return lambda request: answer if request.body["messages"][-1]["role"] == "tool" else calling("look_up", number=4)


def test_a_run_with_tools_finishes(provider, agent, run, look_up, looked_up):
    provider.script = after_a_look_up("1887")
    _, call, result, answer = run.invoke(agent(tools=[look_up], system_prompt="Be brief."), ASKED)["messages"]
    assert (looked_up, result.content, answer.content) == ([4], "1887", "1887")
    assert [verdict_of(message).samples_used for message in (call, answer)] == [SAMPLES] * 2
    assert all(sample.body["tools"] and sample.body["messages"][0]["role"] == "system" for sample in provider.samples)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_run_with_structured_output_finishes(provider, agent, run, look_up, strategy):
    provider.script = after_a_look_up(shaped(strategy, 1887))
    result = run.invoke(agent(tools=[look_up], response_format=STRATEGIES[strategy](Built)), ASKED)
    assert result["structured_response"] == Built(year=1887)


def test_the_agent_sends_the_request_that_it_would_without_the_guard(provider, chat, look_up):
    provider.script = lambda request: shaped("provider", 1887)
    model = chat(profile={"structured_output": True})
    for middleware in ([], [GuardMiddleware(policy=POLICY)]):
        create_agent(model, [look_up], response_format=Built, middleware=middleware).invoke(ASKED)
    bare, guarded = (request.body for request in provider.requests if not request.is_sample)
    assert guarded == bare


def test_a_withheld_tool_call_is_not_run_and_the_next_turn_is_accepted(provider, agent, run, look_up, looked_up):
    provider.answers(calling("look_up", number=4), [calling("look_up", number=number) for number in (5, 6, 7)])
    graph, thread = agent(tools=[look_up], checkpointer=InMemorySaver()), {"configurable": {"thread_id": "1"}}
    assert (run.invoke(graph, ASKED, thread)["messages"][-1].content, looked_up) == (ABSTENTION, [])
    provider.answers("1887", ["1887"])
    result = run.invoke(graph, ASKED, thread)
    assert provider.requests[-1].body["messages"][1] == {"role": "assistant", "content": ABSTENTION}
    stored = verdict_of(result["messages"][1])
    assert (stored.action, stored.withheld) == ("abstain", None)


@pytest.mark.parametrize("with_tools", [False, True])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_an_abstention_ends_a_structured_run_once(provider, chat, run, look_up, strategy, with_tools):
    provider.answers(shaped(strategy, SERVED), [shaped(strategy, year) for year in OTHERS])
    middleware = [ModelCallLimitMiddleware(run_limit=5), GuardMiddleware(policy=POLICY)]
    graph = create_agent(
        chat(), [look_up] * with_tools, response_format=STRATEGIES[strategy](Built), middleware=middleware
    )
    result = run.invoke(graph, ASKED)
    _, message = result["messages"]
    assert (message.content, message.tool_calls, result.get("structured_response")) == (ABSTENTION, [], None)
    assert len(provider.requests) == 1 + SAMPLES


@pytest.mark.parametrize(("strategy", "error"), [("tool", Withheld), ("provider", StructuredOutputValidationError)])
def test_without_the_middleware_a_structured_run_raises_once(provider, chat, run, strategy, error):
    provider.answers(shaped(strategy, SERVED), [shaped(strategy, year) for year in OTHERS])
    graph = create_agent(GuardedChatModel(chat(), policy=POLICY), response_format=STRATEGIES[strategy](Built))
    with pytest.raises(error):
        run.invoke(graph, ASKED)
    assert len(provider.requests) == 1 + SAMPLES


def test_the_models_own_invalid_output_is_still_an_error(provider, agent):
    provider.script = lambda request: '{"month": 5}'
    with pytest.raises(StructuredOutputValidationError):
        agent(response_format=ProviderStrategy(Built)).invoke(ASKED)


def assert_only_the_abstention(seen):
    assert ABSTENTION in repr(seen)
    # The provider streams four characters at a time.
    assert not re.search(r"([4-7])\1{9}|'([4-7])\2{3}'", repr(seen))


def test_no_stream_mode_shows_a_withheld_answer_or_a_sample(provider, agent, run):
    provider.answers(SERVED, OTHERS)
    graph = agent(checkpointer=InMemorySaver())
    events = run.stream(graph, ASKED, {"configurable": {"thread_id": "1"}}, stream_mode=MODES, subgraphs=True)
    assert_only_the_abstention(events)
    assert "".join(data[0].text for _, mode, data in events if mode == "messages") == ABSTENTION


def test_no_event_shows_a_withheld_answer_or_a_sample(provider, agent, loop):
    provider.answers(SERVED, OTHERS)
    events = loop.run(collected(agent().astream_events(ASKED, version="v2")))
    assert_only_the_abstention(events)
    assert [event["event"] for event in events].count("on_chat_model_start") == 1


@pytest.mark.filterwarnings("ignore:.*(beta|experimental|deprecated)")
def test_no_protocol_event_shows_a_withheld_answer_or_a_sample(provider, agent):
    provider.answers(SERVED, OTHERS)
    stream = agent().stream_events(ASKED, version="v3")
    assert_only_the_abstention(list(stream))
    assert verdict_of(stream.output["messages"][-1]).withheld == SERVED


def test_under_observe_an_agent_streams_the_served_tokens_and_no_others(provider, agent, run):
    provider.answers(SERVED, OTHERS)
    chunks = [chunk for chunk, _ in run.stream(agent(policy=OBSERVE), ASKED, stream_mode="messages")]
    assert [chunk.text for chunk in chunks if chunk.text] == ["7777", "7777", "77"]
    assert verdict_of(chunks[-1]).would == "abstain"


def test_a_later_middleware_that_swaps_the_model_is_reported(provider, chat):
    @wrap_model_call
    def swap(request, handler):
        return handler(request.override(model=chat()))

    with pytest.warns(RuntimeWarning, match="List GuardMiddleware last"):
        create_agent(chat(), middleware=[GuardMiddleware(policy=POLICY), swap]).invoke(ASKED)


def test_the_example_runs(provider, monkeypatch, capsys):
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    monkeypatch.setattr("sys.argv", ["langchain_agent.py"])
    call = calling("author_of", title="Hamlet")
    provider.script = lambda request: request.body["messages"][-1]["content"] if request.body["messages"][1:] else call
    runpy.run_path(str(Path(__file__).parents[3] / "examples/langchain_agent.py"))
    assert "William Shakespeare\nforward" in capsys.readouterr().out
