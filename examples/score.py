"""Judge an answer by samples that you already have, under a policy file of your own."""

from pathlib import Path

from guard import Guard

guard = Guard(policy=Path(__file__).parent / "policies/support-bot.yaml")
verdict = guard.score("How long is the warranty?", "Two years", ["24 months", "1 year", "90 days", "5 years"])
print(verdict.action, verdict.reason)
for meaning in verdict.meanings:
    print(meaning.count, meaning.text)
