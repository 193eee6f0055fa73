from dataclasses import replace

import pytest
from langchain.agents import create_agent

from guard import Withheld, verdict_of
from guard_langchain import GuardCallback, GuardedChatModel, GuardMiddleware
from tests.adapters import editing as piers
from tests.adapters.editing import EDITED, OTHERS, PARAGRAPH, SERVED, editing, either_edit, either_way, gives_away
from tests.adapters.langchain.support import POLICY, merged
from tests.adapters.openai.support import script


@pytest.fixture(params=["model", "middleware"])
def ask(request, run):
    def model(chat, policy, messages, stream):
        guarded = GuardedChatModel(chat, policy)
        return merged(run.stream(guarded, messages)) if stream else run.invoke(guarded, messages)

    def middleware(chat, policy, messages, stream):
        agent, state = create_agent(chat, middleware=[GuardMiddleware(policy)]), {"messages": messages}
        if stream:
            return merged([chunk for chunk, _ in run.stream(agent, state, stream_mode="messages")])
        return run.invoke(agent, state)["messages"][-1]

    return model if request.param == "model" else middleware


@either_way
@either_edit
@pytest.mark.parametrize("responses", [False, True], ids=["chat", "responses"])
def test_a_doubtful_sentence_is_marked_or_removed(provider, chat, ask, responses, edit, stream):
    script(provider, SERVED, OTHERS)
    message = ask(chat(use_responses_api=responses), editing(edit), piers.ASKED, stream)
    assert (message.text, verdict_of(message).action) == (EDITED[edit], "forward")
    assert gives_away(message.model_dump_json()) == (edit == "mark")


def test_an_answer_that_lost_a_sentence_is_still_cut_off(provider, chat):
    provider.answers(replace(SERVED, finish_reason="length"), OTHERS)
    message = GuardedChatModel(chat(), editing("remove")).invoke(piers.ASKED)
    assert (message.text, message.response_metadata["finish_reason"]) == (EDITED["remove"], "length")


def test_a_callback_cannot_remove_a_sentence_and_so_raises(provider, chat):
    provider.answers(SERVED, OTHERS)
    callback = GuardCallback(chat(), editing("remove"), raise_on_withhold=True)
    with pytest.raises(Withheld):
        chat().invoke(piers.ASKED, config={"callbacks": [callback]})


@either_way
def test_a_tool_result_is_the_context(provider, chat, ask, stream):
    provider.answers(PARAGRAPH, [PARAGRAPH])
    assert verdict_of(ask(chat(), POLICY, piers.AFTER_A_TOOL, stream)).spans[0].support is not None


def test_a_marked_message_keeps_the_id_that_its_reasoning_needs(provider, chat):
    script(provider, SERVED, OTHERS)
    reasoning, text = GuardedChatModel(chat(use_responses_api=True), editing("mark")).invoke(piers.ASKED).content
    assert text["id"] == reasoning["id"].replace("rs_", "msg_")
