import pickle

import litellm
import pytest

import guard_litellm
from guard import verdict_of
from tests.adapters import editing as piers
from tests.adapters.editing import EDITED, OTHERS, PARAGRAPH, SERVED, editing, either_edit, either_way, gives_away
from tests.adapters.litellm.support import POLICY, judged, text_of


@pytest.fixture(params=["module", "router"])
def ask(request, provider, call):
    if request.param == "module":
        return lambda **params: call(guard_litellm, **provider.params, **params)
    router = guard_litellm.Router(model_list=[{"model_name": "main", "litellm_params": provider.params}])
    return lambda **params: call(router, model="main", **params)


@either_way
@either_edit
def test_a_doubtful_sentence_is_marked_or_removed(provider, ask, edit, stream):
    provider.answers(SERVED, OTHERS)
    reply = ask(messages=piers.ASKED, stream=stream, policy=editing(edit))
    assert (text_of(reply), verdict_of(judged(reply)).action) == (EDITED[edit], "forward")
    assert gives_away(str(pickle.dumps(reply))) == (edit == "mark")


@either_way
def test_a_tool_result_is_the_context(provider, ask, stream):
    provider.answers(PARAGRAPH, [PARAGRAPH])
    reply = ask(messages=piers.AFTER_A_TOOL, stream=stream, policy=POLICY)
    assert verdict_of(judged(reply)).spans[0].support is not None


@pytest.mark.parametrize("awaited", [False, True])
def test_a_streams_own_record_is_of_what_it_gave(provider, loop, awaited):
    async def read():
        stream = await guard_litellm.acompletion(**params) if awaited else guard_litellm.completion(**params)
        [_ async for _ in stream]
        return stream

    provider.answers(SERVED, OTHERS)
    params = provider.params | {"messages": piers.ASKED, "stream": True, "policy": editing("remove")}
    stream = loop.run(read())
    assert text_of(litellm.stream_chunk_builder(stream.chunks)) == stream.response_uptil_now == EDITED["remove"]
