"""For scripted providers: telling the guard's own requests apart, and answering as a verifier."""

import json

from guard import Entailment


def turns(request):
    given = request.body.get("messages") or request.body["input"]
    return [{"role": "user", "content": given}] if isinstance(given, str) else given


def is_verifying(request):
    return "numbered claims" in str(turns(request)[0]["content"])


def is_rewriting(request):
    return "A check could not confirm" in str(turns(request)[-1]["content"])


def shown(request):
    return json.loads(turns(request)[-1]["content"])


def review(request, *opinions, answers_request=True):
    """Each opinion is a standing, a probability and any quotations. The last stands for the remaining claims too."""
    claims = [
        {"id": claim["id"], "standing": standing, "probability": probability, "quotes": quotes}
        for number, claim in enumerate(shown(request)["claims"])
        for standing, probability, *quotes in [opinions[min(number, len(opinions) - 1)]]
    ]
    return json.dumps({"claims": claims, "answers_request": answers_request})


def judging(entails, contradicts=0.0):
    return lambda pairs, meter: [Entailment(entails, contradicts)] * len(pairs)
