import pytest

from guard.language.markers import shipped_lookup


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("I think it is probably Zurich.", ["i think", "probably"]),
        ("I’m not sure.", ["i am not sure"]),
        ("I'm absolutely certain it is Bern.", ["i am absolutely certain"]),
        ("It is very likely Bern.", ["it is very likely"]),
        ("It isn't definitely Bern.", []),
        ("It is about 40 km away.", ["about"]),
        ("Read about the author, who was born in May.", []),
        ("Sure! Make sure that the test is positive.", []),
        ("Certainly! The song is Call Me Maybe.", []),
        ('She said "I think so" and ran `maybe`.\n```\nprobably()\n```', []),
    ],
)
def test_markers_are_found_in_their_own_sense(text, phrases):
    assert [marker.phrase for marker in shipped_lookup().find(text)] == phrases


def test_a_phrase_echoed_from_the_question_is_no_marker():
    assert shipped_lookup().find("Flu is the most likely cause.", "What is the most likely cause?") == []


def test_an_answer_is_worth_the_mean_of_its_markers_and_no_marker_has_a_value():
    lookup = shipped_lookup()
    assert lookup.value(["i think", "likely"]) == pytest.approx((0.63 + 0.75) / 2)
    assert lookup.value([]) == 0.8


def test_every_shipped_phrase_can_be_found():
    lookup = shipped_lookup()
    assert len(lookup.values) >= 100
    for phrase, value in lookup.values.items():
        assert [marker.phrase for marker in lookup.find(f"so {phrase} 5")] == [phrase]
        assert 0 < value < 1
