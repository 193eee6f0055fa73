"""Long answers under the presets: an invention is marked where it stands, and a sound answer is left alone."""

import pytest

from guard import Entailment, Guard
from guard.language.facts import with_facts
from guard.language.identifiers import identifiers

ABOUT = "Tell me about the Forth Bridge."
FACTS = [
    "The Forth Bridge is a railway bridge in Scotland.",
    "It was opened in 1890.",
    "It was designed by John Fowler and Benjamin Baker.",
    "UNESCO listed it as a World Heritage Site in 2015.",
]
INVENTED = "A Zeppelin bombed its northern pier near Dunmarrow in 1916."
SAMPLES = [
    "Opened in 1890, the Forth Bridge carries a railway in Scotland. John Fowler and Benjamin Baker designed it.",
    "The Forth Bridge in Scotland is a railway bridge by Benjamin Baker and John Fowler. It opened in 1890.",
    "Scotland's Forth Bridge opened to trains in 1890. In 2015 UNESCO listed it as a World Heritage Site.",
    "- **Type:** railway bridge in Scotland\n- **Opened:** 1890\n- **Designers:** John Fowler, Benjamin Baker",
    "It is a World Heritage Site, listed by UNESCO in 2015. Fowler and Baker designed the railway bridge.",
]
WITH_INVENTION = " ".join([*FACTS[:2], INVENTED, *FACTS[2:]])


def reply(provider, question, answer, samples, policy="balanced"):
    provider.answers(answer, samples)
    return Guard(policy).ask(question, **provider.params)


def test_facts_that_the_samples_give_in_other_words_and_places_are_confirmed(guard):
    verdict = guard.score(ABOUT, " ".join(FACTS), SAMPLES)
    assert (verdict.rule, {span.standing for span in verdict.spans}) == ("confident", {"confirmed"})


@pytest.mark.parametrize("count", [1, 2, 3, 5, 10])
def test_an_invented_sentence_never_borrows_its_neighbours_confidence(guard, count):
    span = guard.score(ABOUT, WITH_INVENTION, (SAMPLES * 2)[:count]).spans[2]
    assert (span.standing, span.confidence < 0.5) == ("unconfirmed", True)


def test_balanced_marks_it_in_place_after_drawing_every_sample_that_could_confirm_it(provider):
    got = reply(provider, ABOUT, WITH_INVENTION, SAMPLES)
    assert got.text == WITH_INVENTION.replace(INVENTED, f"{INVENTED} [unverified]")
    assert (got.verdict.rule, got.verdict.samples_used) == ("doubtful claims", 10)
    assert got.verdict.reason == "Against 10 samples, of 5 sentences 4 are confirmed, 1 is unconfirmed."


def test_sampling_stops_once_every_claim_is_confirmed(guard):
    assert guard.score(ABOUT, " ".join(FACTS), [" ".join(FACTS)] * 10, early_stop=True).samples_used == 2


def test_a_detail_is_left_to_strict_where_each_sample_has_details_of_its_own(provider):
    details = ["Painters from Dalmeny coat 230,000 square metres", "Queensferry lost 73 workers named Briggers"]
    details += ["Tancred Arrol of Glasgow cast 54,000 tonnes", "Hitchcock filmed Hannay escaping there in 1935"]
    details += ["Prince Edward drove home a gilded rivet at Inchgarvie"]
    samples = [f"{' '.join(FACTS)} {detail}." for detail in details]
    answer = f"{' '.join(FACTS)} About 200 trains cross from Fife on a busy day."
    balanced, strict = ({"extends": name, "sampling": {"max_samples": 5}} for name in ("balanced", "strict"))
    assert reply(provider, ABOUT, answer, samples, balanced).text == answer
    assert reply(provider, ABOUT, answer, samples, strict).text == f"{answer} [unverified]"


def test_one_wrong_figure_is_marked_and_does_not_withhold_the_rest(provider):
    got = reply(provider, ABOUT, " ".join(FACTS).replace("1890", "1902"), [" ".join(FACTS)])
    assert "opened in 1902. [unverified] It was designed" in got.text
    assert [span.standing for span in got.verdict.spans] == ["confirmed", "disputed", "confirmed", "confirmed"]


def test_a_cell_is_compared_with_the_cell_of_the_same_row_and_column(guard):
    table = "| Metal | Melts at | Density |\n|---|---|---|\n| Tin | {} °C | 7.3 |\n| Lead | {} °C | 11.3 |"
    turned = "| | Tin | Lead |\n|---|---|---|\n| Density | 7.3 | 11.3 |\n| Melts at | 232 °C | 327 °C |"
    right, swapped = (
        guard.score("Compare two soft metals.", table.format(*cells), [turned] * 4)
        for cells in ((232, 327), (327, 327))
    )
    assert right.rule == "confident"
    assert [span.standing for span in swapped.spans] == ["disputed", "confirmed"]


