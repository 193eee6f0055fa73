import asyncio
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import openai
import pytest
from langchain_core.exceptions import ModelRefusalError
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from guard import AssessmentError, InputError, Reply, Verdict, Withheld, verdict_of
from guard_langchain import GuardedChatModel
from guard_langchain._reading import answer_of, conversation
from guard_langchain._writing import as_chunk, replied
from tests.adapters.langchain.support import (
    ABSTENTION,
    CAVEAT,
    OTHER_YEARS,
    POLICY,
    QUESTION,
    SAMPLES,
    Built,
    calling,
    merged,
    shaped,
)
from tests.provider import Fail, Say

METHODS = ["json_schema", "function_calling", "json_mode"]

# ChatOpenAI causes this itself when it streams a schema.
pytestmark = pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")


def test_an_agreed_answer_is_the_bare_models_with_a_verdict(provider, chat, run):
    provider.answers("1887", ["1887"])
    bare, reported = run.invoke(chat(), QUESTION), []
    message = run.invoke(GuardedChatModel(chat(), policy=POLICY, on_verdict=reported.append), QUESTION)
    assert (message.content, message.usage_metadata) == (bare.content, bare.usage_metadata)
    assert message.response_metadata.keys() == bare.response_metadata.keys() | {"uncertainty"}
    assert reported == [verdict_of(message)]
    assert (reported[0].action, reported[0].samples_used, reported[0].cost.prompt_tokens) == (
        "forward",
        SAMPLES,
        7 * SAMPLES,
    )
    first, second = (request.body for request in provider.requests if not request.is_sample)
    assert first == second


def test_a_withheld_answer_is_kept_only_in_this_process(provider, chat, run):
    provider.answers(Say("It was 1887.", logprobs=[-0.25]), [f"It was {year}." for year in OTHER_YEARS])
    message = run.invoke(GuardedChatModel(chat(logprobs=True), policy=POLICY), QUESTION)
    assert message.content == ABSTENTION
    assert message.usage_metadata["total_tokens"] == 10
    assert verdict_of(message).withheld == "It was 1887."
    for serialised in (message.model_dump_json(), repr(message), str(message.to_json()), str(pickle.dumps(message))):
        assert not re.search("It was|logprobs", serialised)


def test_a_caveat_is_added(provider, chat, run):
    provider.answers("1887", ["1887"])
    assert run.invoke(GuardedChatModel(chat(), policy=CAVEAT), QUESTION).content == "1887\n\nCheck it."


@pytest.mark.parametrize(
    ("text", "blocks"),
    [("One. Two. Check it.", ["One. ", "Two.", " Check it."]), ("Two.", ["Two."])],
    ids=["added to", "replaced"],
)
def test_new_text_goes_into_content_blocks(text, blocks):
    thinking = {"type": "thinking", "thinking": "Hm.", "signature": "s"}
    content = [thinking, {"type": "text", "text": "One. "}, {"type": "text", "text": "Two."}]
    call = {"name": "f", "args": {"a": 1}, "id": "c", "type": "tool_call"}
    served = ChatGeneration(message=AIMessage(content, tool_calls=[call], response_metadata={"logprobs": None}))
    reply = Reply(text, Verdict(), tool_calls=answer_of(served).tool_calls)
    whole = replied(ChatResult(generations=[served]), [reply]).generations[0]
    for message in (whole.message, as_chunk(whole.message).message):
        assert message.content == [thinking, *({"type": "text", "text": block} for block in blocks)]
        assert message.tool_calls == [call]
        assert ("logprobs" in message.response_metadata) == (len(blocks) > 1)
    assert served.message.content == content


def test_each_of_several_choices_has_its_own_verdict(provider, chat):
    provider.answers(["1887", "1902"], ["1887"])
    [choices] = GuardedChatModel(chat(n=2), policy=POLICY).generate([[HumanMessage(QUESTION)]]).generations
    assert [choice.text for choice in choices] == ["1887", ABSTENTION]
    assert [verdict_of(choice.message).action for choice in choices] == ["forward", "abstain"]
    assert len(provider.samples) == SAMPLES


def test_a_batch_is_judged_item_by_item(provider, chat, run):
    provider.script = lambda request: "1887" if request.is_sample else request.body["messages"][0]["content"][-5:-1]
    messages = run.batch(GuardedChatModel(chat(), policy=POLICY), ["Which year, #1887?", "Which year, #1902?"])
    assert [message.content for message in messages] == ["1887", ABSTENTION]


def test_the_providers_error_is_the_bare_models(provider, chat, run):
    provider.script = lambda request: Fail(401)
    with pytest.raises(openai.AuthenticationError) as bare:
        run.invoke(chat(), QUESTION)
    with pytest.raises(type(bare.value)):
        run.invoke(GuardedChatModel(chat(), policy=POLICY), QUESTION)


def test_a_withheld_tool_call_leaves_a_history_that_is_accepted(provider, chat, run):
    provider.answers(calling("Built", year=1887), [calling("Built", year=int(year)) for year in OTHER_YEARS])
    model = GuardedChatModel(chat(), policy=POLICY).bind_tools([Built])
    message = run.invoke(model, QUESTION)
    assert (message.content, message.tool_calls, message.additional_kwargs) == (ABSTENTION, [], {})
    assert all(request.body["tools"] == provider.requests[0].body["tools"] for request in provider.requests)
    run.invoke(model, [HumanMessage(QUESTION), message, HumanMessage("Which year, then?")])
    assert provider.requests[-1].body["messages"][1] == {"role": "assistant", "content": ABSTENTION}


