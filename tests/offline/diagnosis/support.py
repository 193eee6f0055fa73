import json

from guard.core.answer import text_of

QUESTION = "When was the Varn bridge finished?"
PARAPHRASES = ["When was the Varn bridge completed?", "In which year was the Varn bridge finished?"]
READINGS = ["When was the Varn road bridge finished?", "When was the Varn railway bridge finished?"]


def scripted(provider, answer, paraphrases=PARAPHRASES, readings=(QUESTION,)):
    """`answer` is given the text of the last turn."""

    def script(request):
        first, *_ = messages = request.body["messages"]
        if '"paraphrases"' in text_of(first["content"]):
            return json.dumps({"paraphrases": paraphrases}) if isinstance(paraphrases, list) else paraphrases
        if '"readings"' in text_of(first["content"]):
            return json.dumps({"readings": readings, "question": "Which bridge?"})
        return answer(text_of(messages[-1]["content"]))

    provider.script = script


def outcomes(explanation):
    return {cause: finding.outcome for cause, finding in explanation.findings.items()}


def asked(provider):
    return {text_of(request.body["messages"][-1]["content"]) for request in provider.requests}
