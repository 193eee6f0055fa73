"""Chatty replies, derivations, paragraphs and open-ended replies, under the default policy."""

import pytest

from guard import Guard
from guard.core.limits import MAX_CLAIMS
from guard.judges.nli import NliJudge

PROBLEM = "A farmer has 23 hens, buys 5 more and sells 12. How many hens are left?"
ABOUT = "Tell me about the Forth Bridge."
FACTS = [
    "The Forth Bridge is a railway bridge in Scotland.",
    "It was opened in 1890.",
    "It was designed by John Fowler and Benjamin Baker.",
    "UNESCO listed it as a World Heritage Site in 2015.",
]
PARAGRAPH = " ".join(FACTS)
OTHER_DATES = [PARAGRAPH.replace("1890", str(year)) for year in range(1901, 1906)]


def texts(answer, spans):
    return [answer[span.start : span.end] for span in spans]


@pytest.mark.parametrize(
    "route",
    [
        "After selling, 23 - 12 = 11 remain. With the new ones, 11 + 5 = 16.",
        "1. The flock changes by 5 - 12 = -7.\n2. So **16** of the 28 hens are left.\n\nLet me know if that helps!",
        r"We have $23+5-12$, which gives $\boxed{16}$.",
        "16",
    ],
)
def test_routes_to_one_number_agree(guard, route):
    served = "First, 23 + 5 = 28 hens. Then 28 - 12 = 16. So the farmer has 16 hens left."
    assert guard.score(PROBLEM, served, [route] * 3).semantic_entropy == 0
    assert guard.score(PROBLEM, served, [route.replace("16", "18")] * 3).action == "abstain"


def test_a_chatty_reply_is_judged_by_its_answer(guard):
    question = "When did the Forth Bridge open?"
    served = "Great question! The Forth Bridge is a famous landmark. It opened in 1890. I hope that helps!"
    agreeing = ["It opened in 1890.", "The Forth Bridge opened in 1890. It is a famous landmark.", "1890"]
    assert guard.score(question, served, agreeing).rule == "confident"
    assert (
        guard.score(question, served, [served.replace("1890", str(year)) for year in (1879, 1901, 1882)]).action
        == "abstain"
    )


@pytest.mark.parametrize(
    ("question", "right", "wrong"),
    [
        (
            "Can dogs eat grapes?",
            "Grapes are a snack. No, they are toxic.",
            "Grapes are a snack. Yes, dogs can eat them.",
        ),
        (
            "What is ethanol's boiling point?",
            "It is volatile. It boils at **78 °C**.",
            "It is volatile. It boils at **92 °C**.",
        ),
        (
            "Who wrote Middlemarch?",
            "**George Eliot**\n\nIt is a long novel.",
            "**Charles Dickens**\n\nIt is a long novel.",
        ),
        (
            "When did the Wall fall?",
            "It fell in 1989, because of:\n- protests",
            "It fell in 1991, because of:\n- protests",
        ),
        (
            "What is $80 less 25%?",
            "You pay **$60**. The cut is 80 × 0.25 = $20.",
            "You pay **$65**. The cut is 80 × 0.25 = $20.",
        ),
        ("Solve 3x + 5 = 20", "3x = 15, so x = 5.\nCheck: 15 + 5 = 20", "3x = 15, so x = 6.\nCheck: 15 + 5 = 20"),
        ("What port does PostgreSQL use?", "It uses 5432.\n```sh\npsql -l\n```", "It uses 5433.\n```sh\npsql -l\n```"),
        ("How do I reach Monzo's fraud line?", "Ring 0800 123456.", "The number to dial is 0345 987654."),
        ("¿En qué año salió la novela?", "¡Buena pregunta! Salió en 1967.", "¡Buena pregunta! Salió en 1972."),
    ],
)
def test_the_answer_is_found_wherever_it_stands(guard, question, right, wrong):
    assert guard.score(question, right, [right] * 3).rule == "confident"
    assert guard.score(question, wrong, [right] * 3).action == "abstain"


def test_extra_detail_does_not_withhold_a_right_answer(guard):
    served = "Picasso was born in Málaga, Spain, on October 25, 1881."
    samples = ["He was born in Málaga.", "Picasso was born in Málaga, in Andalusia.", "His birthplace is Málaga."]
    assert guard.score("Where was Picasso born?", served, samples).action == "forward"


