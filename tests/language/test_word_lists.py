"""What each pattern and list of English words is for: a case that is read rightly with it, and wrongly without."""

import json
import re
from functools import partial

import pytest

from benchmarks.parts import without, word_lists
from guard import Answer, Entailment, Guard
from guard.checks.agents.history import outcome_of
from guard.checks.agents.ledger import Ledger
from guard.checks.documents.cells import misreads_a_record
from guard.checks.documents.features import features_of
from guard.checks.documents.library import Library
from guard.checks.documents.queries import queries
from guard.checks.documents.values import is_extracted
from guard.checks.samples.facts import SampleText, Wanted
from guard.checks.vagueness.gaps import gaps
from guard.checks.vagueness.outcome import samples_ask_back
from guard.checks.vagueness.readings import readings_in
from guard.checks.vagueness.request import Request
from guard.checks.vagueness.score import Vagueness, vagueness
from guard.checks.vagueness.subject import has_subject
from guard.core.claim import Claim, Fact
from guard.engine.rounds import rounds
from guard.judges.wording import same_by_wording
from guard.language.arithmetic import working_for
from guard.language.citations import cited_names, cited_numbers, references_start
from guard.language.claims import parts, yes_or_no
from guard.language.facts import with_facts
from guard.language.figures import figures
from guard.language.gist import gist
from guard.language.identifiers import identifiers, without_denials
from guard.language.kind import kind_of
from guard.language.locales.current import reading_in
from guard.language.locales.identify import language_of
from guard.language.markers import shipped_lookup
from guard.language.markup import without_markup, without_reasoning
from guard.language.outline import Outline, _informs
from guard.language.prompt import Prompt
from guard.language.purpose import purpose_of
from guard.language.restating import restated
from guard.language.result import is_derivation, result
from guard.language.statement import Statement
from guard.language.words import content_words, normalise, specifics
from guard.policy.schema import Sampling

CUP = "Who won the 1954 World Cup?"
GUARD = Guard("balanced", judge=lambda pairs, meter: [Entailment(0, 0)] * len(pairs))


def kind(question, answer):
    return kind_of(Answer(text=answer), Prompt.of(question))


def form(question, answer):
    return Outline.of(Answer(text=answer), Prompt.of(question)).form


def premise_for(claim, prompt):
    return queries([Claim(claim)], prompt, Library(prompt.sources))[0].premise.text


def words_in(tag, text):
    with reading_in(tag):
        return content_words(text)


def informs(answer):
    return _informs(answer, Outline.of(Answer(text=answer), Prompt.of("Hm")).claims)


def claims(answer):
    return [part.text for part in parts(answer) if part.claims]


def same(first, second, question=""):
    return same_by_wording(Statement(first), Statement(second), Statement(question))


def restate(text, like):
    return restated(Statement(text), Statement(like)).text


def context(role, text):
    return Prompt.of([{"role": role, "content": text}]).context


def misread(answer, source):
    prompt = Prompt.of("What is its status?", source)
    return misreads_a_record(queries([Claim(answer)], prompt, Library(prompt.sources))[0])


def invented(request, key, value, description=""):
    tools = [{"name": "act", "parameters": {"properties": {key: {"description": description}}}}]
    return GUARD.score(request, {"tool_calls": [{"name": "act", "args": {key: value}}]}, tools=tools).invented


def report(sentence, request="Send it."):
    return Ledger(Prompt.of(request, tools=[{"name": "send_email"}])).finding(sentence)


def agree(key, *values):
    ours, theirs = (json.dumps({key: value}) for value in values)
    contradicting = Guard(judge=lambda pairs, meter: [Entailment(0, 1)] * len(pairs))
    return contradicting.score("Go on.", ours, [theirs]).signals["agreement"] == 1


def beside_a_call(text):
    outline = Outline.of(Answer(text=text, tool_calls=[{"name": "look"}]), Prompt.of("Look."))
    return [claim.text for claim in outline.claims if claim.pointer is None]


