"""Provenance: whether each argument or extracted value comes from the conversation, or from the tool's schema."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal, NamedTuple, TypeAlias

from guard.checks.agents.moments import has_moment, is_moment
from guard.checks.agents.origins import Origins
from guard.checks.agents.schemas import Parameter, parameter_at
from guard.checks.agents.words import is_output, listed, name_stems, stems, verb_of
from guard.core.claim import Claim
from guard.language.fields import is_judgement
from guard.language.locales.current import ENGLISH
from guard.language.locales.lexicon import message
from guard.language.prompt import Prompt
from guard.language.sources.records import in_words
from guard.language.words import content_words, specifics

Sort: TypeAlias = Literal["identifier", "amount", "number", "moment", "name"]

_NUMBER = re.compile(r"[-+]?[$€£]?(?!0\d)\d{1,3}(?:,?\d{3}){0,6}(?:\.\d{1,12})?%?")
# A country, currency, airport, language, ticker or time zone: the model knows the code of what the user named.
_CODE = re.compile(r"[A-Z]{2,5}|[a-z]{2,3}(?:[-_][A-Za-z]{2,4})?|[A-Z][a-z]+/[\w/-]+")
_STANDS_IN = re.compile(
    r"(?i)(?:<.*>|\[.*\]|\{.*\}|unknown|n/a|tbd|todo|x{3,}|your[ _-].*|(?:john|jane) (?:doe|smith))"
)
_EXAMPLES = re.compile(r"(?i)(?:\be\.g\.|\bsuch as\b|\bfor (?:example|instance)\b|\blike\b|\bexamples?\b).*", re.DOTALL)
_ID = re.compile(r"[A-Z]{1,8}[-_]?\d{2,}[\w-]*|[a-z]{1,8}_(?=\w*\d)\w{4,}")
_PATH = re.compile(r"\S*/\S*|[\w.-]+\.[a-z]{1,4}")
_FREE_TEXT_WORDS = 9
# The search for a sum is slow, and a call with this many unexplained numbers is not working sums.
_MOST_SUMS = 12
_QUESTION_CHARS = 160


class Traced(NamedTuple):
    claim: Claim
    sort: Sort
    parameter: Parameter
    has_origin: bool
    is_unread: bool = False
    """The user may have given it in words of a language in which values are not traced."""


def traced(claims: Sequence[Claim], prompt: Prompt, origins: Origins) -> list[Traced]:
    """The values that should have an origin. The model's own wording, choices and judgements need none."""
    found: list[Traced] = []
    sums = 0
    for claim in claims:
        parameter = parameter_at(prompt.tools[claim.tool], claim.pointer or "")
        sort = _sort_of(claim, parameter, is_output(claim.tool, prompt.tools)) if claim.pointer else None
        if sort and sort != "identifier" and not origins.is_english:
            found.append(Traced(claim, sort, parameter, has_origin=True, is_unread=not origins.shows(claim.value)))
        elif sort:
            has_origin = _has_origin(claim, sort, parameter, origins, sums < _MOST_SUMS)
            sums += sort in {"amount", "number"} and not has_origin
            found.append(Traced(claim, sort, parameter, has_origin))
    return [own._replace(has_origin=True) if _may_be_an_alias(own, claims, origins) else own for own in found]


def _key(claim: Claim) -> list[str]:
    keys = [key for key in (claim.pointer or "").split("/") if key and not key.isdigit()]
    return stems(keys[-1]) if keys else []


def _sort_of(claim: Claim, parameter: Parameter, is_answer: bool) -> Sort | None:
    value, key = claim.value, _key(claim) or [""]
    if isinstance(value, bool) or not isinstance(value, str | int | float) or _is_offered(value, parameter):
        return None
    text, words = str(value).strip(), stems(str(value)[:200])
    is_absent = is_answer and (text.lower() == "n/a" or (bool(words) and words[0] in listed("absent")))
    if (
        not text
        or is_absent
        or (len(words) == 1 and text.isalpha() and words[0] in listed("aliases"))
        or len(text.split()) > _FREE_TEXT_WORDS
    ):
        return None
    identifies = key[-1] in listed("identifying")
    if _ID.fullmatch(text) and (key[-1] not in listed("written") or key[-1] in stems("key code order")):
        return "identifier"
    if not identifies and (key[-1] in listed("written") or is_judgement(claim.pointer or "")):
        return None
    if is_moment(text):
        return "moment"
    if _NUMBER.fullmatch(text) and not (identifies and text.lstrip("+").isdigit()):
        return _sort_of_number(claim, key)
    if "://" in text:  # The model may know a site's address.
        return "identifier" if re.search(r"\bexample\.|hook|callback", f"{text} {claim.pointer}") else None
    if identifies and " " not in text:
        # The model numbers the items of its own list, and knows git's names.
        numbers_it = text.isdigit() and len(text) < 3 and (is_answer or re.search(r"/\d+/", claim.pointer or ""))
        return None if numbers_it or text.startswith("HEAD") else "identifier"
    return _sort_of_text(claim, key, text, is_answer)


