"""Guarded models, the middleware and the callback can be pickled and deep-copied whenever the bare model can."""

import copy
import pickle

import pytest
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from guard import verdict_of
from guard_langchain import GuardCallback, GuardedChatModel, GuardMiddleware
from tests.adapters.langchain.support import ABSTENTION, QUESTION, Built

either_copy = pytest.mark.parametrize(
    "copied", [copy.deepcopy, lambda original: pickle.loads(pickle.dumps(original))], ids=["deepcopy", "pickle"]
)


class Guessing(BaseChatModel):
    """Its samples never bear its answer out."""

    temperature: float = 0

    @property
    def _llm_type(self):
        return "guessing"

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        return ChatResult(generations=[ChatGeneration(message=AIMessage("1902" if self.temperature else "1887"))])

    def bind_tools(self, tools, **kwargs):
        return self.bind(tools=[{"type": "function", "function": {"name": tool.__name__}} for tool in tools])


@either_copy
@pytest.mark.parametrize("bind", [lambda model: model, lambda model: model.bind_tools([Built])], ids=["plain", "tools"])
def test_a_copy_of_a_used_model_still_guards(run, copied, bind):
    model = bind(GuardedChatModel(Guessing()))
    run.invoke(model, QUESTION)
    assert run.invoke(copied(model), QUESTION).text == ABSTENTION


@either_copy
def test_a_copy_of_the_middleware_still_guards(copied):
    agent = create_agent(Guessing(), middleware=[copied(GuardMiddleware())])
    assert agent.invoke({"messages": [QUESTION]})["messages"][-1].text == ABSTENTION


@either_copy
def test_a_copy_of_the_callback_watches_on_its_own(copied):
    original = GuardCallback(Guessing(), max_verdicts=2)
    Guessing().invoke(QUESTION, {"callbacks": [original]})
    twin = copied(original)
    assert not twin.verdicts
    replies = Guessing().batch([QUESTION] * 3, {"callbacks": [twin]})
    assert [verdict_of(reply).action for reply in replies] == ["abstain"] * 3
    assert (len(original.verdicts), len(twin.verdicts)) == (1, 2)


@either_copy
def test_a_model_with_locks_of_its_own_fares_the_same_guarded_as_bare(chat, copied):
    def outcome(model):
        try:
            copied(model)
        except Exception as error:
            return repr(error)
        return "copied"

    assert outcome(GuardedChatModel(chat())) == outcome(chat())
