"""Streams that flow, through the gate and the real checks, on a format whose chunks are pieces of text."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from guard import Answer, Completion, Entailment, Guard, Source
from guard.engine.gate import Carries, StreamGate
from guard.language.growing import finished_part
from guard.models.drafts import current_draft
from guard.policy.loading import load_policy

QUESTION = "Tell me about visiting the Varn Maritime Museum."
CONTEXT = (
    "The museum opens at 9 am on weekdays. Adult tickets cost $12 at the door. The cafe is on the second floor. "
    "Guided tours last 45 minutes. Lockers are free for all visitors."
)
SOUND = [
    "On weekdays the museum opens at 9 am.",
    "At the door, adult tickets cost $12.",
    "You will find the cafe on the second floor.",
    "Guided tours last approx. 45 minutes.",
]
FALSE = "Lockers cost $77 for zebras."
MARK = {"when": {"support_below": 0.3}, "then": "forward", "sentences": "mark", "sentences_below": 0.3}
REMOVE, STOP = MARK | {"sentences": "remove"}, {"when": {"support_below": 0.3}, "then": "abstain"}
ABSTENTION, RETRACTION = "I can't answer that reliably.", "Please disregard the answer above."


def judge(pairs, meter):
    return [Entailment(0.001, 0.99) if "zebras" in pair.hypothesis else Entailment(0.99, 0.0) for pair in pairs]


judge.reads_documents = True


class Pieces:
    def carries(self, chunk):
        return Carries.TOKEN | (Carries.WHOLE if chunk == "<call>" else Carries.METADATA)

    def text(self, chunk):
        return "" if chunk == "<call>" else chunk

    def read(self, chunks):
        return Completion((Answer(text="".join(map(self.text, chunks))),))

    def replay(self, chunks, replies):
        return [replies[0].text]

    def say(self, served, sent, text):
        return [text]

    def conclude(self, served, held, sent, added, reply):
        return [added]

    def redact(self, chunks):
        return []


def streamed(pieces, *rules, send=None, context=CONTEXT, judge=judge, params=None, **policy):
    """What had gone out before each piece was served, all that went out, and the reply."""
    sampling = {"max_samples": 3 if send else 0}
    guard = Guard({"stream": "sentences", "rules": list(rules), "sampling": sampling, **policy}, judge=judge)
    seen, before = [], []

    def served():
        for piece in pieces:
            before.append("".join(seen))
            yield piece

    with guard.begin(QUESTION, Source("flow", params or {}, send), context=context) as assessment:
        gate = StreamGate(Pieces(), assessment)
        seen.extend(gate.relay(served()))
    return before, "".join(seen), gate.replies[0]


def in_words(*sentences):
    return [f"{' ' * bool(number)}{word}" for number, word in enumerate(" ".join(sentences).split(" "))]


def test_each_sentence_goes_out_once_the_next_has_begun():
    before, text, reply = streamed(in_words(*SOUND), MARK)
    assert list(dict.fromkeys(before)) == [" ".join(SOUND[:count]) for count in range(4)]
    assert text == reply.text == " ".join(SOUND)
    assert (reply.verdict.action, reply.verdict.status) == ("forward", "ok")


@pytest.mark.parametrize(
    ("rule", "expected", "flows_on"),
    [
        (MARK, f"{SOUND[0]} {FALSE} [unverified] {SOUND[1]} {SOUND[2]}", True),
        (REMOVE, " ".join(SOUND[:3]), True),
        (STOP, f"{SOUND[0]}\n\n{ABSTENTION}", False),
    ],
)
def test_a_sentence_that_fails_is_marked_removed_or_stopped_at(rule, expected, flows_on):
    before, text, reply = streamed(in_words(SOUND[0], FALSE, *SOUND[1:3]), rule)
    assert text == reply.text == expected
    assert (SOUND[1] in before[-1]) == flows_on
    assert reply.verdict.rule.startswith("rule 1")
    assert (reply.verdict.withheld is None) == (rule is MARK)


@given(
    st.permutations([*SOUND, FALSE]),
    st.sampled_from([" ", "\n", "\n\n", "\n- ", " [1] ", "\r\n"]),
    st.sets(st.integers(1, 220)),
    st.sampled_from([REMOVE, STOP]),
)
def test_nothing_of_a_failed_sentence_is_seen_wherever_the_chunks_break(sentences, between, cuts, rule):
    answer = between.join(sentences)
    pieces = [answer[start:end] for start, end in zip([0, *sorted(cuts)], [*sorted(cuts), None], strict=True)]
    _, text, reply = streamed(pieces, rule, context=f"[1] {CONTEXT}")
    assert not any(word in text for word in ("Lockers", "77", "zebras"))
    assert text == reply.text
    assert rule is STOP or all(sentence in text for sentence in SOUND)


def test_an_answer_that_fails_at_once_is_replaced_whole():
    before, text, _ = streamed(in_words("## Ask for Ada Lindqvist\n\n" + FALSE, *SOUND), STOP)
    assert (set(before), text) == ({""}, ABSTENTION)


def test_a_greeting_goes_out_at_once_unless_the_answer_may_be_repaired():
    pieces = in_words("Sure, I am happy to help!", *SOUND[:1])
    assert streamed(pieces, MARK)[0][-1] == "Sure, I am happy to help!"
    assert streamed(pieces, MARK | {"repair": "rewrite"})[0][-1] == ""


@pytest.mark.parametrize("stream", ["sentences", "live"])
@pytest.mark.parametrize(
    ("pieces", "params"),
    [
        (in_words('{"note": "' + " ".join(SOUND) + '"}'), {}),
        (in_words("<think>", *SOUND, "</think>", *SOUND), {}),
        (in_words(*SOUND), {"response_format": {"type": "json_object"}}),
        (["<call>", *in_words(*SOUND)], {}),
        (in_words(*SOUND), {"n": 2}),
    ],
)
def test_what_is_judged_whole_is_held_whole(pieces, params, stream):
    assert set(streamed(pieces, MARK, params=params, stream=stream)[0]) == {""}


@pytest.mark.parametrize(
    "policy",
    [{"stream": "hold"}, {"verifier": {"when": "always"}}, {"sampling": {"max_samples": 0, "panel": ["openai/x"]}}],
)
def test_a_policy_that_needs_the_whole_answer_holds(policy, provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_BASE", provider.url)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test")
    assert set(streamed(in_words(*SOUND), MARK, **policy)[0]) == {""}


@pytest.mark.parametrize(
    ("rule", "ending"),
    [
        (STOP, f"\n\n{RETRACTION} {ABSTENTION}"),
        (REMOVE, f"rely on it.\n\n> {FALSE} [unverified]"),
        ({"then": "forward", "caveat": "Check it."}, "\n\nCheck it."),
        ({"then": "forward"}, FALSE),
    ],
)
def test_live_passes_each_token_at_once_and_then_warns(rule, ending):
    pieces = in_words(SOUND[0], FALSE)
    before, text, reply = streamed(pieces, rule, stream="live")
    assert before == ["".join(pieces[:count]) for count in range(len(pieces))]
    assert text == reply.text
    assert text.startswith("".join(pieces))
    assert text.endswith(ending)


def test_a_held_answer_is_judged_while_it_is_written_and_as_it_would_be_without_a_stream():
    asked, begun, at_the_last_piece = [], threading.Event(), []

    def counting(pairs, meter):
        asked.extend(pairs)
        begun.set()
        return judge(pairs, meter)

    def pieces():
        *first, last = in_words(*SOUND[:3])
        yield from first
        at_the_last_piece.append(begun.wait(20))
        yield last

    _, _, reply = streamed(pieces(), MARK, stream="hold", judge=counting)
    assert (at_the_last_piece, len(asked)) == ([True], 3)
    whole = Guard({"rules": [MARK]}, judge=counting).score(QUESTION, " ".join(SOUND[:3]), context=CONTEXT)
    assert reply.verdict.spans == whole.spans


def test_live_does_not_wait_for_the_judge():
    ended = threading.Event()

    def pieces():
        yield from in_words(*SOUND)
        ended.set()

    def patient(pairs, meter):
        return judge(pairs, meter) if ended.wait(20) else []

    assert streamed(pieces(), MARK, stream="live", judge=patient)[2].verdict.status == "ok"


def test_a_judge_that_hangs_on_a_sentence_is_given_up_at_the_deadline():
    def hanging(pairs, meter):
        while not meter.deadline.over:
            threading.Event().wait(0.01)
        raise RuntimeError

    _, text, reply = streamed(in_words(*SOUND), MARK, judge=hanging, sampling={"max_samples": 0, "deadline_s": 0.2})
    assert (text, reply.verdict.status) == (" ".join(SOUND), "unassessed")


def test_a_greeting_that_has_gone_out_does_not_let_a_short_answer_past():
    def send(params, deadline):
        return Completion((Answer(text="1901"),))

    rule = {"when": {"confidence_below": 0.5}, "then": "forward", "sentences": "remove"}
    _, text, reply = streamed(in_words("Sure, I am happy to help!", "In 1977."), rule, send=send, context=None)
    assert (text, reply.verdict.action) == (f"Sure, I am happy to help!\n\n{ABSTENTION}", "abstain")


def test_a_judge_that_fails_shows_nothing_and_leaves_it_to_on_error():
    def broken(pairs, meter):
        raise RuntimeError

    before, text, _ = streamed(in_words(*SOUND), MARK, judge=broken, on_error="abstain")
    assert (set(before), text) == ({""}, ABSTENTION)


def test_samples_clear_a_sentence_before_they_end():
    may_end, early = threading.Event(), []

    def send(params, deadline):
        current_draft.get().add({0: f"{SOUND[0]} {SOUND[1]} You"})
        may_end.wait(20)
        return Completion((Answer(text=" ".join(SOUND)),))

    def pieces():
        yield from in_words(*SOUND[:2])
        early.append(may_end.is_set())
        may_end.set()

    before, text, _ = streamed(pieces(), *load_policy("balanced").rules, send=send, context=None)
    assert (before[-1], early, text) == (SOUND[0], [False], " ".join(SOUND[:2]))


def test_a_sentence_that_the_samples_dispute_is_not_shown_unmarked():
    def send(params, deadline):
        return Completion((Answer(text=" ".join(SOUND).replace("$12", "$15")),))

    before, text, _ = streamed(in_words(*SOUND), *load_policy("balanced").rules, send=send, context=None)
    assert text == " ".join(SOUND).replace("$12.", "$12. [unverified]")
    assert SOUND[2] in before[-1]


@pytest.mark.parametrize(
    ("text", "finished"),
    [
        ("It is open. It", "It is open."),
        ("It is open. ", ""),
        ("It is open. [1", ""),
        ("It is open. [1] So", "It is open. [1]"),
        ("It costs approx. 5 euros", ""),
        ("One\nTwo", "One\n"),
        ("Run this.\n```sh\nls. Or\n", "Run this.\n"),
        ("Plans.\n| A | B |\n", "Plans.\n"),
        ("| A | B |\n|---|---|\n| 1 | 2 |\n| 3", "| A | B |\n|---|---|\n| 1 | 2 |\n"),
        ("开门了。我", "开门了。"),
    ],
)
def test_the_part_that_will_not_change(text, finished):
    assert text[: finished_part(text)] == finished
