import pytest
from selenium.webdriver import Keys

from guard.offline.evaluation.label_file import Label, LabelFile, key_of
from tests import simulated
from tests.reviewing import HOSTILE, reviewing

WRONG = "The Alpha kettle has a warranty of 9 years."
CALL = {"name": HOSTILE, "arguments": f'{{"{HOSTILE[:20]}": 1}}'}
EVERYWHERE = {
    **dict.fromkeys(("id", "time", "model", "gold"), HOSTILE),
    "messages": [
        {"role": HOSTILE, "content": [{"type": "image_url", "image_url": {"url": HOSTILE}}], "tool_calls": [CALL]},
        {"role": "user", "content": f"How long is the Alpha kettle's warranty? {HOSTILE}"},
    ],
    "context": f"The Alpha kettle has a warranty of 2 years. {HOSTILE}",
    "tools": [{"name": HOSTILE}],
    "answer": f"{WRONG} {HOSTILE}",
    "samples": [f"It is 2 years. {HOSTILE}"] * 3,
}


def labels(path):
    return [label.label for label in LabelFile(str(path)).by_person.values()]


def test_labelling_by_keyboard_is_blind_at_first_and_can_be_undone(page, tmp_path):
    path = simulated.write(tmp_path / "records.jsonl", [row | {"correct": None} for row in simulated.records(6)])
    with reviewing(path) as review:
        page.driver.get(review.url)
        assert page.shows("#progress", "About 500 more")
        first = page.texts(".turn .text")
        assert page.texts(".badge, .bars") == []
        for keys, counts in [
            ("r", "1 right, 0 wrong"),
            ("W", "1 right, 1 wrong"),
            ("z", "1 right, 0 wrong"),
            ("z", "0 right"),
        ]:
            page.press(keys)
            assert page.shows("#progress", counts)
        assert (page.texts(".turn .text"), labels(path)) == (first, [])
        page.press("u")
        assert page.shows("#progress", "1 unsure")
        page.press("2")
        assert page.shows(".place", "Record 1 of 6")
        page.press(Keys.ARROW_RIGHT)
        assert page.shows(".place", "Record 2 of 6")
        assert page.texts(".trace meter")
        page.assert_is_sound()
    page.press("r")
    assert page.shows("#fault", "has stopped")
    assert labels(path) == ["unsure"]


def test_a_marked_answer_shows_its_passage_and_every_field_stays_text(page, tmp_path):
    path = simulated.write(
        tmp_path / "records.jsonl", [{"question": "2 + 2?", "answer": "4", "samples": ["4"] * 9}, EVERYWHERE]
    )
    LabelFile(str(path)).add(Label(record=key_of(EVERYWHERE), label="wrong", by="model", model=HOSTILE))
    with reviewing(path) as review:
        page.driver.get(review.url)
        assert page.shows("#about", "at random")
        page.press("4")
        assert page.shows(".place", "Record 2 of 2")
        assert page.shows(".claims blockquote", "a warranty of 2 years")
        assert page.shows(".doubtful", WRONG)
        assert page.shows("#proposal", "Model-labelled wrong")
        page.assert_is_sound()
        page.press("c")
        assert page.shows("#progress", "1 wrong")
        assert page.texts("#proposed") == []


@pytest.mark.parametrize("is_labelled", [False, True])
def test_the_report(page, run, tmp_path, is_labelled):
    rows = [*simulated.records(60), EVERYWHERE | {"correct": False, "model": None}]
    simulated.write(tmp_path / "<b>.jsonl", rows if is_labelled else [row | {"correct": None} for row in rows])
    (tmp_path / "<i>.yaml").write_text(
        "extends: observe\nrules_first: [{name: <img src=x>, when: {support_below: 0.3}, then: abstain}]"
    )
    code, out, _ = run("eval", "<b>.jsonl", "--policy", "<i>.yaml", "--compare", "strict", "--report", "report.html")
    assert (code, "\x1b" in out) == (0, False)
    page.driver.get((tmp_path / "report.html").as_uri())
    assert page.shows(".lead", "<i>.yaml would")
    assert bool(page.texts("pre")) == is_labelled
    closed = page.driver.find_element("xpath", "//details[not(@open)]/summary[contains(., 'strict')]")
    seen = len(page.texts("details td"))
    closed.send_keys(Keys.ENTER)
    assert len(page.texts("details td")) > seen
    page.driver.execute_script("for (const own of document.querySelectorAll('details')) own.open = true")
    assert page.shows("details td", "<script>")
    page.assert_is_sound()
