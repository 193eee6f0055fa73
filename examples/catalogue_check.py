"""A check of your own: no answer may name a product code that the catalogue lacks."""

import re

from guard import ClaimScore, Guard

CATALOGUE = {"KT-100", "KT-200", "TS-310"}


def catalogue(claims, evidence):
    # A code that exists does not make its sentence true, so this check confirms nothing.
    for claim in claims:
        if set(re.findall(r"\b[A-Z]{2}-\d{3}\b", claim.text)) - CATALOGUE:
            yield ClaimScore(claim, "disputed")


guard = Guard("balanced", checks=[catalogue])

for answer in ("The KT-200 is our largest kettle.", "The KT-900 is our largest kettle."):
    verdict = guard.score("Which Brindlewick kettle is the largest?", answer, samples=[answer] * 3)
    print(verdict.action, verdict.reason)