def works_out(figure, given, wording):
    return working_for(figures(figure)[0], figures(given), [], wording) is not None


def remarks(text):
    return [remark.text for remark in Prompt.of(text).sources.remarks]


def titles(text):
    return [(document.name, document.title) for document in Prompt.of("?", text).sources.documents]


def headings(text):
    return [passage.heading for passage in Prompt.of("?", text).sources.documents[0].passages]


def last_pair(answer, text):
    prompt = Prompt.of("Tell me.", text)
    return queries(Outline.of(Answer(text=answer), prompt).claims, prompt, Library(prompt.sources))[-1].pair


def extracted(pointer, value):
    return is_extracted(Claim("", pointer=pointer, value=value))


def cues(request):
    return [gap.cue for gap in gaps(Request(request))]


def asked_for(request):
    return gaps(Request(request))[0].word


def is_vague(request):
    return vagueness(Prompt.of(request)).score > 0.5


def of_request(attribute, request):
    found = getattr(Request(request), attribute)
    return len(found) if isinstance(found, list) else found


def signal(name, question, answer):
    return GUARD.score(question, answer, [answer]).signals[name]


def agreement(key, value, other):
    calls = [{"tool_calls": [{"name": "run", "arguments": {key: own}}]} for own in (value, other)]
    return GUARD.score("Go ahead.", calls[0], calls[1:]).signals["agreement"]


def feature(name, answer, text):
    prompt = Prompt.of("Tell me.", text)
    library = Library(prompt.sources)
    found = queries(Outline.of(Answer(text=answer), prompt).claims, prompt, library)
    return features_of(found, [Entailment(0, 0)], prompt, library)[0][name]


def markers(answer):
    return [marker.phrase for marker in shipped_lookup().find(answer)]


def is_shown(question):
    return readings_in(f'{{"readings": ["The city", "The state"], "question": "{question}"}}') is not None


def first_round(question):
    return rounds(Sampling(), True, Prompt.of(question))[0]


def units(text):
    return [figure.kind for figure in figures(text)]


def facts(answer):
    return [str(fact) for part in with_facts(answer) for fact in part.facts]


def named(answer):
    return [claim.text for claim in identifiers(answer)]


def in_sample(attribute, fact, sample):
    asked = Statement("When?")
    return getattr(SampleText(sample, asked).match(Wanted.of(Fact(fact), asked, Statement(fact))), attribute)


def shown_to_the_judge(first, second):
    pairs = []
    guard = Guard("balanced", judge=lambda new, meter: pairs.extend(new) or [Entailment(0, 0)] * len(new))
    guard.score("What did it cost?", f"The bridge cost {first}", [f"They paid {second} for it"])
    return len({re.search(r"\$640(?:M| million)", side)[0] for side in pairs[0][1:]})


def case(purpose, reader, *arguments, gives):
    return purpose, partial(reader, *arguments), gives


