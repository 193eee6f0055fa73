import openai
import pytest
from langchain.agents import create_agent
from langchain_core.language_models import FakeListChatModel

from guard import Withheld, verdict_of
from guard_langchain import GuardCallback
from tests.adapters.langchain.support import OTHER_YEARS, POLICY, QUESTION, SAMPLES, Built, Recorder, calling, merged
from tests.provider import Fail


def test_it_watches_and_changes_no_text(provider, chat, run):
    provider.answers("1887", OTHER_YEARS)
    model, recorder, reported = chat(seed=7, temperature=0), Recorder(), []
    callback = GuardCallback(model, policy=POLICY, on_verdict=reported.append)
    config = {"callbacks": [callback, recorder]}
    message = run.invoke(model, QUESTION, config)
    assert (message.content, merged(run.stream(model, QUESTION, config)).content) == ("1887", "1887")
    assert [verdict.action for verdict in callback.verdicts] == ["abstain"] * 2
    assert (callback.verdicts, verdict_of(message), recorder.starts) == (reported, reported[0], 2)
    assert [sample.body.keys() & {"seed", "stream_options"} for sample in provider.samples] == [set()] * 2 * SAMPLES


def test_it_raises_when_asked_to_and_logs_no_answer(provider, chat, run, caplog):
    provider.answers("It was 1887.", [f"It was {year}." for year in OTHER_YEARS])
    callback = GuardCallback(chat(), policy=POLICY, raise_on_withhold=True)
    with pytest.raises(Withheld) as raised:
        run.invoke(chat(), QUESTION, {"callbacks": [callback]})
    assert raised.value.verdict.withheld == "It was 1887."
    assert "Withheld" in caplog.text
    assert "It was" not in caplog.text


def test_on_the_model_itself_it_does_not_judge_its_own_samples(provider, chat, run):
    provider.answers("1887", ["1887"])
    model = chat()
    model.callbacks = [callback := GuardCallback(model, policy=POLICY)]
    run.invoke(create_agent(model), {"messages": QUESTION})
    assert (len(callback.verdicts), len(provider.requests)) == (1, 1 + SAMPLES)


@pytest.mark.parametrize("method", ["function_calling", "json_schema"])
def test_samples_repeat_the_runs_request(provider, chat, method):
    provider.script = lambda request: calling("Built", year=1887) if "tools" in request.body else '{"year": 1887}'
    model = chat(max_tokens=50)
    callback = GuardCallback(model, policy=POLICY)
    model.with_structured_output(Built, method=method).invoke(QUESTION, {"callbacks": [callback]})
    [own] = (request.body for request in provider.requests if not request.is_sample)
    assert [sample.body for sample in provider.samples] == [own | {"temperature": 1, "store": False}] * SAMPLES
    assert callback.verdicts[0].fields.keys() == {"/year"}


def test_only_the_latest_verdicts_are_kept():
    callback = GuardCallback(FakeListChatModel(responses=["1887"]), policy=POLICY, max_verdicts=2)
    model = FakeListChatModel(responses=["1901", "1902", "1903"], callbacks=[callback])
    for _ in range(3):
        model.invoke(QUESTION)
    assert [verdict.withheld for verdict in callback.verdicts] == ["1902", "1903"]


def test_concurrent_runs_get_their_own_verdicts(provider, chat, run):
    provider.script = lambda request: "1887" if request.is_sample else request.body["messages"][0]["content"][-5:-1]
    years = [str(year) for year in range(1900, 1932)]
    config = {"callbacks": [GuardCallback(chat(), policy=POLICY)], "max_concurrency": 32}
    messages = run.batch(chat(), [f"Which year, #{year}?" for year in years], config)
    assert [verdict_of(message).withheld for message in messages] == years


def test_a_failed_run_leaves_nothing_behind(provider, chat, run):
    provider.script = lambda request: Fail(401)
    callback = GuardCallback(chat(), policy=POLICY)
    with pytest.raises(openai.AuthenticationError):
        run.invoke(chat(), QUESTION, {"callbacks": [callback]})
    assert (callback.verdicts, len(callback._open)) == ([], 0)
