"""A paragraph with one doubtful sentence, and a tool result. Sentences that differ in a year need no judge."""

import pytest

from tests.provider import Say

ABOUT = "Tell me about the piers."
FIRST, DOUBTFUL, LAST = (f"Pier {number} was finished in {year}." for number, year in [(1, 1851), (2, 1862), (3, 1873)])
PARAGRAPH = f"{FIRST} {DOUBTFUL} {LAST}"
OTHERS = [PARAGRAPH.replace("1862", year) for year in ("1902", "1915", "1931")]
EDITED = {"mark": f"{FIRST} {DOUBTFUL} [unverified] {LAST}", "remove": f"{FIRST} {LAST}"}
# Shows that reasoning got out, which a stream cuts into pieces of this length.
TRACE = "QQQQ"
SERVED = Say(PARAGRAPH, message={"reasoning_content": f"{TRACE} {DOUBTFUL}", "quoted": [DOUBTFUL]})

CALL = {"id": "call_1", "type": "function", "function": {"name": "look_up", "arguments": "{}"}}
ASKED = [{"role": "user", "content": ABOUT}]
AFTER_A_TOOL = [
    *ASKED,
    {"role": "assistant", "content": None, "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "call_1", "content": PARAGRAPH},
]

either_edit = pytest.mark.parametrize("edit", EDITED)
either_way = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])


def editing(edit):
    return {"sampling": {"max_samples": len(OTHERS)}, "rules": [{"then": "forward", "sentences": edit}]}


def gives_away(serialised):
    return TRACE in serialised or "Pier 2" in serialised
