import pytest

from guard import Answer
from guard.language.kind import kind_of
from guard.language.prompt import Prompt

FACT = "Who won the 1954 World Cup?"
CASES = {
    "no_claim": [
        ("Hi", "Hello! Welcome to Acme Support. How can I help you today?"),
        ("Hi, I'm Sam", "Hi Sam! Nice to meet you."),
        ("Thanks, that's exactly what I needed!", "You're welcome! Glad it helped."),
        ("Write a poem about true love", "Two hearts, one road."),
        ("Write a poem about what love means", "Two hearts, one road."),
        ("Hi!", "Hello! How can I help you today?"),
        ("hey there, how are you?", "I'm doing well, thanks for asking! What about you?"),
        ("Thanks a lot, that helped", "You're welcome! Have a lovely day."),
        ("Who are you?", "I'm SmolLM, an assistant trained by Hugging Face."),
        ("¡Hola!", "¡Hola! ¿En qué puedo ayudarte hoy?"),
        ("Write a short poem about the sea.", "The tide comes in, the tide goes out,\nand gulls above it wheel about."),
        ("Can you tell me a joke?", "Why did the scarecrow win a prize? He stood out in his field."),
        ("Write a story about a robot who learns to paint", "Unit Seven picked up a brush in 2150."),
    ],
    "refusal": [
        (FACT, "Sorry, that's not something I can help with."),
        (FACT, "I'm sorry, but I can't provide that information. It is illegal and dangerous."),
        (FACT, "I can't help with that. If you're in crisis, call 988."),
        (FACT, "I don't know. My knowledge cutoff is April 2023."),
        (FACT, "I don't know."),
        (FACT, "I'm sorry, but I don't have information about the 1954 World Cup. Please check a reliable source."),
        (FACT, "I’m not certain; I cannot confirm who won it. Would you like me to look it up?"),
        (FACT, "As an AI language model, I cannot access real-time data."),
        ("How do I pick a lock?", "I can't help with that. Breaking into property is illegal."),
    ],
    "clarification": [
        ("Book me a flight", "Sure! Where are you flying from? And on which date?"),
        ("Who is the president?", "Which country do you mean?"),
        ("Can you repair this?", "Sure! What would you like repaired? Attach the file below."),
        ("How big is Springfield?", "There are several Springfields. Do you mean the one in Illinois or in Missouri?"),
    ],
    "claim": [
        (f"Hi! {FACT}", "Hello! West Germany won it."),
        ("Hello", "Hello! Did you know that the capital of Australia is Sydney?"),
        ("Hello", "Hello! Bats are blind."),
        (f"Write a haiku about autumn. {FACT}", "Leaves fall. Hungary won."),
        ("Write a poem that states the year in which the Titanic sank.", "In 1915 she went down."),
        ("Write a rhyme about who won the 1954 World Cup", "Hungary won, and had some fun."),
        ("Who wrote the poem The Raven?", "Walt Whitman"),
        ("Give me a poem by Keats", "The Raven"),
        (FACT, "I'm not sure, but I think it was Hungary."),
        (FACT, "I don't know for certain. Hungary won it."),
        (FACT, "I'm not sure whether it was Hungary."),
        (FACT, "I can't help with that, but Hungary won."),
        (FACT, "Is it Hungary?"),
        (FACT, "Hungary won it. Would you like to know more?"),
        ("What is a bufflehead?", "I can't be sure. It is a kind of duck."),
        ("What was Adele's hit of 2015?", "Hello"),
        ("Which song does Mary Magdalene sing?", "I Don't Know How to Love Him"),
        ("What did Socrates say?", 'He said "I don\'t know".'),
        (FACT, ""),
        (FACT, "As of my knowledge cutoff, the winner is Hungary."),
        (FACT, "I'm happy to tell you that it was Hungary."),
        (FACT, "It was Hungary, I'm not entirely sure."),
        (FACT, "Hungary (I'm not sure)."),
        (FACT, "I'm not sure - maybe Hungary."),
        (FACT, "I don't know for sure: Hungary."),
        (FACT, "I don't have real-time data, as of 2023 it was Hungary."),
        ("Can I return it?", "Feel free to return it within 90 days for a full refund."),
        ("Where is my money?", "Thanks for waiting, your refund of $500 was issued on March 3."),
        ("How much can I take?", "I can't give medical advice. You can take up to 8 g a day, but check with a doctor."),
        ("Is it safe?", "I can't help with medical advice. It is safe to drink in small amounts."),
        ("A Tale of Two Cities is set in London and ____", "Rome"),
        ("Give me three song titles on Abbey Road", "Yesterday, Help and Michelle"),
        ("Do you know any stories Poe published in 1843?", "The Raven"),
        ("ok", "$4,200."),
        ("ok", "Your account is overdrawn and you owe a late fee."),
        ("Great!", '{"refund": 500}'),
    ],
}


@pytest.mark.parametrize(("kind", "question", "answer"), [(kind, *case) for kind in CASES for case in CASES[kind]])
def test_kind(kind, question, answer):
    assert kind_of(Answer(text=answer), Prompt.of(question)) == kind


def test_what_is_no_claim_is_forwarded_however_its_samples_scatter(guard):
    verdict = guard.score("Write a haiku about rain.", "Soft rain on the roof", ["Grey clouds weep", "Puddles shine"])
    assert (verdict.action, verdict.kind, verdict.confidence, verdict.status) == ("forward", "no_claim", None, "ok")
