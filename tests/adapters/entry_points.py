"""Each way to a guarded call, as a function of the provider, the question, `stream` and the guard's own arguments."""

import json
from typing import NamedTuple

import anthropic
import litellm
import openai
from langchain.agents import create_agent
from langchain_openai import ChatOpenAI
from starlette.testclient import TestClient

import guard_anthropic
import guard_litellm
import guard_openai
from guard import Verdict, verdict_of
from guard_langchain import GuardCallback, GuardedChatModel, GuardMiddleware
from guard_proxy import create_app, load_config
from tests.adapters.langchain.support import collected, merged
from tests.adapters.litellm.support import call_async, call_sync, judged


class Outcome(NamedTuple):
    text: str
    calls: list
    verdict: Verdict


class EntryPoints:
    def __init__(self, provider, loop, question, stream=False, deployment=None):
        self._deployment = {"upstream": provider.url, **(deployment or {})}
        self._provider, self._run, self._question, self._stream = provider, loop.run, question, stream
        self._messages = [{"role": "user", "content": question}]
        self._connection = {"base_url": provider.url, "api_key": "sk-test"}
        self._anthropics = {"base_url": provider.url.removesuffix("/v1"), "api_key": "sk-test"}
        self._asked = {"model": "scripted", "max_tokens": 500, "messages": self._messages}

    def openai_chat(self, **options):
        with guard_openai.OpenAI(**self._connection, **options) as client:
            return self._chat(client)

    def openai_responses(self, **options):
        with guard_openai.OpenAI(**self._connection, **options) as client:
            return self._respond(client)

    def openai_async_chat(self, **options):
        return self._run(self._achat(guard_openai.AsyncOpenAI(**self._connection, **options)))

    def openai_async_responses(self, **options):
        async def respond():
            async with guard_openai.AsyncOpenAI(**self._connection, **options) as client:
                if not self._stream:
                    return await client.responses.create(model="scripted", input=self._question)
                async with client.responses.stream(model="scripted", input=self._question) as stream:
                    return await stream.get_final_response()

        return _of_response(self._run(respond()))

    def azure(self, **options):
        with guard_openai.AzureOpenAI(**self._connection, api_version="1", **options) as client:
            return self._chat(client)

    def azure_async(self, **options):
        return self._run(self._achat(guard_openai.AsyncAzureOpenAI(**self._connection, api_version="1", **options)))

    def openai_with_options(self, **options):
        with guard_openai.OpenAI(**self._connection) as client:
            return self._chat(client.with_options(**options))

    def openai_with_another_policy(self, **options):
        with guard_openai.OpenAI(**self._connection, policy="off", **options) as client:
            return self._chat(client.copy(policy="balanced").copy(timeout=30))

    def openai_with_a_policy_header(self, **options):
        headers = {"x-guard-policy": "balanced"}
        with guard_openai.OpenAI(**self._connection, policy="observe", default_headers=headers, **options) as client:
            return self._chat(client)

    def anthropic(self, **options):
        with guard_anthropic.Anthropic(**self._anthropics, **options) as client:
            return self._message(client)

    def anthropic_async(self, **options):
        return self._run(self._amessage(guard_anthropic.AsyncAnthropic(**self._anthropics, **options)))

    def anthropic_beta_with_options(self, **options):
        with guard_anthropic.Anthropic(**self._anthropics) as client:
            return self._message(client.with_options(**options).beta)

    def bedrock(self, **options):
        keys = {"aws_access_key": "id", "aws_secret_key": "secret", "aws_region": "eu-west-1"}
        with guard_anthropic.AnthropicBedrock(base_url=self._provider.url, **keys, **options) as client:
            return self._message(client.copy(timeout=30))

    def vertex_async(self, **options):
        place = {"region": "global", "project_id": "own", "access_token": "token", "base_url": self._provider.url}
        return self._run(self._amessage(guard_anthropic.AsyncAnthropicVertex(**place, **options)))

    def litellm(self, **options):
        return _of_litellm(call_sync(guard_litellm, **self._litellm_params(), **options))

    def litellm_async(self, **options):
        return _of_litellm(self._run(call_async(guard_litellm, **self._litellm_params(), **options)))

    def router(self, **options):
        return _of_litellm(call_sync(self._router(**options), **self._routed(), policy="balanced"))

    def router_call(self, **options):
        return _of_litellm(call_sync(self._router(), **self._routed(), **options))

    def router_async_call(self, **options):
        return _of_litellm(self._run(call_async(self._router(), **self._routed(), **options)))

    def langchain(self, **options):
        model = GuardedChatModel(self._model(), **options)
        return _of_message(merged([*model.stream(self._question)]) if self._stream else model.invoke(self._question))

    def langchain_async(self, **options):
        model = GuardedChatModel(self._model(), **options)
        if self._stream:
            return _of_message(merged(self._run(collected(model.astream(self._question)))))
        return _of_message(self._run(model.ainvoke(self._question)))

    def langchain_middleware(self, **options):
        agent = create_agent(self._model(streaming=self._stream), middleware=[GuardMiddleware(**options)])
        return _of_message(agent.invoke({"messages": self._messages})["messages"][-1])

    def langchain_callback(self, **options):
        model = self._model(streaming=self._stream)
        return _of_message(model.invoke(self._question, {"callbacks": [GuardCallback(model, **options)]}))

    def proxy_chat(self, **options):
        return self._through_the_proxy(self._chat, options)

    def proxy_responses(self, **options):
        return self._through_the_proxy(self._respond, options)

    def proxy_messages(self, **options):
        with TestClient(create_app(load_config({"deployments": [self._deployment]}), **options)) as http:
            return self._message(anthropic.Anthropic(base_url=str(http.base_url), api_key="sk-test", http_client=http))

    def _message(self, client):
        if not self._stream:
            return _of_blocks(client.messages.create(**self._asked))
        with client.messages.stream(**self._asked) as stream:
            (ending,) = (event for event in stream if event.type == "message_delta")
            return _of_blocks(stream.get_final_message(), ending if type(client) is anthropic.Anthropic else None)

    async def _amessage(self, client):
        async with client:
            if not self._stream:
                return _of_blocks(await client.messages.create(**self._asked))
            async with client.messages.stream(**self._asked) as stream:
                return _of_blocks(await stream.get_final_message())

    def _chat(self, client):
        if not self._stream:
            return _of_completion(client.chat.completions.create(model="scripted", messages=self._messages))
        with client.chat.completions.stream(model="scripted", messages=self._messages) as stream:
            # The stock client builds its completion on the first chunk, which may have gone out before the verdict.
            *_, last = (event.chunk for event in stream if event.type == "chunk")
            return _of_completion(stream.get_final_completion(), last if type(client) is openai.OpenAI else None)

    async def _achat(self, client):
        async with client:
            if not self._stream:
                return _of_completion(await client.chat.completions.create(model="scripted", messages=self._messages))
            async with client.chat.completions.stream(model="scripted", messages=self._messages) as stream:
                return _of_completion(await stream.get_final_completion())

    def _respond(self, client):
        if not self._stream:
            return _of_response(client.responses.create(model="scripted", input=self._question))
        with client.responses.stream(model="scripted", input=self._question) as stream:
            return _of_response(stream.get_final_response())

    def _litellm_params(self):
        return {**self._provider.params, "messages": self._messages, "stream": self._stream}

    def _router(self, **options):
        return guard_litellm.Router([{"model_name": "own", "litellm_params": dict(self._provider.params)}], **options)

    def _routed(self):
        return {"model": "own", "messages": self._messages, "stream": self._stream}

    def _model(self, **fields):
        return ChatOpenAI(model="scripted", **self._connection, **fields)

    def _through_the_proxy(self, ask, options):
        app = create_app(load_config({"deployments": [self._deployment]}), **options)
        with TestClient(app) as http:
            return ask(openai.OpenAI(base_url=f"{http.base_url}/v1", api_key="sk-test", http_client=http))


NAMES = [name for name in vars(EntryPoints) if not name.startswith("_")]


def _of_completion(completion, holder=None):
    message = completion.choices[0].message
    calls = [(call.function.name, json.loads(call.function.arguments)) for call in message.tool_calls or ()]
    return Outcome(message.content or "", calls, verdict_of(holder or completion))


def _of_response(response):
    calls = [(item.name, json.loads(item.arguments)) for item in response.output if item.type == "function_call"]
    return Outcome(response.output_text, calls, verdict_of(response))


def _of_blocks(message, holder=None):
    calls = [(block.name, block.input) for block in message.content if block.type == "tool_use"]
    text = "".join(block.text for block in message.content if block.type == "text")
    return Outcome(text, calls, verdict_of(holder or message))


def _of_litellm(reply):
    return _of_completion(litellm.stream_chunk_builder(reply) if isinstance(reply, list) else reply, judged(reply))


def _of_message(message):
    return Outcome(message.text, [(call["name"], call["args"]) for call in message.tool_calls], verdict_of(message))