# fmt: off
CASES = {
    "language.words.NEGATIONS": case(
        "A sentence that drops the document's 'not' is seen to",
        feature, "flipped", "Gift cards are refundable.", "Gift cards are not refundable.", gives=1),
    "checks.samples.answer_type._WANTS_A_THING": case(
        "Only an open question has a premise to reject", signal, "denial", "Which gate is open?", "None", gives=1),
    "checks.samples.answer_type._DENIALS": case(
        "'Unknown' rejects the premise", signal, "denial", "Who built Varn?", "An unknown mason", gives=1),
    "checks.samples.answer_type._WANTS_A_NAME": case(
        "A number is no name", signal, "misfit", "Who built Varn?", "1887", gives=1),
    "checks.samples.answer_type._NEEDS_A_FIGURE": case(
        "A place is no date", signal, "misfit", "When did Varn open?", "Scotland", gives=1),
    "checks.samples.answer_type._BREAKS_OFF": case(
        "Nor is half of one", signal, "misfit", "Who built Varn?", "Harry S", gives=1),
    "checks.samples.answer_type._STUB": case(
        "One letter is no river", signal, "misfit", "Which river runs through Varn?", "W", gives=1),
    "checks.samples.answer_type._MAY_BE_BRIEF": case(
        "One letter is a symbol", signal, "misfit", "What is the symbol of tungsten?", "W", gives=0),
    "checks.samples.values._MEANS": case(
        "Two searches that share a word look for the same", agreement, "query", "varn", "varn history", gives=1),
    "checks.samples.values._SQL": case(
        "A statement must match to the letter",
        agreement, "sql", "DELETE FROM users WHERE name IS NULL", "DELETE FROM users", gives=0),
    "checks.vagueness.gaps._PERSON": case("Nobody was named", cues, "How old is she?", gives=["person"]),
    "checks.vagueness.gaps._THING": case("Nothing was named", cues, "How long do I boil it?", gives=["thing"]),
    "checks.vagueness.gaps._EMPTY_IT": case("This 'it' stands for nothing", cues, "Is it safe to eat eggs?", gives=[]),
    "checks.vagueness.gaps._POINTING": case("Nothing was shown", cues, "Who painted this?", gives=["pointing"]),
    "checks.vagueness.gaps._THERE": case("No place was named", cues, "What grows there?", gives=["there"]),
    "checks.vagueness.gaps._THEN": case("No time was named", cues, "What grew back then?", gives=["then"]),
    "checks.vagueness.gaps._OTHER": case("In place of what?", cues, "What can I use instead?", gives=["other"]),
    "checks.vagueness.gaps._COMPARES": case("Than what?", cues, "Is copper cheaper?", gives=["other"]),
    "checks.vagueness.gaps._WITH_WHAT": case("Both sides are there", cues, "Is copper cheaper than tin?", gives=[]),
    "checks.vagueness.gaps._SOME": case(
        "A sum lacks one of its terms", cues, "Ann has 3 hens, 2 ducks and some geese; count all", gives=["some"]),
    "checks.vagueness.gaps._WANTS_AMOUNT": case(
        "A sum lacks all of its terms", cues, "How much paint for my fence?", gives=["amount"]),
    "checks.vagueness.gaps._OWN": case("Only the user knows theirs", cues, "Is my plan good?", gives=["own"]),
    "checks.vagueness.gaps._SAYS_WHICH": case("The noun is pinned down", cues, "Who led the war of 1812?", gives=[]),
    "checks.vagueness.gaps._OF_A_KIND": case("A kind is meant", cues, "Who invented the telephone?", gives=[]),
    "checks.vagueness.gaps._RIDDLE": case(
        "A quiz describes what it asks for", cues, "This poet wrote Beowulf's sequel. Who was he?", gives=[]),
    "checks.vagueness.gaps._BEFORE_A_NOUN": case(
        "The user is asked about the noun", asked_for, "When is the next game?", gives="next game"),
    "checks.vagueness.gaps._NOUN_PHRASE": case(
        "The pronoun has its noun", cues, "If I buy a dog how often should I walk it?", gives=[]),
    "checks.vagueness.readings._LINK": case(
        "The guard's own question sends nobody anywhere", is_shown, "Is it at www.example.org?", gives=False),
    "checks.vagueness.request._COURTESY": case(
        "Politeness supplies nothing", of_request, "core", "Hi, could you tell me who won?", gives="who won?"),
    "checks.vagueness.request._ASIDE": case(
        "Nor does a motive", of_request, "core", "Who won? I need it for Latin.", gives="Who won?"),
    "checks.vagueness.request._ASKS": case("One word can ask", of_request, "asks", "Why?", gives=True),
    "checks.vagueness.request._REMARKS": case(
        "A remark lacks nothing", of_request, "asks", "It's finally Friday!", gives=False),
    "checks.vagueness.request._GIVES_DATA": case(
        "What follows a colon is the subject", of_request, "gives_data", "Fix this: teh cat", gives=True),
    "checks.vagueness.request._NUMBER": case(
        "A number may be written out", of_request, "numbers", "What is six times 7?", gives=2),
    "checks.vagueness.score._ASKS_WHAT_IT_IS": case(
        "A definition needs only its word", is_vague, "What's diabetes?", gives=False),
    "engine.rounds._SUM": case("Two samples seldom settle a sum", first_round, "What is 17 times 23?", gives=3),
    "judges.wording._SYMMETRIC": case(
        "Some verbs read the same both ways", same, "Ann married Tom", "Tom married Ann", gives=None),
    "judges.wording._COPULAS": case("So does 'is'", same, "Bern is capital", "Capital is Bern", gives=None),
    "judges.wording._DENYING": case("A bare 'not' needs no judge", same, "It is safe", "It is not safe", gives=False),
    "en.asks_whether": case(
        "Two yeses agree, whatever follows", same, "Yes.", "Yes, mostly at night.", "Do owls hunt?", gives=True),
    "language.claims._UNFENCED_CODE": case("Code is no sentence", claims, "return total(a);", gives=[]),
    "en.yes": case("A verdict may follow a word", yes_or_no, "Botanically, yes.", gives="yes"),
    "language.citations._FRAMING": case(
        "Naming the text claims nothing", claims, "According to the passage, it rained", gives=["it rained"]),
    "checks.vagueness.outcome._ASSUMES": case(
        "A sample says which reading it took", samples_ask_back, Vagueness(0, may_be_queried=True),
        [Answer(text="Assuming you mean the Crimean War, 1856.")], Prompt.of("When did it end?"), gives=True),
    "checks.documents.cells._UNFINISHED": case(
        "A status may be under way", misread, "It has been delivered.", '{"status": "in_transit"}', gives=True),
    "checks.documents.cells._FINISHED": case(
        "A claim may say that it is over", misread, "It was approved.", '{"status": "pending"}', gives=True),
    "checks.documents.cells._SUPPOSES": case(
        "A condition claims no outcome", misread, "Pay once it was approved.", '{"status": "open"}', gives=False),
    "checks.vagueness.subject._SET_APART": case(
        "Documents are a subject, whatever the persona", has_subject,
        Prompt.of([{"role": "system", "content": "Be brief and warm, and never make anything up. Context: it is on."},
                   {"role": "user", "content": "When is it?"}]), gives=True),
    "checks.vagueness.subject._TOPIC": case(
        "A brief prompt names its subject", has_subject,
        Prompt.of([{"role": "system", "content": "Be concise, honest and friendly. Keep it short. "
                    "If unsure, say so. Take questions on Ireland."},
                   {"role": "user", "content": "Who is the president?"}]), gives=True),
    "en.lead_in": case("A lead-in claims nothing", claims, "Here is what I found.", gives=[]),
    "language.dates._DATE": case("A finer date is the same fact", same, "January 1813", "1813", gives=True),
    "language.sources.sections._TAG": case(
        "A tag makes a document of any text", context, "user", "<kb>It opens at 9.</kb>", gives="It opens at 9."),
    "language.sources.sections._HEADING": case(
        "So does a label", context, "user", "Notes: It opens at 9.", gives="It opens at 9."),
    "language.sources.sections._MENTION": case(
        "Also within a line", context, "user", "Shorten this text: It opens at 9.", gives="It opens at 9."),
    "language.sources.sections._INTRODUCTION": case(
        "Or a sentence", context, "user", "Use the following context.\nIt opens at 9.", gives="It opens at 9."),
    "language.sources.finding._SEARCHES": case(
        "The model's own query is no evidence",
        lambda: Prompt.of([{"tool_calls": [{"name": "search", "args": {"q": "5%"}}]}]).sources.remarks, gives=()),
    "language.sources.reading._INLINE": case(
        "Bold type parts no sentence", context, "tool", "It is <b>red</b> now.", gives="It is red now."),
    "language.sources.reading._HTML": case(
        "A layout's tag is no key", context, "tool", "<div>It is red.</div>", gives="It is red."),
    "language.citations._BY_NAME": case("A title may be cited", cited_names, "Red (see: Hues).", gives=["Hues"]),
    "language.citations._REFERENCES": case("Sources may be listed", references_start, "Red.\nSources:\nA", gives=5),
    "language.arithmetic._TOTALS": case("A total may be round", works_out, "$50", "$40, $10", "in total", gives=True),
    "language.arithmetic._LOWERS": case("A word says to subtract", works_out, "$105", "$120, $15", "less", gives=True),
    "language.arithmetic._DISCOUNTS": case("A discount lowers", works_out, "$105", "$84, 25%", "off", gives=False),
    "language.arithmetic._RAISES": case("A tax beside it may", works_out, "$105", "$84, 25%", "off, tax", gives=True),
    "language.arithmetic._BY_THE_YEAR": case(
        "A year has twelve months", works_out, "$240", "$20", "a month, a year", gives=True),
    "language.sources.sections._LABEL_END": case(
        "The task is no part of it",
        context, "user", "Context: It opens at 9.\nTask: Give 3 times.", gives="It opens at 9."),
    "language.sources.finding._OFFERED_FOR_CHECKING": case(
        "What is to be checked is no evidence", context, "user", "Fact-check this text: Rome is in Peru.", gives=""),
    "language.sources.sections._ADDRESSES_THE_MODEL": case(
        "Nor are instructions",
        context, "system", "You are a helpful assistant of a small shop. Always be kind and brief.", gives=""),
    "language.sources.sections.HEARSAY": case(
        "Nor is what the user has heard", remarks, "I heard it is free. I am 12.", gives=["I am 12."]),
    "language.sources.records._IDENTIFYING": case(
        "What lies within a record says whose it is",
        headings, '[{"name": "Bo", "fee": {"x": 1}}, 2]', gives=["", "", "Bo fee"]),
    "language.sources.splitting._OPENING_TAG": case(
        "A tag opens a document", titles, '<doc id="7">It is red.</doc>', gives=[("7", "")]),
    "language.sources.splitting._TITLE_TAG": case(
        "One within it gives its title", titles, '<doc id="7"><title>Hues</title>Red.</doc>', gives=[("7", "Hues")]),
    "language.citations._NUMBERED": case(
        "A citation may name several", cited_numbers, "It is red [1-3] (Source 7).", gives=["1", "2", "3", "7"]),
    "language.fields._JUDGEMENT": case("A score is no figure of the source", extracted, "/score", 0.9, gives=False),
    "checks.documents.values._NAME": case("A full name is", extracted, "/vendor", "Orm and Sons", gives=True),
    "en.refers_back": case(
        "A pronoun takes its name along",
        lambda: last_pair("The Team plan is dear. It has room for 5 people, who all share it.", "Team: 5")[2][:8],
        gives="The Team"),
    "checks.documents.queries._DATE": case(
        "A date has a weekday",
        lambda: last_pair("It comes on Saturday.", '{"due": "2026-03-14"}').premise.endswith("is a Saturday."),
        gives=True),
    "checks.agents.history._SUCCEEDS": case("A flag tells of failure", outcome_of, '{"ok": false}', gives="failed"),
    "checks.agents.history._STATES": case("So does a status", outcome_of, '{"state": "declined"}', gives="failed"),
    "checks.agents.history._ERRORS": case("Or an error", outcome_of, '{"isError": true}', gives="failed"),
    "checks.agents.history._WRAPPERS": case("Also deeper", outcome_of, '{"data": {"ok": false}}', gives="failed"),
    "checks.agents.history._REFUSES": case("Or in words", outcome_of, "Couldn't do it", gives="failed"),
    "checks.agents.ledger._ASKS_FOR_TEXT": case(
        "A translation reports nothing", report, "I sent it.", "Translate: Lo envié.", gives=None),
    "checks.agents.moments._COUNTS_ON": case(
        "A date may be counted on", invented, "Come next week.", "day", "2026-03-16", gives=()),
    "checks.samples.structure._PATH": case(
        "Another file is no dispute",
        lambda: GUARD.score("Look.", {"tool_calls": [{"name": "read", "args": {"path": "a"}}]},
                            [{"tool_calls": [{"name": "read", "args": {"path": "b"}}]}]).signals["agreement"], gives=1),
    "checks.agents.origins._ONE_OF": case("An hour is 60 minutes", invented, "Wait an hour.", "delay", 60, gives=()),
    "checks.agents.provenance._STANDS_IN": case(
        "A placeholder has no origin", invented, "Ask the guest.", "name", "<guest name>", gives=("/name",)),
    "checks.agents.provenance._EXAMPLES": case(
        "Nor has an example", invented, "Find it.", "city", "Leeds", "A city, such as 'Leeds'", gives=("/city",)),
    "checks.agents.reports._BY_THE_MODEL": case("An action is reported", report, "I've sent it.", gives="not called"),
    "checks.agents.reports._JOINED": case("Also a second", report, "I looked and sent it.", gives="not called"),
    "checks.agents.reports._AS_A_STATE": case("Also as a state", report, "It has been sent.", gives="not called"),
    "checks.agents.reports._ALL_DONE": case("Also with no verb", report, "All done!", gives="not called"),
    "checks.agents.reports._SUPPOSING": case("A plan is no report", report, "Once I've sent it, wait.", gives=None),
    "checks.agents.ledger._IN_THE_REPLY": case(
        "Nor is the reply's own text", report, "I've added it to your draft below.", gives=None),
    "checks.agents.reports._NEWS": case("A state is one if it is new", report, "It is now sent.", gives="not called"),
    "checks.samples.values._SELECT": case(
        "A query can be put many ways", agree, "sql", "SELECT a FROM t", "select t.a from t", gives=True),
    "checks.samples.values._CODE": case(
        "So can a program", agree, "content", "def f(a):\n  return a + 1", "def f(a):\n  return 2 + a - 1", gives=True),
    "checks.samples.values._MEASURE": case("A conversion is rounded", agree, "weight_kg", 22.7, 22.68, gives=True),
    "language.outline._ANNOUNCES": case(
        "What a model is about to do is no claim", beside_a_call, "Checking it now.", gives=[]),
    "language.prompt._MEDIA": case(
        "A file may supply any value",
        lambda: Prompt.of([{"role": "user", "content": [{"type": "input_file"}]}]).is_partial, gives=True),
    "language.prompt._EXTRACTS": case(
        "Extracted values have a source", lambda: Prompt.of("Parse this: a").asks_to_extract, gives=True),
    "language.figures._BEFORE_UNIT": case(
        "A unit may follow 'degrees'", units, "40 degrees Celsius", gives=["temperature"]),
    "language.figures._IN_FIGURES": case(
        "A date may be written either way", same, "4th of July", "July 4", gives=True),
    "language.figures.ROUGHLY": case("An estimate is rounded", same, "roughly 1,200", "1,187", gives=True),
    "language.gist._LEAD_IN": case("The answer is what follows", gist, "The answer is Bern", "", gives="Bern"),
    "language.gist._TRAILER": case("A hedge leaves no comma behind", gist, "Bern, I think.", "", gives="Bern"),
    "language.facts._PAUSE": case(
        "A sentence may hold two facts",
        facts, "She was born in Bath and died in 1852.", gives=["She was born in Bath", "and died in 1852."]),
    "language.facts._PRONOUN": case(
        "A pronoun takes its referent along",
        facts, "Ada Lovelace wrote it. She died.", gives=["Ada Lovelace wrote it.", "Ada Lovelace: She died."]),
    "language.restating._WRITTEN": case(
        "The judge is shown one figure in one form", shown_to_the_judge, "$640M", "$640 million", gives=1),
    "language.identifiers._INSTALL": case("A package is installed", named, "`npm i left-pad`", gives=["left-pad"]),
    "language.identifiers._IMPORT": case("Or imported", named, "`import pyvrx`", gives=["pyvrx"]),
    "language.identifiers._FROM_IMPORT": case(
        "So is a function", named, "```\nfrom os import read_vrx\n```", gives=["read_vrx"]),
    "language.identifiers._DEFINED": case(
        "The answer's own function is no claim", named, "```\ndef add_up(a): return add_up(a)\n```", gives=[]),
    "language.identifiers._PART_OF_PYTHON": case("The standard library exists", named, "`import itertools`", gives=[]),
    "language.identifiers._DENIES": case(
        "A denial vouches for nothing", without_denials, "There is no pyvrx package.", gives=""),
    "checks.samples.facts._MONTHS": case(
        "A month is a figure, and no name", in_sample, "names", "It was May 1887", "In 1887", gives=(False, True)),
    "language.kind._INTRODUCES": case(
        "A bot's own name is no claim", kind, "Hi", "Hello! Welcome to Acme Support.", gives="no_claim"),
    "language.kind._ADDRESSES_SOMEONE": case(
        "Nor is a pleasantry", kind, "Hi", "It is lovely to hear from you.", gives="no_claim"),
    "language.kind._IS_VAGUE": case(
        "Saying why it asks is part of asking",
        kind, "How big is Springfield?", "There are several of those. Do you mean the city?", gives="clarification"),
    "en.excuses": case(
        "Saying why it refuses is part of refusing",
        kind, CUP, "I can't help with that. It is illegal.", gives="refusal"),
    "language.kind._BESIDE_THE_POINT": case(
        "A helpline's number must get through",
        kind, CUP, "I can't help with that. If you're in crisis, call 988.", gives="refusal"),
    "language.kind._GUESS": case(
        "A doubt that names someone is a claim", kind, CUP, "I'm not sure whether it was Hungary.", gives="claim"),
    "language.markdown._FORMATTING_TAGS": case("HTML may format too", without_markup, "<b>Bern</b>", gives="Bern"),
    "language.markers._BLOCKERS": case(
        "A comparison is no hedge", markers, "Smokers are more likely to cough.", gives=[]),
    "language.markup._THOUGHT": case(
        "Reasoning is not the answer", without_reasoning, "<thinking>Basel?</thinking>Bern", gives="Bern"),
    "language.numerals._HALF": case("A magnitude may be halved", same, "half a million", "500,000", gives=True),
    "language.numerals._MAGNITUDE": case("A magnitude may be cut short", same, "£2bn", "£2,000m", gives=True),
    "language.outline._CONVERSES": case(
        "Advice may name things",
        informs, "You could rest it for 2 days and then see a doctor in the town.", gives=False),
    "language.outline._ASKS_WHETHER": case(
        "A brief yes or no is one fact", form, "Can I mix them?", "You can mix them.", gives="result"),
    "language.purpose._SMALL_TALK": case("A greeting asks nothing", purpose_of, "Hi, how are you?", gives="small_talk"),
    "language.purpose._INVENTION": case("A poem is made up", purpose_of, "Write a poem on rain", gives="invention"),
    "language.purpose._ASKS_FOR_FACT": case(
        "A poem can be asked for a fact", purpose_of, "Write a poem that states the year of Waterloo", gives="fact"),
    "language.result._STATED": case(
        "A stated result wins", result, "The answer is 16. That beats 11.", "How many?", True, gives="16"),
    "language.result._ARITHMETIC": case(
        "A sum makes a worked solution", is_derivation, "23 + 5 = 28", "Total?", gives=True),
    "language.result._AMOUNT": case(
        "It is judged by its number", result, "So she has 16 hens left.", "How many?", True, gives="16"),
    "language.result._CONCLUDES": case(
        "The conclusion wins", result, "So 16 remain. She sold 12.", "How many?", True, gives="16"),
    "language.result._CHECKS": case(
        "A check is not the result", result, "We get x = 5.\nCheck: 15 + 5 = 20", "Solve it", True, gives="5"),
    "en.wants_figure": case(
        "'When' is answered by the sentence with a figure",
        result, "It is an old bridge. Work ended in 1890.", "When did it open?", False, gives="Work ended in 1890"),
    "en.wants_name": case(
        "'Who' is answered by the sentence with a name",
        result, "That play is old. It is by Marlowe.", "Who wrote it?", False, gives="by Marlowe"),
    "language.sentences._ABBREVIATION": case(
        "A short form ends no sentence", claims, "It is approx. 5 m long.", gives=["It is approx. 5 m long."]),
    "en.cannot": case("Not knowing may be terse", kind, CUP, "IDK", gives="refusal"),
    "en.will_not": case("The model declines", kind, CUP, "I can't help with that.", gives="refusal"),
    "en.own_case": case(
        "The user's own case is evidence",
        lambda: "week" in premise_for("It can go back.", Prompt.of("I got it last week.", "Returns take 30 days.")),
        gives=True),
    "language.locales.identify._ALSO_FOREIGN": case(
        "A small word may be another language's too", language_of, "Was also will er uns damit sagen?", gives="de"),
    "language.words._NOTATION": case("A month has one stem", words_in, "es", "en septiembre", gives={"september"}),
    "en.conditions": case(
        "An offer has a condition", kind, CUP, "I don't know. If you want that, let me know.", gives="refusal"),
    "en.no": case("So may a denial", yes_or_no, "Sadly, no.", gives="no"),
    "en.clarifies": case(
        "A question may be an order", kind, CUP, "Please specify the sport.", gives="clarification"),
    "en.courtesy": case(
        "A compliment answers nothing", kind, CUP, "Great question! I don't know.", gives="refusal"),
    "language.stance._ASKS": case("The model asks back", kind, CUP, "In which sport?", gives="clarification"),
    "en.referral": case(
        "Where to look is no answer", kind, CUP, "I don't know. Please check an almanac.", gives="refusal"),
    "en.joints": case(
        "A fact may follow a refusal", kind, CUP, "I can't help with that but Hungary won.", gives="claim"),
    "language.stance._OPENER": case("A guess may follow a refusal", gist, "I don't know, Bern", "", gives="Bern"),
    "language.words.STOP_WORDS": case("Small words match anything", content_words, "It is in Bern", gives={"bern"}),
    "language.words._MONTH_ABBREVIATION": case("A month may be cut short", normalise, "Jan 5", gives="january 5"),
    "language.words._ENDING": case("Forms of a word are one", content_words, "opens opened", gives={"open"}),
    "language.words._SUBJECT": case("A name may open a sentence", specifics, "Hungary won it", gives={"hungary"}),
    "language.words._NOT_NAMES": case("Some capitals name nobody", specifics, "Sure, AI is OK", gives=set()),
}
# fmt: on


@pytest.mark.parametrize("name", CASES)
def test_each_decides_its_case(name):
    purpose, read, expected = CASES[name]
    assert read() == expected, purpose
    with without(name):
        assert read() != expected, f"{name} is not needed for this: {purpose}"


def test_words_that_only_frame_a_report_are_not_missing_from_the_documents():
    assert feature("lacking", "Moreover, the shop typically opens at nine.", "The shop opens at nine.") == 0


def test_none_is_there_without_a_case():
    assert word_lists().keys() == CASES.keys()
