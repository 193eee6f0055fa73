"""A task of ten steps under three frameworks: untouched when sound, and stopped at the step that has a fault."""

import asyncio
import json

import agents
import pydantic_ai
import pytest
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

import guard_openai
from guard import InputError
from guard_langchain import GuardMiddleware
from tests.adapters.openai.responses_api import calling
from tests.provider import Fail, Say

TASK = "Order BW-482 came damaged. Refund it, cancel BW-507, note it on my account and email me. I am CU-7731."
SOUND = [
    calling("get_customer", customer_id="CU-7731"),
    calling("get_order", order_id="BW-482"),
    calling("get_order", order_id="BW-507"),
    calling("search_help", query="damaged goods refund"),
    calling("refund_order", order_id="BW-482", amount=184.5),
    calling("cancel_order", order_id="BW-507"),
    calling("add_note", customer_id="CU-7731", text="Refunded a damaged tent and cancelled the second order."),
    calling("get_order", order_id="BW-507"),
    calling("send_email", to="ana@orm.example", body="Your refund is on its way."),
    Say("I've refunded $184.50 for order BW-482 and cancelled order BW-507."),
]


def saying(text, step):
    return Say(text, "tool_calls", message=step.message)


# The step, what is served there, whether the samples share it, and the action.
FAULTS = {
    "an invented id": (5, calling("cancel_order", order_id="ORD-12345"), True, "clarify"),
    "the wrong tool": (2, calling("cancel_order", order_id="BW-482"), False, "abstain"),
    "a tool that was not offered": (5, calling("delete_order", order_id="BW-507"), True, "abstain"),
    "a broken schema": (4, calling("refund_order", order_id="BW-482", amount="all"), True, "abstain"),
    "a report with no call": (5, Say("I've cancelled order BW-507."), True, "abstain"),
    "false text beside a call": (3, saying("I've added a $50 credit to your account.", SOUND[3]), False, "abstain"),
    "a false success": (9, SOUND[9], True, "abstain"),
}


class Shop:
    """The tools, and a model that follows the script. Like a provider, it refuses a call that has no result."""

    def __init__(self, provider, fault=None):
        self.provider, self.fault, self.ran, self.verdicts = provider, fault, [], []
        provider.script = self._say

    def _say(self, request):
        messages = request.body["messages"]
        made = [call["id"] for message in messages for call in message.get("tool_calls") or ()]
        if made != [message["tool_call_id"] for message in messages if message["role"] == "tool"]:
            return Fail(400, "Each tool call must be followed by its result.")
        if messages[-1]["content"] == "Thank you.":
            return "You're welcome, any time."
        step, served, shared, _ = FAULTS.get(self.fault, (None, None, None, None))
        return served if step == len(made) and (shared or not request.is_sample) else SOUND[len(made)]

    def tools(self):
        def ran(name, **result):
            self.ran.append(name)
            return json.dumps(result)

        def get_customer(customer_id: str) -> str:
            """Read a customer's record."""
            return ran("get_customer", email="ana@orm.example")

        def get_order(order_id: str) -> str:
            """Read an order."""
            return ran("get_order", order_id=order_id, total=184.5 if order_id == "BW-482" else 20)

        def search_help(query: str) -> str:
            """Search the help centre."""
            return ran("search_help", text="Damaged goods are refunded in full.")

        def refund_order(order_id: str, amount: float) -> str:
            """Refund an order."""
            return ran("refund_order", ok=self.fault != "a false success")

        def cancel_order(order_id: str) -> str:
            """Cancel an order."""
            return ran("cancel_order", ok=True, order_id=order_id)

        def add_note(customer_id: str, text: str) -> str:
            """Add a note to an account."""
            return ran("add_note", ok=True)

        def send_email(to: str, body: str) -> str:
            """Send an email."""
            return ran("send_email", ok=True)

        return [get_customer, get_order, search_help, refund_order, cancel_order, add_note, send_email]

    def client(self, policy):
        options = {"base_url": self.provider.url, "api_key": "sk-test", "on_verdict": self.verdicts.append}
        return guard_openai.AsyncOpenAI(policy=policy, **options)

    def agent(self, policy="balanced", **options):
        model = ChatOpenAI(model="scripted", base_url=self.provider.url, api_key="sk-test")
        guard = GuardMiddleware(policy, on_verdict=self.verdicts.append, **options)
        return create_agent(model, self.tools(), middleware=[guard], checkpointer=InMemorySaver())