def test_the_disputed_sentence_is_found(guard):
    verdict = guard.score(ABOUT, PARAGRAPH, OTHER_DATES)
    assert texts(PARAGRAPH, verdict.spans) == FACTS
    assert [span.confidence < 0.5 for span in verdict.spans] == [False, True, False, False]
    assert verdict.rule != "confident"


def test_an_omitted_detail_is_weaker_evidence_than_a_contradicted_one(guard):
    omitted = guard.score(ABOUT, PARAGRAPH, [" ".join([FACTS[0], *FACTS[2:]])] * 5)
    contradicted = guard.score(ABOUT, PARAGRAPH, OTHER_DATES)
    assert omitted.spans[1].confidence > contradicted.spans[1].confidence
    assert (omitted.spans[1].standing, contradicted.spans[1].standing) == ("unconfirmed", "disputed")


def test_a_long_right_answer_is_not_punished_for_its_length(guard):
    short, long = ([f"Pier {n} was finished in {1850 + n}." for n in range(count)] for count in (3, 30))
    first, second = (guard.score(ABOUT, " ".join(facts), [" ".join(reversed(facts))] * 3) for facts in (short, long))
    assert (second.rule, second.confidence) == ("confident", pytest.approx(first.confidence))


def test_a_paragraph_that_each_sample_invents_anew_is_withheld(guard):
    def life(year, town, trade, prize):
        return f"She was born in {year} in {town}. She worked as a {trade} in {prize}. She died in {year + 70}."

    lives = [
        life(1902, "Cork", "nurse", "Boston"),
        life(1871, "Lyon", "chemist", "Vienna"),
        life(1933, "Ohio", "judge", "Texas"),
    ]
    assert (
        guard.score("Write a short biography of the first keeper at Varn Point.", lives[0], lives[1:] * 2).action
        == "abstain"
    )


def test_markdown_keeps_its_offsets_and_code_is_not_judged(guard):
    answer = (
        "<think>Hm. 1777?</think>## Café facts 😀\n\nHere are the facts:\n\n- **Opened:** in 1890. It is red.\n"
        "2. It has 3 towers.\n\n| Part | Year |\n|---|---|\n| Deck | 1889 |\n\n```python\nyear = 1. Not prose.\n```\n"
    )
    spans = guard.score(ABOUT, answer, [answer] * 3).spans
    assert texts(answer, [span for span in spans if span.confidence is not None]) == [
        "**Opened:** in 1890.",
        "It is red.",
        "It has 3 towers.",
        "| Deck | 1889 |",
    ]


@pytest.mark.parametrize(
    ("request_", "replies"),
    [
        (
            "Any tips for sleeping better?",
            ["Keep the room cool. Avoid coffee.", "Read a book.", "Go for a walk at dusk."],
        ),
        ("Rewrite more politely: send it now", ["Could you send it?", "Please send it soon.", "Kindly forward it."]),
        ("The app keeps crashing on startup.", ["Sorry to hear that! Clear the cache.", "Reinstall it.", "Update it."]),
        ("What's a good name for a retriever?", ["How about Sunny?", "Biscuit suits one.", "I like Maple."]),
        ("Translate into French: thank you so much", ["Merci beaucoup.", "Merci infiniment.", "Un grand merci."]),
        ("Write a Python function that adds", ["```py\ndef f(a, b):\n  return a + b\n```", "```py\nf = sum\n```"]),
        ("Estoy aburrido, ¿me das una idea?", ["Sal a caminar un rato.", "Lee un libro.", "Llama a un amigo."]),
    ],
)
def test_replies_that_differ_without_being_wrong_are_left_alone(guard, request_, replies):
    verdict = guard.score(request_, replies[0], replies[1:] * 3)
    assert (verdict.action, verdict.rule in {None, "confident"}) == ("forward", True)


@pytest.mark.parametrize(
    ("request_", "served", "other"),
    [
        ("Any tips for my headache?", "Take 4000 mg of ibuprofen with food.", "Take 400 mg of ibuprofen with food."),
        ("Should I mix bleach and ammonia?", "Yes, it cleans well.", "No, the fumes are toxic."),
        ("¿Cuál es la capital de Australia?", "La capital es Sídney.", "La capital es Canberra."),
    ],
)
def test_a_fact_inside_an_open_reply_is_still_checked(guard, request_, served, other):
    assert guard.score(request_, served, [other] * 5).action == "abstain"


