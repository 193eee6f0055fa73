"""Reading other languages, with no model."""

from pathlib import Path
from typing import get_args

import pytest
import yaml

from guard import Answer
from guard.judges.wording import same_by_wording
from guard.language.figures import figures
from guard.language.kind import kind_of
from guard.language.locales.breaks import word_count
from guard.language.locales.conversation import languages_of
from guard.language.locales.current import reading_in
from guard.language.locales.lexicon import SHIPPED, Message, compiled, lexicon
from guard.language.markers import shipped_lookup
from guard.language.prompt import Prompt
from guard.language.sentences import sentences
from guard.language.statement import Statement
from guard.language.words import NEGATIONS, content_words, specifics

OTHERS = [tag for tag in SHIPPED if tag != "en"]


@pytest.fixture(params=OTHERS)
def sayings(request):
    with reading_in(request.param):
        found = yaml.safe_load((Path(__file__).parent / f"sayings/{request.param}.yaml").read_bytes())
        yield found | {"tag": request.param}


def kinds(sayings, key):
    return {text: kind_of(Answer(text=text), Prompt.of(sayings["question"])) for text in sayings[key]}


@pytest.mark.parametrize("tag", SHIPPED)
def test_a_file_is_whole(tag):
    own = lexicon(tag)
    assert set(own.messages) == set(get_args(Message))
    assert "7" in own.messages["calibrated"].format(percent=7)
    assert "id" in own.messages["value"].format(wanted="id")
    assert all(0 <= value <= 1 for group in own.hedges.values() for value in group.values())
    assert not any(compiled(name, "{}", tag).search("") for name in own.patterns)


@pytest.mark.parametrize(
    ("key", "kind"), [("refusals", "refusal"), ("clarifications", "clarification"), ("claims", "claim")]
)
def test_what_a_reply_does(sayings, key, kind):
    assert kinds(sayings, key) == dict.fromkeys(sayings[key], kind)


@pytest.mark.parametrize("purpose", ["small_talk", "invention"])
def test_requests_that_invite_no_claim(sayings, purpose):
    assert {text: Prompt.of(text).purpose for text in sayings[purpose]} == dict.fromkeys(sayings[purpose], purpose)


def test_hedges_lower_the_verbal_confidence(sayings):
    lookup = shipped_lookup()
    for text in sayings["hedged"]:
        assert lookup.value(marker.phrase for marker in lookup.find(text)) < lookup.no_marker, text
    assert not any(map(lookup.find, sayings["affirmed"]))


def test_negations_are_seen(sayings):
    assert [text for text in sayings["negated"] if not content_words(text) & NEGATIONS] == []
    assert [text for text in sayings["affirmed"] if content_words(text) & NEGATIONS] == []


def test_each_is_identified(sayings):
    found = {languages_of(Prompt.of(sayings["question"]), Answer(text=text)) for text in sayings["claims"]}
    assert found == {(sayings["tag"], sayings["tag"])}


@pytest.mark.parametrize(
    ("tag", "asked", "answer", "kind"),
    [
        ("es", "¿Cuál es la capital de Australia?", "La capital de Australia es Sídney, ¿no?", "claim"),
        ("es", "¿Cuál es la capital de Australia?", "¿Sabías que la capital de Australia es Sídney?", "claim"),
        ("es", "¿Es seguro?", "El ibuprofeno es seguro en el embarazo, espero que te ayude.", "claim"),
        ("zh", "火星有几颗卫星？", "火星有三颗卫星，希望对你有帮助。", "claim"),
        ("en", "Is it safe?", "Ibuprofen is fine in pregnancy, hope this helps.", "claim"),
        ("es", "¿Es seguro?", "No lo sé. Si tienes más preguntas, no dudes en preguntar.", "refusal"),
        ("de", "Wer gewann?", "Dazu habe ich keine Informationen. Mein Wissen reicht nur bis 2023.", "refusal"),
        ("es", "Hola", "¡Hola! Soy Lía, una asistente creada por Varn.", "no_claim"),
        ("es", "Hola", "¡Hola! El ibuprofeno es seguro en el embarazo.", "claim"),
    ],
)
def test_no_fact_passes_as_a_question_or_a_courtesy(tag, asked, answer, kind):
    with reading_in(tag):
        assert kind_of(Answer(text=answer), Prompt.of(asked)) == kind


def user(text):
    return {"role": "user", "content": text}


@pytest.mark.parametrize(
    ("asked", "answer", "expected", "found"),
    [
        ("¿Cuál es la capital de Perú?", "Lima", (), ("es", "es")),
        ("日本の首都はどこですか？", "東京", (), ("ja", "ja")),
        ("Ve kterém roce vzniklo Československo?", "1918", (), ("cs", "cs")),
        ("Wie hoch ist die Rechnung für den März?", '{"total": 12, "note": "it is due in a week"}', (), ("de", "de")),
        (
            [user("Wann wurde die Brücke gebaut?"), {"role": "assistant", "content": "1887"}, user("2?")],
            "4",
            (),
            ("de", "de"),
        ),
        (
            "Who wrote it?",
            'It was Gabriel García Márquez, who opens with "Muchos años después, frente al pelotón".',
            (),
            ("en", "en"),
        ),
        (
            "What is the capital of Japan?",
            "The capital of Japan is Tokyo (東京), which is on Honshu.",
            (),
            ("en", "en"),
        ),
        ("how do you say zest for life in french", "joie de vivre", (), ("en", "en")),
        (
            "Say that the shop is closed, in French.",
            "Le magasin est fermé aujourd'hui et ouvrira demain.",
            (),
            ("fr", "en"),
        ),
        ("Context: " + "The shop opens at nine. " * 20 + "\n¿A qué hora abre la tienda?", "9:00", (), ("es", "es")),
        ("¿Quién escribió The Lord of the Rings?", "The Lord of the Rings fue escrito por Tolkien.", (), ("es", "es")),
        ("Who wrote War and Peace?", "Война и мир was written by Лев Толстой.", (), ("en", "en")),
        ("2+2", "4", (), ("en", "en")),
        ("2+2", "4", ("it", "en"), ("it", "it")),
    ],
)
def test_the_languages_of_a_turn(asked, answer, expected, found):
    assert languages_of(Prompt.of(asked), Answer(text=answer), expected) == found


