"""`guard.testing` decides the outcome through every adapter, and nothing reaches the provider."""

import asyncio

import pytest
from langchain_openai import ChatOpenAI

import guard_litellm
import guard_openai
from guard import Guard, InputError, Withheld, testing, verdict_of
from guard_langchain import GuardedChatModel
from tests.adapters.entry_points import NAMES, EntryPoints
from tests.adapters.langchain.support import Built
from tests.adapters.openai.support import ABSTENTION, CHAT, QUESTION, RESPONSE, connect, dispute

# A callback cannot take the place of the call that it watches.
REPLACING = [name for name in NAMES if name != "langchain_callback"]
CALL = {"tool_calls": [{"name": "look_up", "arguments": {"tower": "Varn"}}]}


class UnwantedJudge:
    def __init__(self):
        self.uses = 0

    def load(self):
        self.uses += 1

    def __call__(self, pairs, meter):
        self.load()


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def ways(request, provider, loop):
    dispute(provider)
    return EntryPoints(provider, loop, QUESTION, stream=request.param)


@pytest.mark.parametrize("name", REPLACING)
def test_each_outcome_comes_with_no_request_and_no_judge(provider, ways, name):
    judge, outcomes = UnwantedJudge(), []
    for script in (testing.forward("In 1887.", confidence=0.75), testing.abstain(), testing.clarify("Which tower?")):
        with script:
            outcomes.append(getattr(ways, name)(judge=judge))
    assert [(outcome.text, outcome.verdict.action) for outcome in outcomes] == [
        ("In 1887.", "forward"),
        (ABSTENTION, "abstain"),
        ("Which tower?", "clarify"),
    ]
    assert (outcomes[0].verdict.confidence, provider.requests, judge.uses) == (0.75, [], 0)


@pytest.mark.parametrize("name", [name for name in REPLACING if name != "langchain_middleware"])
def test_a_scripted_tool_call_is_forwarded_or_withheld(provider, ways, name):
    with testing.forward(CALL):
        assert getattr(ways, name)().calls == [("look_up", {"tower": "Varn"})]
    with testing.abstain("Not now.", answer=CALL):
        assert getattr(ways, name)()[:2] == ("Not now.", [])
    assert not provider.requests


@pytest.mark.parametrize("name", NAMES)
def test_without_an_answer_only_the_callers_own_call_is_made(provider, ways, name):
    with testing.forward(answer=None):
        outcome = getattr(ways, name)()
    assert (outcome.text, outcome.verdict.action, len(provider.requests)) == ("1887", "forward", 1)


def test_the_callback_reports_the_outcome_on_the_apps_own_reply(provider, ways):
    with testing.abstain():
        outcome = ways.langchain_callback()
    assert (outcome.text, outcome.verdict.action, len(provider.requests)) == ("1887", "abstain", 1)


def test_structured_output_is_parsed_or_refused(provider):
    client = connect(provider)
    chain = GuardedChatModel(ChatOpenAI(model="scripted", base_url=provider.url, api_key="k")).with_structured_output(
        Built
    )
    with testing.forward('{"year": 1887}'):
        assert client.chat.completions.parse(**CHAT, response_format=Built).choices[0].message.parsed.year == 1887
        assert client.responses.parse(**RESPONSE, text_format=Built).output_parsed.year == 1887
        assert chain.invoke(QUESTION).year == 1887
    with testing.abstain():
        assert client.chat.completions.parse(**CHAT, response_format=Built).choices[0].message.refusal == ABSTENTION
        with pytest.raises(Withheld):
            chain.invoke(QUESTION)
    assert not provider.requests


@testing.forward()
def test_raw_responses_several_choices_and_stored_conversations_need_no_provider(provider):
    client = connect(provider)
    raw = client.chat.completions.with_raw_response.create(**CHAT, n=2)
    assert (raw.headers["x-guard-action"], len(raw.parse().choices)) == ("forward, forward", 2)
    with client.chat.completions.with_streaming_response.create(**CHAT, stream=True) as streamed:
        assert verdict_of(list(streamed.parse())[-1]).action == "forward"
    assert client.responses.create(**RESPONSE, conversation="conv_1").output_text == testing.PLACEHOLDER
    assert len(guard_litellm.completion(**provider.params, messages=CHAT["messages"], n=2).choices) == 2
    assert not provider.requests


@testing.forward()
def test_no_token_is_fetched_for_a_scripted_call(provider):
    fetched = []
    own = {"azure_endpoint": provider.url, "api_version": "1", "azure_ad_token_provider": lambda: fetched.append(1)}
    assert verdict_of(guard_openai.AzureOpenAI(**own).chat.completions.create(**CHAT)).action == "forward"
    assert not fetched


def test_the_innermost_script_wins_and_none_outlasts_its_block(provider):
    def action():
        return Guard().ask(QUESTION, **provider.params).verdict.action

    dispute(provider)
    with testing.forward():
        with pytest.raises(KeyError), testing.clarify():  # noqa: PT012
            assert action() == "clarify"
            raise KeyError
        assert (action(), provider.requests) == ("forward", [])
    assert action() == "abstain"


def test_a_decorated_async_test_is_scripted_while_it_runs(provider):
    @testing.abstain("No.")
    async def ask():
        await asyncio.sleep(0)
        return await Guard().aask(QUESTION, **provider.params)

    assert (asyncio.run(ask()).text, provider.requests) == ("No.", [])


def fixture_with_teardown():
    yield


@pytest.mark.parametrize(
    ("misuse", "advice"),
    [
        (lambda: testing.forward(confidence=80), "from 0 to 1"),
        (lambda: testing.abstain(fixture_with_teardown), r"@testing\.abstain\(\)"),
        (lambda: testing.abstain()(fixture_with_teardown), "`with` block"),
        (lambda: testing.abstain()(UnwantedJudge), "`with` block"),
    ],
)
def test_a_use_that_would_script_nothing_is_an_error(misuse, advice):
    with pytest.raises(InputError, match=advice):
        misuse()