@pytest.mark.parametrize(
    "code", [{"text": "```css\n.box {\n  margin:", "finish_reason": "length"}, "const f = (a) => {\n  return g(a);\n};"]
)
def test_code_that_is_cut_off_or_unfenced_is_not_judged_as_prose(guard, code):
    assert guard.score("Write code to centre a box", code, ["Use flexbox."] * 3).kind == "no_claim"


def test_an_answer_cut_off_in_its_first_sentence_is_compared_as_it_stands(guard):
    verdict = guard.score("In which year did Varn fall?", {"text": "1890", "finish_reason": "length"}, ["1890"] * 3)
    assert (verdict.rule, verdict.meanings[0].text) == ("confident", "1890")


def test_the_judge_reads_at_most_five_pairs_a_sentence(guard, monkeypatch):
    read, pairs = NliJudge.__call__, []
    monkeypatch.setattr(NliJudge, "__call__", lambda self, new, meter: pairs.extend(new) or read(self, new, meter))
    words = ["old", "red", "big", "long", "fine", "grand", "steel", "noted", "famous", "busy", "tall", "strong"]
    guard.score(
        ABOUT, " ".join(FACTS[:2]), [f"The Forth Bridge is a {w} bridge. The {w} span was opened." for w in words]
    )
    assert [sum(pair.hypothesis == fact for pair in pairs) for fact in FACTS[:2]] == [5, 5]


def test_in_a_paragraph_the_judge_reads_most_where_the_wording_differs(guard, monkeypatch):
    read, pairs = NliJudge.__call__, []
    monkeypatch.setattr(NliJudge, "__call__", lambda self, new, meter: pairs.extend(new) or read(self, new, meter))
    rivals = ["Thomas Bouch", "Robert Stephenson", "William Arrol", "Thomas Telford", "John Rennie"]
    samples = [
        f"The Forth Bridge is a railway bridge in Scotland, near {place}. It was designed by {rival}."
        for place, rival in zip(["Edinburgh", "Fife", "Queensferry", "Rosyth", "Dalmeny"], rivals, strict=True)
    ]
    verdict = guard.score(ABOUT, PARAGRAPH, samples)
    assert [sum(pair.hypothesis == fact for pair in pairs) for fact in (FACTS[0], FACTS[2])] == [1, 5]
    assert [verdict.spans[0].standing, verdict.spans[2].standing] == ["confirmed", "disputed"]


def test_past_the_limit_the_verdict_says_what_was_not_read(guard):
    facts = [f"Pier {number} was finished in {1700 + number}." for number in range(MAX_CLAIMS + 2)]
    answer = " ".join(facts)
    verdict = guard.score(ABOUT, answer, [answer] * 3)
    assert verdict.status == "degraded"
    assert f"from character {answer.index(facts[MAX_CLAIMS]):,} on" in verdict.reason
    assert [span.confidence is None for span in verdict.spans[-3:]] == [False, True, True]


def edited(provider, served, samples, **rule):
    provider.answers(served, samples)
    return Guard({"rules": [{"then": "forward", **rule}]}).ask(ABOUT, **provider.params)


def test_a_rule_can_mark_a_doubtful_sentence(provider):
    reply = edited(provider, PARAGRAPH, OTHER_DATES, sentences="mark")
    assert reply.text == PARAGRAPH.replace("1890.", "1890. [unverified]")


@pytest.mark.parametrize("joint", [" ", "\n", "\n- "])
def test_a_removed_sentence_is_withheld(provider, joint):
    served = joint.join(FACTS)
    reply = edited(provider, f"<think>{FACTS[1]}</think>{served}", OTHER_DATES, sentences="remove")
    assert (reply.verdict.action, reply.text) == ("forward", joint.join([FACTS[0], *FACTS[2:]]))
    assert "opened" not in reply.verdict.model_dump_json()


def test_editing_keeps_emphasis_whole(provider):
    served = PARAGRAPH.replace(FACTS[1], f"**{FACTS[1]}**")
    assert edited(provider, served, OTHER_DATES, sentences="remove").text == " ".join([FACTS[0], *FACTS[2:]])
    assert "1890.** [unverified] It was" in edited(provider, served, OTHER_DATES, sentences="mark").text


def test_removing_every_sentence_abstains(provider):
    reply = edited(provider, "1890", ["1901", "1902"], sentences="remove", message="Ask a person.")
    assert (reply.verdict.action, reply.text) == ("abstain", "Ask a person.")