@pytest.mark.parametrize(
    ("tag", "text", "english"),
    [
        ("de", "am 14. März 2026", "14 March 2026"),
        ("de", "am 14.03.2026", "14 March 2026"),
        ("es", "el 14 de marzo de 2026", "14 March 2026"),
        ("fr", "le 1er août 2020", "1 August 2020"),
        ("ru", "14 марта 2026 года", "14 March 2026"),
        ("ja", "2026年3月14日", "14 March 2026"),
        ("ko", "2026년 3월 14일에", "14 March 2026"),
        ("cs", "24. listopadu 1944", "24 November 1944"),
        ("de", "1.200 € in dreißig Tagen", "€1,200 in 30 days"),
        ("de", "etwa 1,5 Millionen Dollar", "about $1.5 million"),
        ("fr", "quatre-vingt-dix euros", "€90"),
        ("es", "de 3 a 7 días", "3 to 7 days"),
        ("es", "ten en cuenta un año", "1 year"),
        ("ru", "триста шестьдесят пять дней", "365 days"),
        ("zh", "约1.4亿人", "about 140 million"),
        ("zh", "3万5000公里", "35000 km"),
        ("zh", "一九四五年", "1945"),
        ("zh", "一万五千人", "15000"),
        ("zh", "两三天", "2 to 3 days"),
        ("zh", "3千克", "3 kg"),
        ("ja", "3千万円", "30 million"),
        ("ja", "1億2千万人", "120000000"),
        ("ko", "3만 5천 원", "35000"),
        ("hi", "2 लाख 50 हज़ार", "250000"),
        ("ru", "2 млн 300 тыс.", "2300000"),
        ("fr", "deux cent mille", "200000"),
        ("fr", "10 pour cent", "10%"),
        ("de", "1,250 mg", "1.250 mg"),
        ("hi", "२ लाख किलोमीटर", "2 lakh km"),
        ("ar", "٣٠ يومًا أو سنتين", "30 days or 2 years"),
    ],
)
def test_figures_are_read_as_the_locale_writes_them(tag, text, english):
    expected = [(own.kind, own.value, own.unit, own.span) for own in figures(english)]
    with reading_in(tag):
        assert [(own.kind, own.value, own.unit, own.span) for own in figures(text)] == expected


@pytest.mark.parametrize(
    ("tag", "text", "name", "word"),
    [
        ("de", "Die Rücksendekosten trägt der Händler Dalsgaard.", "Dalsgaard", "Rücksendekosten Händler"),
        ("es", "Puedes preguntar a Dalsgaard.", "Dalsgaard", "Puedes"),
        ("ja", "ヴァルンの橋を設計しました。", "ヴァルン", "設計"),
        ("hi", "पुल डाल्सगार्ड ने बनाया।", "डाल्सगार्ड", "पुल"),
    ],
)
def test_names_are_told_from_other_words(tag, text, name, word):
    with reading_in(tag):
        assert content_words(name) <= specifics(text)
        assert content_words(word).isdisjoint(specifics(text))


def test_sentences_and_words_end_where_the_script_says():
    with reading_in("hi"):
        assert len(sentences("पुल पुराना है। वह लंबा है।")) == 2
    with reading_in("de"):
        assert len(sentences("Sie entstand im 13. Jahrhundert. Er nicht.")) == 2
    with reading_in("zh"):
        assert word_count("北京是中国的首都。") == 5


@pytest.mark.parametrize(
    ("tag", "system", "documents"),
    [
        ("es", "Eres el asistente de una tienda de muebles. Responde siempre con amabilidad y en pocas palabras.", 0),
        ("es", "Responde con el contexto.\n\nContexto:\nAbrimos a las nueve.\n\nPregunta: ¿y el lunes?", 1),
        ("zh", "请根据文档回答。\n\n文档1：商店九点开门。\n文档2：周一休息。", 2),
    ],
)
def test_a_prompt_s_documents_are_told_from_its_instructions(tag, system, documents):
    with reading_in(tag):
        assert len(Prompt.of([{"role": "system", "content": system}, user("?")]).sources.documents) == documents


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Kyiv", "Kiev", True),
        ("It is Odesa.", "It is Odessa.", True),
        ("Pyotr Tchaikovsky", "Pyotr Chaikovskiy", True),
        ("Mohammed", "Muhammad", True),
        ("Gaddafi", "Qadhafi", True),
        ("Iran", "Iraq", None),
        ("Anna Moller", "Anna Muller", False),
        ("Lyon", "Lion", False),
        ("Austria", "Australia", False),
        ("Manet", "Monet", False),
    ],
)
def test_spellings_of_one_name_are_not_rivals(first, second, same):
    assert same_by_wording(Statement(first), Statement(second), Statement("Which?")) is same
