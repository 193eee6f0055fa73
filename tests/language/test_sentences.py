import pytest

from guard.language.sentences import sentences, whole_sentences


@pytest.mark.parametrize(
    "expected",
    [
        ["Moreau et al. [2011] found that cod had vanished.", "It was sad."],
        ["Moreau et al. [3], however, found none.", "Lee et al. (2012) agreed."],
        ["Moreau et al. [Nature, 2011] found none."],
        ["See Vol. 2, Eq. (4) and ch. 7 for it.", "It costs approx. $5."],
        ["Ref. [3] and others say so."],
        ["Cod vanished.[1]", "It was sad. [2, 3]", "Then it came back. [4]"],
        ["Cod vanished.¹", "It was sad.[^2]", "Boats left.【3†source】", "Few stayed. (Lee, 2012)", "It ended."],
        ["He left.", "20 men stayed.", "(They were paid.)"],
        ["Take 5 mg.", "10 mg is too much."],
        ["It was shown by Moreau et al. [3]", "The stock fell."],
    ],
)
def test_a_sentence_keeps_its_abbreviations_and_citation_marks(expected):
    text = " ".join(expected)
    assert [sentence.text for sentence in sentences(text)] == expected
    assert all(text[sentence.start : sentence.end] == sentence.text for sentence in sentences(text))


def test_a_sentence_that_ends_in_a_citation_mark_is_whole():
    assert whole_sentences("Cod vanished. It was sad. [2]") == "Cod vanished. It was sad. [2]"