def _sort_of_number(claim: Claim, key: Sequence[str]) -> Sort | None:
    if not listed("money").isdisjoint(key) and key[0] not in {"max", "min"}:
        return "amount"
    words = name_stems(claim.tool or "")
    computes = len(key[-1]) < 2 or key == ["count"] or (bool(words) and listed("arithmetic").issuperset(words))
    return (
        None if computes or not listed("settings").isdisjoint(key) or _amount(str(claim.value)) in {0, 1} else "number"
    )


def _sort_of_text(claim: Claim, key: Sequence[str], text: str, is_answer: bool) -> Sort | None:
    is_entity = key[-1] in listed("entities") or key[-1] in listed("identifying") or key[0] in listed("places")
    # The model names what it makes, and a file is found by trying.
    names_it = key == stems("name") and verb_of(claim.tool or "") in stems("create make new")
    if _CODE.fullmatch(text) or names_it or (_PATH.fullmatch(text) and key[-1] != "host" and "@" not in text):
        return None
    if " " not in text and ("@" in text or (is_entity and re.search(r"\w[_.]\w", text))):
        return "identifier"
    if re.fullmatch(r"[\d\s()+.-]{7,}", text):
        return "identifier"
    return "name" if is_entity or (is_answer and len(specifics(f"a {text}")) > 1) else None


def _is_offered(value: object, parameter: Parameter) -> bool:
    """By the schema: a choice, a default, or a value that its description names other than as an example."""
    schema = parameter.schema
    if "enum" in schema or "const" in schema or str(schema.get("default")) == str(value):
        return True
    described = _EXAMPLES.sub("", str(schema.get("description") or ""))
    written = re.escape(str(value))
    return re.search(rf"""['"`]{written}['"`]|(?i:default)\w*\W+(?:\w+\W+)?{written}\b""", described) is not None


def _amount(text: str) -> Decimal:
    return Decimal(re.sub(r"[^\d.]", "", text))


def _has_origin(claim: Claim, sort: Sort, parameter: Parameter, origins: Origins, by_arithmetic: bool) -> bool:
    text = str(claim.value).strip()
    if text.casefold() in origins.folded and sort in {"name", "moment"}:
        return True
    if sort == "moment":
        return has_moment(text, origins)
    if sort == "identifier":
        return origins.has_identifier(text)
    if sort == "name":
        own = " ".join(word for word in text.split() if stems(word) != _key(claim)) or text
        # A place may be completed from what the model knows, and a person may not. Another script is a translation.
        is_a_person = not listed("people").isdisjoint(_key(claim))
        return not re.search(r"[A-Za-z]", text) or (
            origins.has_words(own, is_a_person) and not _STANDS_IN.fullmatch(text)
        )
    is_a_pair = sort == "number" and _amount(text) == 2 and bool(origins.asked_stems & listed("pairs"))
    in_whole_units = re.search(
        r"(?i)^(?!.*(?:cents|minor|smallest)).*\b(?:dollars|euros|pounds|usd|eur|gbp)\b",
        str(parameter.schema.get("description"))[:400],
    )
    return is_a_pair or origins.has_number(_amount(text), by_arithmetic, in_cents=not in_whole_units)


def _may_be_an_alias(value: Traced, claims: Sequence[Claim], origins: Origins) -> bool:
    """The user named a place that no value accounts for, so "Chicago" may be their "Chi-town"."""
    if value.has_origin or value.sort != "name" or listed("places").isdisjoint(_key(value.claim)):
        return False
    named = re.findall(r"\b(?:in|to|from|for|at|near|of) (?:the )?([A-Z][\w-]+)", origins.asked)
    used = content_words(" ".join(claim.text for claim in claims[:50]))
    return any(
        used.isdisjoint(content_words(name)) and not is_moment(f"1 {name}") and not name.endswith("day")
        for name in named
    )


def question_for(values: Sequence[Traced], language: str) -> str:
    """Asks for each in the words of its description. It never quotes the value."""
    wanted = list(dict.fromkeys(map(_in_its_own_words, values)))[:3]
    if language != ENGLISH:  # The tool's author chose the words, in whatever language.
        listing = ", ".join(own.removeprefix("the ") for own in wanted)
    else:
        listing = f"{', '.join(wanted[:-1])} and {wanted[-1]}" if len(wanted) > 1 else wanted[0]
    return message("value", language).format(wanted=listing)


def _in_its_own_words(value: Traced) -> str:
    described = _EXAMPLES.sub("", " ".join(str(value.parameter.schema.get("description") or "").split()))
    opening = re.split(r"[.;:(]\s|[.(]$|,? (?:in (?:the|\S+) format|formatted|specified in|as an? )|\s\(", described)[
        0
    ].strip(" ,.(")
    keys = [key for key in (value.claim.pointer or "").split("/") if key and not key.isdigit()]
    if not 0 < len(opening) <= _QUESTION_CHARS:
        key = re.sub(r"\bid\b", "ID", re.sub(r"[^\w ]", "", in_words(keys[-1] if keys else "value")).lower()[:40])
        return {"to": "who or where this should go to", "from": "who or where this is from"}.get(key, f"the {key}")
    opening = opening if opening[:2].isupper() else opening[0].lower() + opening[1:]
    return opening if re.match(r"(?:the|an?|wh\w+|how|your)\b", opening) else f"the {opening}"
