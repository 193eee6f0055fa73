"""Documents as apps hand them over, read into statements that keep their place."""

import json

import pytest

from guard.language.prompt import Prompt

POLICY = (
    "Customers may return unused items within 30 days of delivery. Refunds are paid to the original card. "
    "Returns are handled by the warehouse in Leeds. Gift cards are not refundable. Delivery takes 5 days."
)
ROWS = ["Plan: Solo; Price: $12; SSO: no", "Plan: Team; Price: $49; SSO: yes"]


def statements(text):
    return Prompt.of("?", text).context.splitlines()


def documents(text, role="system"):
    return Prompt.of([{"role": role, "content": text}]).sources.documents


@pytest.mark.parametrize(
    ("role", "text", "found"),
    [
        ("user", "Context: The bridge opened in 1932.\nQuestion: When did it open?", "The bridge opened in 1932."),
        ("system", "Answer from these.\n<documents>It is red.</documents>\nBe brief.", "It is red."),
        ("user", f"Summarise this.\n\n{POLICY}\n\nKeep it short.", POLICY),
        ("system", f"You are a shop's assistant. {POLICY}", POLICY),
        ("system", "You are a helpful assistant. Always answer in 2 sentences, and never use emoji in a reply.", ""),
        ("user", "I think the capital of Australia is Sydney. Is that right?", ""),
        ("user", "A farmer has 23 hens in the morning. " * 4 + "How many are left?", ""),
        ("user", "<document><source>a.md</source>It is red.</document>\nWhich colour?", "a.md It is red."),
        ("user", "Context:\nQuestion: Fee?\nAnswer: None.\nQuestion: Is it free?", "Question: Fee? Answer: None."),
        ("system", "Context:\nYou must return items within 30 days.", "You must return items within 30 days."),
        ("user", f"Fact-check this text: {POLICY}", ""),
        ("system", "The assistant should be friendly. Answers must be under 100 words in all. Today is Monday.", ""),
        ("assistant", POLICY, ""),
        ("user", "Context: It is red.\n\nQuestion: How do I verify my return?", "It is red."),
        (
            "user",
            "Context information is below.\n-----\nIt is red.\n-----\nGiven the context, answer.\nQuery: Hue?",
            "It is red.",
        ),
        (
            "system",
            "Use the following pieces of context to answer. If you don't know, say so.\n\nIt is red.",
            "It is red.",
        ),
        ("user", "Answer using the context below:\n\nQuestion: Hue?\n\nContext:\nIt is red.", "It is red."),
        ("system", "Context:\nQuestion: Fee?\nAnswer: None.", "Question: Fee? Answer: None."),
        ("system", "You are a tutor. Important notes:\n- Keep it brief.\n- Be kind.", ""),
        ("system", "Respond in plain text: no markdown.", ""),
        ("system", "Context:\n```\nClient(timeout=45)\n```", "Client(timeout=45)"),
        ("system", 'The customer:\n```json\n{"tier": "gold"}\n```', "tier: gold"),
        ("user", 'Why does this not load?\n```json\n{"tier": "gold"}\n```', ""),
    ],
)
def test_documents_are_found_and_questions_and_instructions_are_not(role, text, found):
    assert Prompt.of([{"role": role, "content": text}]).context.split() == found.split()


@pytest.mark.parametrize(
    "table",
    [
        "| Plan | Price | SSO |\n|---|--:|:-:|\n| **Solo** | $12 | ❌ |\n| Team | $49 | ✅ |",
        "Plan | Price | SSO\nSolo | $12 | no\nTeam | $49 | yes",
        "Plan,Price,SSO\nSolo,$12,no\nTeam,$49,yes\n",
        'Plan;Price;SSO\r\n\r\n"Solo";"$12";no\r\n;;\r\nTeam; $49; yes\r\n',
        "Plan\tPrice\tSSO\nSolo\t$12\tno\nTeam\t$49\tyes",
        "<table><tr><th>Plan<th>Price<th>SSO<tr><td>Solo<td>&#36;12<td>no</tr><TR><td><b>Team</b><td>$49<td>yes</table>",
        '[{"Plan": "Solo", "Price": "$12", "SSO": false}, {"Plan": "Team", "Price": "$49", "SSO": true}]',
        "[{'Plan': 'Solo', 'Price': '$12', 'SSO': False}, {'Plan': 'Team', 'Price': '$49', 'SSO': True}]",
    ],
)
def test_a_row_keeps_each_cell_with_its_column_and_its_place_in_the_text(table):
    (document,) = Prompt.of("?", table).sources.documents
    assert [passage.text for passage in document.passages] == ROWS
    row = table[document.passages[1].start : document.passages[1].end]
    assert ("Team" in row, "49" in row, "Solo" in row) == (True, True, False)