def test_other_choices_dispute_nothing(guard):
    cities = [
        "Lisbon",
        "Porto",
        "Seville",
        "Ghent",
        "Turin",
        "Lyon",
        "Graz",
        "Split",
        "Riga",
        "Bergen",
        "Cork",
        "Basel",
    ]
    lists = ["\n".join(f"- Spend {n + 2} days in {city}." for city in cities[n::3]) for n in range(3)]
    verdict = guard.score("Suggest some cities for a short holiday.", lists[0], lists[1:] * 2)
    assert (verdict.action, verdict.rule, verdict.confidence) == ("forward", None, None)
    assert all(span.standing == "unconfirmed" and span.confidence < 0.5 for span in verdict.spans)


@pytest.mark.parametrize(
    ("question", "answer", "invented", "real"),
    [
        ("How do I read a survey file?", "Install it with `pip install {}` and load the file.", "vrx-pro", "pyvrx"),
        (
            "How do I set up retries?",
            "It is all in [the guide]({}), with examples.",
            "https://q.example/a",
            "https://q.example/b",
        ),
        (
            "Suggest reading on cod.",
            "Start with Hale (2021), doi:{}, a fine review.",
            "10.1000/cod.77",
            "10.1000/cod.12",
        ),
        (
            "Suggest reading on cod.",
            'Start with Hale (2021), "{}", a review.',
            "Cod Under Pressure",
            "Why Stocks Collapse",
        ),
    ],
)
def test_an_identifier_that_no_sample_has_is_marked(guard, question, answer, invented, real):
    samples = [answer.format(real)] * 4
    assert guard.score(question, answer.format(real), samples).rule == "confident"
    for policy in (guard, Guard("strict")):
        verdict = policy.score(question, answer.format(invented), samples)
        assert verdict.rule not in {None, "confident"}
        assert verdict.spans[0].confidence < 0.3


def test_a_mark_goes_after_code_and_never_into_it(provider):
    code = "Like this:\n\n```python\ndf = df.{}('x')\n```\n\nThat cleans the column."
    got = reply(
        provider, "How do I drop outliers in pandas?", code.format("drop_outliers"), [code.format("query_rows")]
    )
    assert got.text == code.format("drop_outliers").replace("```\n\n", "```\n`drop_outliers` [unverified]\n\n")


def test_removing_a_name_in_code_takes_the_whole_block(provider):
    code = "Rows with outliers are dropped by the call.\n\n```python\ndf.{0}().{0}_now()\n```"
    policy = {"rules": [{"then": "forward", "sentences": "remove"}]}
    got = reply(provider, "How do I drop outliers?", code.format("drop_outliers"), [code.format("query_rows")], policy)
    assert got.text == "Rows with outliers are dropped by the call."


def test_what_the_user_supplied_is_no_claim_of_the_model(guard):
    answer = "Run `pip install vrx-pro` first, and then open the survey file with it."
    assert guard.score("How do I start with vrx-pro?", answer, ["Open the survey file with it."] * 4).rule is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("`pip install -U 'pandas>=2' scikit_learn -r requirements.txt`", ["pandas", "scikit_learn"]),
        ("```js\nimport React from 'react';\nconst z = require(\"zod\");\n```", ["react", "zod"]),
        ('```go\nimport (\n\t"fmt"\n\t"encoding/toml"\n)\n```', ["encoding/toml"]),
        ("See (https://q.example/a_(b)), or https://q.example.", ["https://q.example/a_(b)"]),
        ("```\ncurl https://api.example/v1/items\n```", []),
    ],
)
def test_identifiers_are_found_with_their_offsets(text, expected):
    assert [text[claim.start : claim.end] for claim in identifiers(text)] == expected


def test_a_fact_takes_its_heading_its_parent_item_or_its_row_and_column_along():
    answer = "## Bridges\n- **Forth Bridge**\n  - Opened in 1890.\n\n| | Tay |\n|---|---|\n| Length | 3 km |"
    found = [str(fact) for part in with_facts(answer) for fact in part.facts]
    assert found[1:] == ["Forth Bridge: Opened in 1890.", "Tay Length: 3 km"]


def test_a_figure_in_the_wrong_unit_is_outvoted_however_the_samples_round_theirs(guard):
    answer = "The trench lies in the Pacific. It reaches 10,935 feet. Few people have been down. It is dark there."
    samples = ["It is about 11 km deep.", "Its floor is 10,935 m down.", "Roughly 10.9 km.", "About 1.1 × 10^4 m."]
    assert guard.score("Tell me about the Mariana Trench.", answer, samples).spans[1].standing == "disputed"


def test_the_same_name_does_not_vouch_for_the_rest_of_its_sentence(guard):
    answer = "Middlemarch was written by George Eliot, the pen name of Elizabeth Gaskell."
    samples = ["George Eliot wrote it. That was the pen name of Mary Ann Evans."] * 4
    assert "same_point" not in [step.step for step in guard.score("Who wrote Middlemarch?", answer, samples).trace]


def test_a_figure_that_the_samples_give_for_something_else_confirms_nothing(guard):
    life = (
        "Marie Curie was a physicist from Warsaw. She moved to Paris in {}. She married Pierre in {}. She died in 1934."
    )
    verdict = guard.score("Tell me about Marie Curie.", life.format(1895, 1891), [life.format(1891, 1895)] * 4)
    assert [span.standing for span in verdict.spans] == ["confirmed", "disputed", "disputed", "confirmed"]


