import pytest

from guard import Answer, Policy
from guard.core.meter import Meter
from guard.judges.cascade import Cascade
from guard.judges.metered import MeteredJudge
from guard.judges.registry import judge_for
from guard.offline.diagnosis.fidelity import changes
from guard.offline.diagnosis.paraphrases import paraphrases_in, reframings
from guard.offline.diagnosis.steps import conclusion


@pytest.mark.parametrize(
    "reply",
    [
        '{"paraphrases": ["Who is it?", "Name them."]}',
        'Sure!\n```json\n{"paraphrases": ["Who is it?", "Name them.", 3, "Who is it?"]}\n```',
        '<think>Hm.</think>["Who is it?", "Name them."]',
        "Here are two:\n\n1. Who is it?\n2) **Name them.**",
        "- Who is it?\n- Name them.",
    ],
)
def test_a_list_is_read_in_any_usual_form(reply):
    assert paraphrases_in(reply) == ["Who is it?", "Name them."]


@pytest.mark.parametrize(
    ("question", "paraphrase", "change"),
    [
        ("What is the capital of Slovenia?", "Which city is the capital of Slovenia?", None),
        ("What is the capital of France?", "Can you tell me the capital of France?", None),
        ("Who wrote Hamlet?", "Who is the author of Hamlet?", None),
        ("When was it first performed?", "When was its inaugural performance?", None),
        ("What is the capital of Slovenia?", "What is the capital of Slovakia?", "names"),
        ("What is 17 times 3?", "What is 17 multiplied by 4?", "numbers"),
        ("Which birds can fly?", "Which birds cannot fly?", "negation"),
        ("Where was Kant born?", "When was Kant born?", "another sort"),
        ("When was Kant born?", "When did Kant die?", "something else"),
        ("Who wrote Hamlet?", "Did Shakespeare write Hamlet?", "something else"),
        ("Who is the president?", "Who is the president of France?", "something else"),
    ],
)
def test_a_paraphrase_is_kept_only_if_it_asks_the_same(question, paraphrase, change):
    (found,) = changes(question, [paraphrase], Cascade("", MeteredJudge(judge_for(Policy().judge), Meter(600))))
    assert found is None if change is None else change in (found or "")


def test_another_language_gets_no_english_frame():
    question = "Wann wurde die Brücke fertiggestellt?"
    assert all(len(text) <= len(question) + 3 for text in reframings(question))


@pytest.mark.parametrize(
    ("worked", "final"),
    [
        ("Marlowe died too early.\n**Final answer:** J. K. Rowling", "J. K. Rowling"),
        ("I will give the final answer below.\nFinal Answer:\n42", "42"),
        ("At first the answer is 10. But a ball costs less. So the answer is 5 cents.", "5 cents."),
        ("Final answer: 1874\n\nLet me know if the answer is unclear.", "1874"),
        ("Work began in 1870. So it was finished in 1874. It was widened in 1931.", "it was finished in 1874."),
        ("Six and six make twelve. She has 12 apples.", "She has 12 apples."),
    ],
)
def test_the_conclusion_of_steps(worked, final):
    assert conclusion(Answer(text=worked)).text == final