@pytest.mark.parametrize("title", ["Our plans", "Our plans,,", "# Our plans\n"])
def test_a_title_above_a_table_is_not_its_header(title):
    assert statements(f"{title}\nPlan,Price,SSO\nSolo,$12,no\nTeam,$49,yes")[1:] == ROWS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("| A | B |\n|--|--|\n| x | 1 |\n\n| C | D |\n|--|--|\n| y | 2 |", ["A: x; B: 1", "C: y; D: 2"]),
        ("| Colour | Red |\n| Weight | 4 kg |", ["Colour: Red", "Weight: 4 kg"]),
        ("A,B,C\nx,1,2\ny,3\nz,4,5", ["A: x; B: 1; C: 2", "A: y; B: 3", "A: z; B: 4; C: 5"]),
        ("<order><total>45</total><tax>3</tax></order>", ["total: 45", "tax: 3"]),
    ],
)
def test_other_layouts_keep_their_keys(text, expected):
    assert statements(text) == expected


@pytest.mark.parametrize("text", ["# Pro\n## Price\nIt is 5.", "<h1>Pro</h1><h2>Price</h2><p>It is 5.</p>"])
def test_a_sentence_keeps_the_headings_above_it(text):
    assert Prompt.of("?", text).sources.documents[0].passages[-1].heading == "Pro Price"


def test_each_text_of_a_list_is_one_document_whatever_it_numbers():
    found = Prompt.of(
        "?", ["It is red.\n[1] Hale 2020.", "1. Tap it.\n2. Print it.", "[7] It is blue."]
    ).sources.documents
    assert [own.name for own in found] == ["1", "2", "7"]


def test_a_cell_that_spans_rows_is_in_each():
    table = '<table><tr><th>Zone<th>Size<th>Fee<tr><td rowspan="2">EU<td>S<td>4<tr><td>L<td>9</table>'
    assert statements(table) == ["Zone: EU; Size: S; Fee: 4", "Zone: EU; Size: L; Fee: 9"]


def test_lines_of_prose_with_a_comma_each_are_no_table():
    lines = ["If it rains, we close.", "On Sundays, we rest.", "In June, we paint."]
    assert statements("\n".join(lines)) == lines


def test_json_is_put_in_words_also_where_it_is_nested_or_inside_a_string():
    inner = json.dumps({"shippedAt": "2026-03-09T16:20:00Z", "total_cents": 18450})
    order = {"status": "in_transit", "signed": None, "body": inner, "items": [{"name": "Tent", "size": {"cm": 210}}]}
    (document,) = Prompt.of("?", json.dumps(order)).sources.documents
    assert [(own.heading, own.text) for own in document.passages] == [
        ("", "status: in transit; signed: unknown"),
        ("body", "shipped At: March 9, 2026 at 16:20; total: 184.50"),
        ("items", "name: Tent"),
        ("items size", "cm: 210"),
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("<documents>\n[1] Tents last.\n\n[2] Boots wear.\n</documents>", ["1", "2"]),
        ("Source 3: Tents last.\nSource 7 (Shoes): Boots wear.", ["3", "7"]),
        ('<doc id="KB-9" title="Tents">Tents last.</doc><doc id="KB-4">Boots wear.</doc>', ["KB-9", "KB-4"]),
        ("<documents><document>Tents last.</document><document>Boots wear.</document></documents>", ["1", "2"]),
        ("Context:\n1. Tents last.\n2. Boots wear.", ["1", "2"]),
        ("Context:\nTo pitch it:\n1. Lay it out.\n2. Peg it down.", [None]),
    ],
)
def test_documents_keep_their_numbers(text, names):
    assert [document.name for document in documents(text)] == names


def test_each_hit_of_a_search_is_a_document():
    hits = {"hits": [{"doc_id": name, "title": "Returns", "text": POLICY} for name in ("a7", "b2")]}
    assert [(own.name, own.title) for own in documents(json.dumps(hits), "tool")] == [
        ("a7", "Returns"),
        ("b2", "Returns"),
    ]


@pytest.mark.parametrize(
    ("role", "text"),
    [
        ("system", "Answer from these.\n<documents>\n</documents>"),
        ("tool", "[]"),
        ("user", "Context information is below.\n-----\n\n-----\nQuery: Why?"),
        ("user", "Context:\n\nQuestion: Why?"),
    ],
)
def test_a_search_that_found_nothing_is_a_document_that_says_so(role, text):
    assert Prompt.of([{"role": role, "content": text}]).context.startswith("Nothing was found")


@pytest.mark.parametrize(
    "text",
    [
        '{"a":' * 5000,
        "[" * 100_000,
        "<table>" + "<tr><td>" * 5000,
        "a,b\n" * 9000,
        "|" * 9000,
        str({"a": set(range(30))}),
    ],
)
def test_malformed_sources_are_read_without_a_fault(text):
    assert all(
        0 <= own.start <= own.end <= len(text) for d in Prompt.of("?", text).sources.documents for own in d.passages
    )