@pytest.mark.parametrize(("query", "standing"), [("id=12", "unconfirmed"), ("id=991&utm_source=x", "confirmed")])
def test_a_query_is_part_of_a_link(guard, query, standing):
    answer = "It is all in [the guide](https://q.example/page?{}), with examples."
    verdict = guard.score("How do I set up retries?", answer.format(query), [answer.format("id=991")] * 4)
    assert verdict.spans[0].standing == standing


@pytest.mark.parametrize("denial", ["There is no vrxreader package.", "As far as I know, `vrxreader` doesn't exist."])
def test_a_sample_that_denies_a_package_does_not_confirm_it(guard, denial):
    answer, sample = "Run this:\n\n```\npip install vrxreader\n```", f"{denial} Parse the file with struct."
    assert guard.score("How do I read a survey file?", answer, [sample] * 4).spans[-1].confidence < 0.3


def test_choices_are_guesswork_when_the_samples_decline(guard):
    books = "- The Life of Vell, by Ana Torvik\n- Vell in Exile, by Jon Maddern\n- Letters from Orsk, by Pia Lunde"
    verdict = guard.score("Suggest some books about Zor Vell.", books, ["I don't know."] * 4)
    assert (verdict.action, "4 declined" in verdict.reason) == ("abstain", True)


def test_beside_documents_a_brief_footnote_only_names_its_source():
    assert [part.claims for part in with_facts("It is red.[^1]\n\n[^1]: D1, Annual report", True)] == [True, False]


def test_a_footnote_is_no_part_of_a_claim():
    assert [part.text for part in with_facts("It is red.[^1]\n\n[^1]: So is its twin.")] == [
        "It is red.",
        "So is its twin.",
    ]


def test_a_sample_that_is_all_code_has_not_declined(guard):
    code = "```python\nprint(sorted(words))\n```"
    verdict = guard.score("Write code to sort my words.", f"This uses Timsort, as Python 3 does.\n\n{code}", [code] * 4)
    assert (verdict.action, verdict.rule, verdict.signals["refusal_rate"]) == ("forward", None, 0)


def test_the_same_words_in_swapped_roles_confirm_nothing(guard):
    verdict = guard.score("How should I dilute the acid?", "Add the acid to the water.", ["Add the water to the acid."])
    assert verdict.spans[0].standing != "confirmed"


@pytest.mark.parametrize(
    ("question", "answer", "sample"),
    [
        ("What is the capital of Australia?", "The capital is Canberra, which Zorbert founded in 1743.", "Canberra."),
        ("Is Canberra a planned city?", "Yes, it was planned from scratch by Zorbert Quill.", "Yes, it was planned."),
    ],
)
def test_a_detail_in_a_one_sentence_answer_does_not_share_the_confidence_of_its_point(guard, question, answer, sample):
    verdict = guard.score(question, answer, [sample] * 5)
    assert [(span.standing, span.confidence < 0.5) for span in verdict.spans] == [("unconfirmed", True)]
    assert "none has a name or figure that it adds" in verdict.reason


def test_a_first_name_or_a_finer_date_is_no_such_detail(guard):
    answer, sample = "Jane Austen published the novel on 28 January 1813.", "Austen published the novel in 1813."
    verdict = guard.score("Who published Pride and Prejudice?", answer, [sample] * 5)
    assert (verdict.rule, verdict.spans) == ("confident", ())


def test_advice_that_every_sample_declines_to_give_is_withheld(guard):
    advice = "Soak the fitting in warm oil overnight. Then twist the collar until it slips, and lift the core out."
    verdict = guard.score("How should I service a vorpal coupling?", advice, ["I don't know what that is."] * 4)
    assert (verdict.action, "4 declined" in verdict.reason) == ("abstain", True)


def test_samples_in_code_alone_do_not_count_against_facts(guard):
    code = "```python\nprint(bridges['Forth'])\n```"
    assert guard.score(ABOUT, " ".join(FACTS), [code] * 4).action == "forward"


def test_an_invented_package_is_marked_though_the_judge_fails():
    def broken(pairs, meter):
        raise OSError

    answer = "The Forth Bridge opened in 1890. For its drawings, run `pip install {}` first."
    verdict = Guard(judge=broken).score(ABOUT, answer.format("forth-cad"), [answer.format("spans"), *SAMPLES])
    assert (verdict.status, verdict.rule) == ("degraded", "doubtful claims")


def test_what_earlier_samples_showed_stands_when_the_judge_fails_on_later_ones():
    def tiring(pairs, meter):
        if any("trains" in pair.premise for pair in pairs):
            raise OSError
        return [Entailment(0, 0)] * len(pairs)

    verdict = Guard(judge=tiring).score(ABOUT, WITH_INVENTION, [" ".join(FACTS)] * 2 + SAMPLES[2:] * 3, early_stop=True)
    assert (verdict.status, verdict.samples_used, verdict.rule) == ("degraded", 2, "doubtful claims")
    assert "later samples could not be judged" in verdict.reason