def test_tools_may_be_bound_before_the_model_is_guarded(provider, chat, run):
    provider.script = lambda request: calling("Built", year=1887)
    message = run.invoke(GuardedChatModel(chat().bind_tools([Built]), policy=POLICY), QUESTION)
    assert message.tool_calls[0]["args"] == {"year": 1887}
    assert ["tools" in request.body for request in provider.requests] == [True] * (1 + SAMPLES)


@pytest.mark.parametrize("method", METHODS)
def test_structured_output_is_parsed_and_gets_no_caveat(provider, chat, run, method):
    provider.script = lambda request: shaped(method, 1887)
    chain = GuardedChatModel(chat(), policy=CAVEAT).with_structured_output(Built, method=method)
    assert run.invoke(chain, QUESTION) == Built(year=1887)
    assert len(provider.samples) == SAMPLES
    assert run.stream(chain, QUESTION)[-1] == Built(year=1887)


@pytest.mark.parametrize("way", ["invoke", "stream"])
@pytest.mark.parametrize("method", METHODS)
def test_an_abstention_under_structured_output_is_one_refusal(provider, chat, run, method, way):
    provider.answers(shaped(method, 1887), [shaped(method, year) for year in OTHER_YEARS])
    chain = GuardedChatModel(chat(), policy=POLICY).with_structured_output(Built, method=method)
    with pytest.raises(Withheld) as raised:
        getattr(run, way)(chain, QUESTION)
    assert isinstance(raised.value, ModelRefusalError)
    assert "1887" in raised.value.verdict.withheld
    assert len(provider.requests) == 1 + SAMPLES


@pytest.mark.parametrize("method", METHODS)
def test_with_include_raw_an_abstention_is_the_parsing_error(provider, chat, run, method):
    provider.answers(shaped(method, 1887), [shaped(method, year) for year in OTHER_YEARS])
    chain = GuardedChatModel(chat(), policy=POLICY).with_structured_output(Built, method=method, include_raw=True)
    for result in (run.invoke(chain, QUESTION), merged(run.stream(chain, QUESTION))):
        assert result["parsed"] is None
        assert isinstance(result["parsing_error"], Withheld)
        assert (result["raw"].content, result["raw"].additional_kwargs) == ("", {"refusal": ABSTENTION})


def test_a_judge_that_cannot_load_leaves_it_to_on_error(provider, chat, tmp_path):
    provider.answers("The builder was a railway engineer.", ["A painter of murals put it up."])
    policy = POLICY | {"judge": {"nli": str(tmp_path)}}
    message = GuardedChatModel(chat(), policy=policy | {"on_error": "abstain"}).invoke("Who built the tower?")
    assert (message.content, verdict_of(message).rule) == (ABSTENTION, "on_error")


def test_on_error_may_raise(provider, chat, run):
    provider.answers("1887", [Fail(401)])
    with pytest.raises(AssessmentError):
        run.invoke(GuardedChatModel(chat(), policy=POLICY | {"on_error": "raise"}), QUESTION)


def test_the_guard_reads_tool_results_as_such():
    call = {"name": "look_up", "args": {}, "id": "c"}
    unknown = HumanMessage([{"type": "text", "text": "And?"}, {"type": "image"}])
    messages = [SystemMessage("Be brief."), AIMessage("", tool_calls=[call]), ToolMessage("1887", tool_call_id="c")]
    turns = conversation([*messages, unknown])
    assert [(turn["role"], turn["content"]) for turn in turns] == [
        ("system", "Be brief."),
        ("assistant", ""),
        ("tool", "1887"),
        ("user", "And?"),
    ]


def test_an_image_outlives_a_block_that_cannot_be_read():
    image = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}
    assert conversation([HumanMessage([image, {"type": "image"}])]) == [{"role": "user", "content": [image]}]


def test_one_model_serves_many_threads_and_tasks(provider, chat, loop):
    def script(request):
        year = int(request.body["messages"][0]["content"][-5:-1])
        return str(year + 500 * (year % 2) * request.is_sample)

    async def together():
        return await asyncio.gather(*map(model.ainvoke, questions)), asyncio.all_tasks()

    provider.script = script
    model = GuardedChatModel(chat(), policy=POLICY)
    years = range(1000, 1040)
    questions = [f"Which year is #{year}?" for year in years]
    with ThreadPoolExecutor(32) as pool:
        threaded = list(pool.map(model.invoke, questions))
    awaited, tasks = loop.run(together())
    for messages in (threaded, awaited):
        assert [verdict_of(message).withheld for message in messages] == [str(y) if y % 2 else None for y in years]
    assert len(tasks) == 1


def test_a_runnable_that_is_no_chat_model_is_explained(chat):
    with pytest.raises(InputError, match="RunnableWithFallbacks"):
        GuardedChatModel(chat().with_fallbacks([chat()]))


def test_without_langchain_the_import_says_what_to_install():
    code = "import sys; sys.modules['langchain'] = None; import guard_langchain"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "ImportError: guard_langchain needs LangChain" in result.stderr
    assert "uncertainty-guard[langchain]" in result.stderr
