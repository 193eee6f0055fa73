import pytest

from guard.core.errors import InputError
from guard.offline.recording.questions import read_questions


@pytest.fixture
def read(tmp_path):
    def call(content, name="questions.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_questions(tmp_path / name).questions

    return call


@pytest.mark.parametrize(
    "content",
    [
        'question,gold\n"Who, then?",Zoë\n',
        "\ufeffQuestion;GOLD\r\nWho, then?;Zoë\r\n;\r\n",
        'sep=;\nQuestions\n\n;question;gold;\n;"Who, then?";Zoë;\n',
        "gold\tquestion\tnotes\rZoë\tWho, then?\t\r",
        'question , gold\n"Who, then?", "[""Zoë""]" \nquestion,gold\n',
        "```csv\nquestion;gold\nWho, then?;Zoë\n```\n",
        "question|gold\nWho, then?|['Zoë']",
        '\n{"Question": "Who, then?", "gold": ["Zoë"], "correct": NaN}\r\n\r\n',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(read, content):
    assert [(one.question, one.gold, one.correct) for one in read(content)] == [("Who, then?", ["Zoë"], None)]


def test_one_column_needs_no_quotes(read):
    found = read('question\nWho, then; and why?\n"Two\nlines"\nLast\n')
    assert [(one.line, one.question) for one in found] == [(2, "Who, then; and why?"), (3, "Two\nlines"), (5, "Last")]


def test_zero_and_false_are_values(read):
    (one,) = read('{"id": 0, "question": "A\u2028B?", "gold": 0, "correct": false, "answer": 0}', "q.jsonl")
    assert (one.id, one.question, one.gold, one.correct, one.answer.text) == (0, "A\u2028B?", ["0"], False, "0")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no questions"),
        ("prompt,gold\nWho?,Ann", "no column is called 'question'"),
        ("question,gold\nWho, then?,Ann", "line 2: more cells"),
        ('question,gold\n"Who?,Ann\nWhy?,Bob\n', "line 2: a quote is left open"),
        ("question,gold,Gold\nWho?,Ann,Bob", "two columns are called 'gold'"),
        ("question,correct\nWho?,Ann", "line 2: 'correct' is 'Ann'"),
        ("question;gold\nWho?;[“Ann”]", "line 2: 'gold' starts as a list"),
        ("id,question\n1,Who?\n1,Why?", "line 3: the id '1' is that of line 2"),
        ("question,gold\n,Ann", "line 2: has neither"),
        ("messages\nWho?", "'messages' should be a list"),
        ('[{"question": "Who?"}]', "line 1: not a JSON object"),
        ('{"question": "Who?", "gold": {"text": "Ann"}}', "'gold' should be text"),
        ("question\nZoë?".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_doubtful_list_gets_a_message_with_the_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
