import pytest

from guard.language.citations import cited_numbers
from guard.language.claims import parts


def claims(answer):
    return [part.text for part in parts(answer, has_documents=True) if part.claims]


@pytest.mark.parametrize(
    "citation", ["[2]", "[2, p. 4]", "(Source 2, page 4)", "(Doc. 2)", "<sup>2</sup>", "【2†source】", "[citation:2]"]
)
def test_a_numbered_citation_is_read_and_taken_out(citation):
    assert (cited_numbers(f"It is red {citation}."), claims(f"It is red {citation}.")) == (["2"], ["It is red."])


@pytest.mark.parametrize(
    "ending", [" (1).", ".²", " [KB-14].", " (Source: Hue guide).", ".\n\nSources:\n[1] The 2020 guide"]
)
def test_other_ways_to_cite_claim_nothing(ending):
    assert claims(f"It is red{ending}") == ["It is red."]


@pytest.mark.parametrize(
    "text", ["We source 100% of it.", "Quote reference 482.", "Pay (see: a 15% fee).", "Pay [and get a $5 voucher]."]
)
def test_what_only_looks_like_a_citation_is_kept(text):
    assert (cited_numbers(text), claims(text)) == ([], [text])