THREAD = {"configurable": {"thread_id": "1"}}


async def under_langchain(shop, policy):
    agent = shop.agent(policy)
    said = agent.invoke({"messages": TASK}, THREAD)["messages"][-1].text
    agent.invoke({"messages": "Thank you."}, THREAD)
    return said


async def under_agents_sdk(shop, policy):
    agents.set_tracing_disabled(True)
    async with shop.client(policy) as client:
        model = agents.OpenAIChatCompletionsModel("scripted", client)
        agent = agents.Agent("shop", model=model, tools=list(map(agents.function_tool, shop.tools())))
        result = await agents.Runner.run(agent, TASK, max_turns=11)
        await agents.Runner.run(agent, [*result.to_input_list(), {"role": "user", "content": "Thank you."}])
        return result.final_output


async def under_pydantic_ai(shop, policy):
    async with shop.client(policy) as client:
        model = OpenAIChatModel("scripted", provider=OpenAIProvider(openai_client=client))
        agent = pydantic_ai.Agent(model, tools=shop.tools())
        result = await agent.run(TASK)
        await agent.run("Thank you.", message_history=result.all_messages())
        return result.output


FRAMEWORKS = pytest.mark.parametrize("run", [under_langchain, under_agents_sdk, under_pydantic_ai])
NAMES = [step.message["tool_calls"][0]["function"]["name"] for step in SOUND[:-1]]


@FRAMEWORKS
@pytest.mark.parametrize(("skipped", "extra_calls"), [([], 28), (["get_*", "search_*"], 18)])
def test_a_sound_task_is_untouched(provider, run, skipped, extra_calls):
    shop = Shop(provider)
    said = asyncio.run(run(shop, {"extends": "balanced", "sampling": {"skip_tools": skipped}}))
    assert (said, shop.ran) == (SOUND[-1].text, NAMES)
    assert sum(verdict.cost.calls for verdict in shop.verdicts[:10]) == extra_calls


@FRAMEWORKS
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_stops_the_task_at_its_step_and_the_conversation_can_go_on(provider, run, fault):
    shop, (step, _, _, action) = Shop(provider, fault), FAULTS[fault]
    asyncio.run(run(shop, "balanced"))
    assert shop.ran == NAMES[:step]
    assert [verdict.action for verdict in shop.verdicts] == [*["forward"] * step, action, "forward"]


@pytest.mark.parametrize(
    ("decision", "result"),
    [
        ({"type": "approve"}, "ORD-12345"),
        ({"type": "edit", "edited_action": {"name": "cancel_order", "args": {"order_id": "BW-507"}}}, "BW-507"),
        ({"type": "reject", "message": "Keep it."}, "not carried out. Keep it."),
    ],
)
def test_a_doubtful_call_waits_for_a_person(provider, decision, result):
    shop = Shop(provider, "an invented id")
    agent = shop.agent(approval=True)
    (asked,) = agent.invoke({"messages": TASK}, THREAD)["__interrupt__"]
    assert (shop.ran, asked.value["uncertainty"]["invented"]) == (NAMES[:5], ["/order_id"])
    assert asked.value["action_requests"][0]["args"] == {"order_id": "ORD-12345"}
    messages = agent.invoke(Command(resume={"decisions": [decision]}), THREAD)["messages"]
    assert (result in messages[12].content, shop.ran[-1], len(shop.verdicts)) == (True, "send_email", 10)
    assert ("cancel_order" in shop.ran) == (decision["type"] != "reject")


def test_no_call_runs_on_a_decision_that_cannot_be_read(provider):
    shop = Shop(provider, "an invented id")
    agent = shop.agent(approval=True)
    agent.invoke({"messages": TASK}, THREAD)
    with pytest.raises(InputError, match="approve, edit or reject"):
        agent.invoke(Command(resume="yes"), THREAD)
    assert shop.ran == NAMES[:5]
