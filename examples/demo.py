"""The embedded model on a fact that it knows, one that it can only invent, and a vague question. Needs no key."""

from guard.cli import app

for question in (
    "What is the capital of Japan?",
    "In which year was the Skerryvore lighthouse's lens replaced?",
    "Who is the president?",
):
    print(f'\n$ guard ask "{question}"\n', flush=True)
    app(["ask", question], standalone_mode=False)
