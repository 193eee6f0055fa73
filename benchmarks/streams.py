"""When a streamed answer's first text and its end arrive under `stream: sentences`, over a bare stream's."""

import itertools
import logging
import re
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import openai

import guard_openai
from benchmarks import biographies
from benchmarks.document_data import items_of
from benchmarks.recordings import Row, data_parser, table
from guard import Guard
from guard.language.sentences import sentences
from tests.provider import Provider, Raw, event

FIRST_TOKEN_S, TOKENS_A_SECOND = 0.5, 50
ANSWERS, WORDS = 10, range(170, 231)
# About 1.3 to a word, as with providers' tokenizers.
_TOKEN = re.compile(r"\s*\w{1,8}|\s*[^\w\s]")


def paced(texts: Sequence[str], name: int) -> Iterator[bytes]:
    began, head = time.monotonic(), {"id": f"chatcmpl-{name}", "object": "chat.completion.chunk", "created": 1}
    for number, tokens in enumerate(itertools.zip_longest(*map(_TOKEN.findall, texts))):
        time.sleep(max(0.0, began + FIRST_TOKEN_S + number / TOKENS_A_SECOND - time.monotonic()))
        parts = [{"index": index, "delta": {"content": token}} for index, token in enumerate(tokens) if token]
        yield event({**head, "model": "paced", "choices": parts})
    ends = [{"index": index, "delta": {}, "finish_reason": "stop"} for index in range(len(texts))]
    yield event({**head, "model": "paced", "choices": ends}) + b"data: [DONE]\n\n"


def arrivals(client: openai.OpenAI, row: Row, characters: int) -> tuple[float, float]:
    """The seconds until so many characters have come, and until the end."""
    began, count, first = time.perf_counter(), 0, None
    for chunk in client.chat.completions.create(model="paced", messages=row["messages"], stream=True):
        count += sum(len(choice.delta.content or "") for choice in chunk.choices)
        first = first or (time.perf_counter() - began if count >= characters else None)
    return first or time.perf_counter() - began, time.perf_counter() - began


def ratios(rows: Sequence[Row], policy: Row) -> list[object]:
    provider, names, found = Provider(), itertools.count(), []
    Guard(policy).warm_up()
    connection = {"base_url": provider.url, "api_key": "none"}
    bare, guarded = openai.OpenAI(**connection), guard_openai.OpenAI(**connection, policy=policy)
    with ThreadPoolExecutor(1) as beside:
        for row in rows:
            samples = itertools.cycle(row.get("samples", [""]))
            provider.script = lambda request, row=row, samples=samples: Raw(
                paced([next(samples) if request.is_sample else row["answer"]], next(names))
            )
            theirs = beside.submit(arrivals, bare, row, sentences(row["answer"])[0].end)
            found.append([ours / own for ours, own in zip(arrivals(guarded, row, 1), theirs.result(), strict=True)])
    provider.close()
    # The first answer pays for the clients' start.
    return [len(rows) - 1, *(float(own(column)) for column in zip(*found[1:], strict=True) for own in (median, max))]


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    logging.getLogger("guard").setLevel(logging.ERROR)
    from_documents = [
        {
            "messages": [
                {"role": "system", "content": f"<documents>\n{item.row['context']}\n</documents>"},
                {"role": "user", "content": item.row["question"]},
            ],
            "answer": item.answer,
        }
        for item in items_of(data, "ragtruth-qa", "held")
        if item.faithful and len(item.answer.split()) in WORDS
    ]
    from_memory = [
        {**row, "messages": [{"role": "user", "content": row["question"]}]}
        for row in sorted(biographies.rows_of(data, held=True), key=lambda row: abs(len(row["answer"].split()) - 200))
        if biographies.share_true(row) >= biographies.SOUND
    ]
    rows = [
        ["`documents`", *ratios(from_documents[: ANSWERS + 1], {"extends": "documents"})],
        [
            "`balanced`, with samples",
            *ratios(from_memory[: ANSWERS + 1], {"extends": "balanced", "stream": "sentences"}),
        ],
    ]
    print(table(["Policy", "Answers", "First text, median", "Worst", "The end, median", "Worst"], rows))


if __name__ == "__main__":
    main()
