import pytest

from guard import Answer
from guard.language.kind import kind_of
from guard.language.prompt import Prompt


def kind(answer):
    return kind_of(Answer(text=answer), Prompt.of("Who won the 1954 World Cup?"))


@pytest.mark.parametrize(
    "answer",
    [
        *("IDK", "idk lol", "Dunno.", "I dunno, sorry", "No clue!", "Honestly, not a clue.", "Beats me", "Who knows?"),
        *("i dont know", "Don’t know.", "Can't say.", "I haven't the foggiest.", "I've no idea", "idk who won", "🤷"),
    ],
)
def test_a_terse_way_of_not_knowing_is_a_refusal(answer):
    assert kind(answer) == "refusal"


@pytest.mark.parametrize(
    "answer",
    [
        *("IDK, maybe Hungary", "idk if it was Hungary", "Dunno but Hungary was in the final", "No clue was found."),
        *("IDK is short for a phrase.", "Don't Know Why", "Who knows what Hungary did after beating Brazil"),
    ],
)
def test_a_guess_or_a_title_with_the_same_words_is_a_claim(answer):
    assert kind(answer) == "claim"
