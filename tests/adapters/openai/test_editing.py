from dataclasses import replace

import pytest

from guard import verdict_of
from tests.adapters import editing as piers
from tests.adapters.editing import EDITED, OTHERS, PARAGRAPH, SERVED, editing, either_edit, either_way, gives_away
from tests.adapters.openai.support import script, text_of

AFTER_A_TOOL = [
    *piers.ASKED,
    {"type": "function_call", "call_id": "call_1", "name": "look_up", "arguments": "{}"},
    {"type": "function_call_output", "call_id": "call_1", "output": PARAGRAPH},
]


def chat(client, stream, messages=piers.ASKED):
    """The text, whether it was cut off, the verdict, and all that was received."""
    reply = client.chat.completions.create(model="scripted", messages=messages, stream=stream)
    parts = list(reply) if stream else [reply]
    text = text_of(parts) if stream else reply.choices[0].message.content
    return text, parts[-1].choices[0].finish_reason == "length", verdict_of(parts[-1]), dumped(parts)


def respond(client, stream, messages=piers.ASKED):
    reply = client.responses.create(model="scripted", input=messages, stream=stream)
    parts = list(reply) if stream else [reply]
    response = parts[-1].response if stream else reply
    if stream:
        assert (
            "".join(part.delta for part in parts if part.type == "response.output_text.delta") == response.output_text
        )
        assert parts[-1].type == f"response.{response.status}"
    return response.output_text, response.status == "incomplete", verdict_of(response), dumped(parts)


def dumped(parts):
    return "".join(part.model_dump_json(warnings=False) for part in parts)


@either_way
@either_edit
@pytest.mark.parametrize("ending", ["stop", "length"])
@pytest.mark.parametrize("ask", [chat, respond])
def test_a_doubtful_sentence_is_marked_or_removed(provider, client, ask, ending, edit, stream):
    script(provider, replace(SERVED, finish_reason=ending, logprobs=[-0.1]), OTHERS)
    text, cut_off, verdict, received = ask(client.with_options(policy=editing(edit)), stream)
    assert (text, cut_off, verdict.action) == (EDITED[edit], ending == "length", "forward")
    assert (gives_away(received), piers.TRACE in received) == (edit == "mark", edit == "mark")


@either_way
@pytest.mark.parametrize(("ask", "messages"), [(chat, piers.AFTER_A_TOOL), (respond, AFTER_A_TOOL)])
def test_a_tool_result_is_the_context(provider, client, ask, messages, stream):
    script(provider, PARAGRAPH, [PARAGRAPH])
    _, _, verdict, _ = ask(client, stream, messages)
    assert verdict.spans[0].support is not None
