"""Frameworks that are built on the OpenAI SDK, given the guarded client and no other change."""

import asyncio
import json

import agents
import instructor
import pydantic_ai
import pytest
from instructor.core import InstructorRetryException
from pydantic import BaseModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.openai import OpenAIProvider

import guard_openai
from tests.adapters.openai.responses_api import calling, every_api
from tests.adapters.openai.support import ABSTENTION, OTHER_YEARS, SAMPLES, connect

QUESTION = "In which year was the Varn lighthouse built? Its entry in the register is 1887."


class Built(BaseModel):
    year: int


class Keeper:
    """The model: it looks the year up if it can, and answers in whichever form it is asked to."""

    def __init__(self, provider):
        self.verdicts, self.looked_up = [], []
        self.sure = True
        self._provider = provider
        self._others = iter(OTHER_YEARS * 10)
        provider.script = every_api(self._say)

    def client(self, kind=guard_openai.AsyncOpenAI):
        return connect(self._provider, kind, on_verdict=self.verdicts.append)

    def tool(self):
        def look_up(number: int) -> str:
            """Read the register's entry for a lighthouse."""
            self.looked_up.append(number)
            return "Built in 1887."

        return look_up

    def assert_ran(self, *actions):
        assert [(verdict.action, verdict.status) for verdict in self.verdicts] == [(action, "ok") for action in actions]
        assert len(self._provider.requests) == len(actions) * (1 + SAMPLES)

    def _say(self, request):
        body = request.body
        number = int(next(self._others)) if request.is_sample and not self.sure else 1887
        tools = [tool.get("function", tool)["name"] for tool in body.get("tools") or ()]
        if "look_up" in tools and "Built in" not in json.dumps(body):
            return calling("look_up", number=number)
        if outputs := [name for name in tools if name != "look_up"]:
            return calling(outputs[0], year=number)
        wants_json = body.get("response_format") or body.get("text", {}).get("format") or "```json" in json.dumps(body)
        return json.dumps({"year": number}) if wants_json else str(number)


@pytest.fixture
def keeper(provider):
    return Keeper(provider)


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("model", [OpenAIChatModel, OpenAIResponsesModel])
class TestPydanticAi:
    @pytest.fixture
    def run(self, keeper, model, streamed):
        async def run(options):
            async with keeper.client() as client:
                agent = pydantic_ai.Agent(model("scripted", provider=OpenAIProvider(openai_client=client)), **options)
                if not streamed:
                    return (await agent.run(QUESTION)).output
                async with agent.run_stream(QUESTION) as result:
                    return await result.get_output()

        return lambda **options: asyncio.run(run({"retries": 3, **options}))

    def test_finishes_a_run_with_tools(self, keeper, run):
        assert (run(tools=[keeper.tool()]), keeper.looked_up) == ("1887", [1887])
        keeper.assert_ran("forward", "forward")

    @pytest.mark.parametrize("output", [Built, pydantic_ai.NativeOutput(Built)], ids=["tool", "schema"])
    def test_finishes_a_run_with_structured_output(self, keeper, run, output):
        assert run(output_type=output) == Built(year=1887)
        keeper.assert_ran("forward")

    def test_ends_on_a_withheld_tool_call(self, keeper, run):
        keeper.sure = False
        assert (run(tools=[keeper.tool()]), keeper.looked_up) == (ABSTENTION, [])
        keeper.assert_ran("abstain")

    @pytest.mark.parametrize("output", [Built, pydantic_ai.NativeOutput(Built)], ids=["tool", "schema"])
    def test_ends_on_one_refusal(self, keeper, run, output):
        keeper.sure = False
        with pytest.raises(pydantic_ai.exceptions.ContentFilterError, match="answer that reliably"):
            run(output_type=output)
        keeper.assert_ran("abstain")


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("model", [agents.OpenAIChatCompletionsModel, agents.OpenAIResponsesModel])
class TestAgentsSdk:
    @pytest.fixture
    def run(self, keeper, model, streamed):
        async def run(options):
            async with keeper.client() as client:
                agent = agents.Agent("keeper", model=model("scripted", client), **options)
                if not streamed:
                    return (await agents.Runner.run(agent, QUESTION)).final_output
                result = agents.Runner.run_streamed(agent, QUESTION)
                async for _ in result.stream_events():
                    pass
                return result.final_output

        agents.set_tracing_disabled(True)
        return lambda **options: asyncio.run(run(options))

    def test_finishes_a_run_with_tools(self, keeper, run):
        assert (run(tools=[agents.function_tool(keeper.tool())]), keeper.looked_up) == ("1887", [1887])
        keeper.assert_ran("forward", "forward")

    def test_finishes_a_run_with_structured_output(self, keeper, run):
        assert run(output_type=Built) == Built(year=1887)
        keeper.assert_ran("forward")

    def test_ends_on_a_withheld_tool_call(self, keeper, run):
        keeper.sure = False
        assert (run(tools=[agents.function_tool(keeper.tool())]), keeper.looked_up) == (ABSTENTION, [])
        keeper.assert_ran("abstain")

    def test_ends_on_one_refusal(self, keeper, run):
        keeper.sure = False
        with pytest.raises(agents.ModelRefusalError, match="answer that reliably"):
            run(output_type=Built)
        keeper.assert_ran("abstain")


@pytest.mark.parametrize("mode", ["TOOLS", "JSON", "MD_JSON", "JSON_SCHEMA", "RESPONSES_TOOLS"])
class TestInstructor:
    @pytest.fixture
    def run(self, keeper, mode):
        with keeper.client(guard_openai.OpenAI) as client:
            messages = [{"role": "user", "content": QUESTION}]
            extract = instructor.from_openai(client, mode=instructor.Mode[mode]).create
            yield lambda: extract(model="scripted", messages=messages, response_model=Built, max_retries=3)

    def test_finishes_a_run(self, keeper, run):
        assert run().year == 1887
        keeper.assert_ran("forward")

    def test_ends_on_one_refusal(self, keeper, run):
        keeper.sure = False
        with pytest.raises(InstructorRetryException):
            run()
        keeper.assert_ran("abstain")
