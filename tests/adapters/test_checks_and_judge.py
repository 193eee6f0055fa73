"""Every entry point takes a user's own checks and judge."""

import pytest

import guard_openai
from guard import ClaimScore, Entailment, verdict_of
from tests.adapters.entry_points import NAMES, EntryPoints
from tests.adapters.openai.support import CHAT, agree, connect, script

QUESTION = "Who designed the Varn lighthouse?"


def disputing(claims, evidence):
    return [ClaimScore(claim, "disputed", 0.0) for claim in claims]


@pytest.mark.parametrize("name", NAMES)
def test_the_judge_and_the_checks_decide_and_do_not_reach_the_provider(provider, loop, name):
    def agreeing(pairs, meter):
        judged.extend(pairs)
        return [Entailment(1.0, 0.0)] * len(pairs)

    judged, ask = [], getattr(EntryPoints(provider, loop, QUESTION), name)
    script(provider, "Ada Lindqvist", ["The harbour engineer Ada Lindqvist"])
    assert ask(judge=agreeing).verdict.action == "forward"
    assert judged
    assert ask(judge=agreeing, checks=[disputing]).verdict.action == "abstain"
    assert not [request for request in provider.requests if {"checks", "judge"} & request.body.keys()]


def test_a_copy_of_a_client_can_drop_its_checks(provider):
    agree(provider)
    with connect(provider, guard_openai.OpenAI, checks=[disputing]) as client:
        clients = [client.with_options(checks=()), client]
        assert [verdict_of(each.chat.completions.create(**CHAT)).action for each in clients] == ["forward", "abstain"]
