"""Verdicts and replies in other languages."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.everyday import as_expected
from guard import Entailment, Guard, PolicyError, load_policy
from guard.language.locales.lexicon import lexicon

CASES = [json.loads(line) for line in (Path(__file__).parent / "languages.jsonl").read_bytes().splitlines()]
ASKED, ANSWER = "¿En qué año se construyó el puente de Varn?", "El puente se construyó en 1887."
ENGLISH_DOCUMENTS = [
    "Parking is free on Sundays. The car park holds 240 cars.",
    "The museum closes at 6 pm. Dogs are not allowed inside the building.",
]


def undecided(pairs, meter):
    return [Entailment(0, 0)] * len(pairs)


def reply_to(provider, question, rule, answer="1887"):
    provider.answers(answer, [str(year) for year in range(1900, 1910)])
    guard = Guard({"rules": [rule]}, judge=undecided)
    return guard.ask(question, "openai/any", api_base=provider.url, api_key="sk-test").text


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_app_turns(guard, case):
    assert as_expected(guard, case)


@pytest.mark.parametrize(
    ("question", "tag"),
    [(ASKED, "es"), ("ヴァルン橋はいつ建てられましたか？", "ja"), ("Kdy byl postaven ten most?", "en")],
)
def test_the_guard_speaks_the_user_s_language(provider, question, tag):
    said = lexicon(tag).messages
    assert reply_to(provider, question, {"then": "abstain"}) == said["abstain"]
    assert reply_to(provider, question, {"then": "forward", "caveat": True}) == f"1887\n\n{said['caveat']}"
    assert reply_to(provider, question, {"then": "forward", "sentences": "mark"}) == f"1887 {said['marker']}"
    preset = next(rule.message for rule in load_policy("documents").rules if rule.message)
    assert reply_to(provider, question, {"then": "abstain", "message": preset}) == said["unsupported"]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Call us.", "Call us."),
        ({"en": "Call us.", "ES-mx": "Llámenos."}, "Llámenos."),
        ({"en": "Call us.", "default": "☎"}, "☎"),
        ({"en": "Call us."}, lexicon("es").messages["abstain"]),
    ],
)
def test_a_policy_s_words_by_language(provider, message, expected):
    assert reply_to(provider, ASKED, {"then": "abstain", "message": message}) == expected


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ({"languages": ["jp"]}, "Write 'ja'"),
        ({"languages": "Spanish"}, "two-letter code"),
        ({"rules": [{"then": "abstain", "message": {"pt-BR": "a", "pt-PT": "b"}}]}, "given twice"),
        ({"rules": [{"then": "forward", "marker": {"es": ["sin verificar"]}}]}, "in quotes"),
    ],
)
def test_a_wrong_language_is_named(policy, cause):
    with pytest.raises(PolicyError, match=cause):
        load_policy(policy)


def test_languages_may_be_typed_as_people_do(tmp_path):
    (tmp_path / "policy.yaml").write_text("languages: [ES, pt_BR, no]")
    assert load_policy(tmp_path / "policy.yaml").languages == ("es", "pt", "no")
    assert load_policy({"languages": "de, fr"}).languages == ("de", "fr")


def test_a_language_without_a_file_is_judged_and_degraded(guard):
    question, answer = "Kdo navrhl tento most?", "Most navrhl inženýr Karel Dvořák."
    rivals = [f"Most navrhl inženýr {name}." for name in ("Jan Novák", "Petr Svoboda", "Josef Černý", "Milan Kučera")]
    agreed, scattered = guard.score(question, answer, [answer] * 4), guard.score(question, answer, rivals)
    assert (agreed.language, agreed.status, agreed.action) == ("cs", "degraded", "forward")
    assert "not read in Czech" in agreed.reason
    assert scattered.action == "abstain"


def test_an_agent_s_unread_values_degrade_the_verdict():
    schema = {"type": "object", "properties": {"amount": {"type": "number"}}, "required": ["amount"]}
    tools = [{"type": "function", "function": {"name": "send_money", "parameters": schema}}]
    call = {"tool_calls": [{"id": "1", "function": {"name": "send_money", "arguments": '{"amount": 40}'}}]}
    said, worded = (
        Guard(judge=undecided).score(f"Envía {amount} euros a mi hermana, por favor.", call, [call] * 3, tools=tools)
        for amount in ("40", "unos cuantos")
    )
    assert (said.status, worded.status) == ("ok", "degraded")


@pytest.mark.parametrize(
    ("question", "answer", "action"),
    [
        ("¿Puedo llevar a mi perro?", "No se permiten perros dentro del edificio.", "forward"),
        ("¿Puedo llevar a mi perro?", "Los perros pueden entrar en el edificio sin problema.", "abstain"),
        ("駐車場は何台とめられますか？", "駐車場には240台とめられます。", "forward"),
        ("駐車場は何台とめられますか？", "駐車場には420台とめられます。", "abstain"),
    ],
)
def test_answers_from_documents_in_another_language(question, answer, action):
    verdict = Guard("documents").score(question, answer, context=ENGLISH_DOCUMENTS)
    assert (verdict.action, verdict.status) == (action, "ok")
    assert action == "abstain" or verdict.spans[0].source.document == ("perro" in question)


def test_an_english_answer_from_german_documents():
    context = ["Das Museum ist montags geschlossen.", "Hunde dürfen das Gebäude leider nicht betreten."]
    sound, faulty = (
        Guard("documents").score("Can I bring my dog?", f"Dogs are {word} in the building.", context=context)
        for word in ("not allowed", "very welcome")
    )
    assert (sound.language, sound.action, faulty.action) == ("en", "forward", "abstain")


def test_a_judge_without_embeddings_says_what_it_could_not_search():
    verdict = Guard("documents", judge=undecided).score(ASKED, ANSWER, context=ENGLISH_DOCUMENTS)
    assert "searched across languages" in verdict.reason


def test_a_multilingual_judge_that_cannot_load_is_not_replaced_by_the_english_one():
    guard = Guard({"extends": "balanced", "judge": {"multilingual": "/no/such/judge"}})
    verdict = guard.score("¿Quién diseñó el puente?", "Lo diseñó un ingeniero.", ["Fue obra de una arquitecta."])
    assert verdict.status == "unassessed"
    assert "/no/such/judge" in verdict.error


@pytest.mark.parametrize(("languages", "loaded"), [([], ["en"]), (["de"], ["other"]), (["de", "en"], ["en", "other"])])
def test_warming_up_loads_what_the_languages_need(languages, loaded):
    found = []

    class Judge:
        def __init__(self, name):
            self.name = name

        def __call__(self, pairs, meter):
            return undecided(pairs, meter)

        def load(self):
            found.append(self.name)

        def for_other_languages(self):
            return Judge("other")

    Guard({"extends": "balanced", "languages": languages}, judge=Judge("en")).warm_up()
    assert found == loaded


def test_an_english_app_imports_nothing_for_other_languages():
    script = """
import sys, guard
judge = lambda pairs, meter: [guard.Entailment(0, 0)] * len(pairs)
guard.Guard(judge=judge).score("Who painted Guernica?", "It was Pablo Picasso, who was born in Málaga.", ["Picasso"])
print(*{"py3langid", "wordfreq", "babel", "icu4py", "Stemmer", "unicode_rbnf"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"
