import json

import pytest
from selenium.webdriver import Keys

from tests.engine.test_flow import CONTEXT, FALSE, MARK, SOUND, judge
from tests.provider import Fail, Raw
from tests.proxy.support import QUESTION, RIVALS, eventually, http, post, served
from tests.reviewing import HOSTILE


@pytest.fixture
def opened(start, provider, page, tmp_path):
    def open_with(script, policy=None, **options):
        provider.script = lambda own: Raw({"data": [{"id": "scripted"}]}) if "models" in own.path else script(own)
        (path := tmp_path / "policy.json").write_text(json.dumps(policy or {"extends": "balanced"}))
        page.driver.get(start({"policy": str(path)}, playground=True, attempts=1, **options))
        assert page.shows("#prompt", "Ask something")
        return page

    return open_with


def test_the_page_and_its_route_are_there_only_if_asked_for(start):
    assert (http.get(address := start()).status_code, post(address, "try").status_code) == (404, 404)
    assert "default-src 'none'" in http.get(start(playground=True)).headers["content-security-policy"]


@pytest.mark.parametrize("reveals", [False, True])
def test_its_route_withholds_what_the_policy_does(start, provider, tmp_path, reveals):
    provider.answers("1887", RIVALS)
    (path := tmp_path / "policy.json").write_text(json.dumps({"extends": "balanced", "reveal_withheld": reveals}))
    assert ('"1887"' in post(start({"policy": str(path)}, playground=True), "try").text) == reveals


def test_it_shows_the_answer_its_meanings_hedges_and_rule_and_text_stays_text(opened):
    page = opened(lambda own: f"I think Varn was founded in 1887 by {HOSTILE}")
    page.press(f"{QUESTION} <b>", Keys.ENTER)
    assert page.shows(".badge.forward", "Forwarded")
    assert (page.texts("#served mark"), len(page.texts(".meanings meter"))) == (["I think"], 1)
    assert page.shows("#served", "<script>window.attacked=1</script>\\u001b[31m\\u202e")
    assert page.shows(".details", "rule: confident")
    page.assert_is_sound()


@pytest.mark.parametrize(("failure", "advice"), [(Fail(401, HOSTILE), "Key box"), (Fail(500), "Ask again")])
def test_a_failure_says_what_to_do_keeps_the_text_and_can_be_mended(start, provider, page, failure, advice):
    provider.script = lambda own: failure
    page.driver.get(start(playground=True, attempts=1))
    assert page.shows("#prompt", "Ask something")
    page.press(QUESTION, Keys.ENTER)
    assert page.shows("#fault", advice)
    assert (page.value("question"), page.value("model")) == (QUESTION, "")
    page.assert_is_sound()
    provider.script = lambda own: Raw({"data": [{"id": "scripted"}]}) if "models" in own.path else "1887"
    page.press(Keys.ENTER)
    assert page.shows("#served", "1887")
    assert (page.value("model"), page.texts("#fault")) == ("scripted", [""])


def test_the_models_own_question_is_answered_in_the_same_conversation(opened, provider):
    asked = "Do you mean the town or the river?"
    page = opened(lambda own: "1887" if own.body["messages"][1:] else asked)
    page.press(QUESTION, Keys.ENTER)
    assert page.shows("#pending", asked)
    page.press("The town", Keys.ENTER)
    assert page.shows("#served", "1887")
    assert [turn["content"] for turn in served(provider)[-1].body["messages"]] == [QUESTION, asked, "The town"]
    assert page.texts("#pending") == []


def test_the_guards_question_is_visible_and_can_be_cancelled(opened, provider):
    page = opened(lambda own: "1887", {"extends": "balanced", "probe": {"enabled": False}})
    page.press("Who is the president?", Keys.ENTER)
    assert page.shows("#pending", "Which president")
    page.assert_is_sound()
    page.press(Keys.ESCAPE, QUESTION, Keys.ENTER)
    assert page.shows(".badge", "Forwarded")
    assert served(provider)[-1].body["messages"] == [{"role": "user", "content": QUESTION}]


def test_an_unassessed_answer_looks_unchecked(opened):
    page = opened(lambda own: Fail(400) if own.is_sample else "1887")
    page.press(QUESTION, Keys.ENTER)
    assert page.shows(".badge.unchecked", "Not checked")
    assert page.texts(".badge.forward") == []


def test_with_a_document_and_a_marker_of_its_own_the_doubtful_sentence_is_underlined(opened):
    policy = {"sampling": {"max_samples": 0}, "rules": [{**MARK, "marker": "(please check this 🙂)"}]}
    page = opened(lambda own: " ".join([FALSE, SOUND[0], SOUND[1], FALSE.replace("77", "88")]), policy, judge=judge)
    assert eventually(lambda: page.value("model") == "scripted")
    page.press("What should I know before my visit?", Keys.TAB, Keys.TAB, Keys.ENTER, Keys.TAB, CONTEXT)
    page.driver.find_element("id", "ask").send_keys(Keys.ENTER)
    assert page.shows("#reply", f"{FALSE} (please check this 🙂)")
    assert page.texts(".doubtful") == [FALSE, FALSE.replace("77", "88")]
    assert page.shows(".claims blockquote", "The museum opens at 9 am on weekdays.")
    page.assert_is_sound()
