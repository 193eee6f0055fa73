"""All that the conversation supplies, in the forms in which a value is looked for."""

import re
from collections.abc import Iterator
from decimal import Decimal

from guard.checks.agents.history import steps_in
from guard.checks.agents.words import stems
from guard.checks.vagueness.vocabulary import is_english
from guard.core.answer import text_of
from guard.core.lazy import lazy
from guard.core.limits import MAX_CONTEXT_CHARS
from guard.language.arithmetic import working_for
from guard.language.common_words import rarity
from guard.language.figures import Figure, figures
from guard.language.locales.current import ENGLISH, language
from guard.language.passages import initials
from guard.language.prompt import Prompt
from guard.language.sources.finding import calls_in
from guard.language.units import UNITS
from guard.language.words import STOP_WORDS, tokens

_PLAIN_NUMBER = re.compile(r"(?<![\d.])\d{1,20}(?:\.\d{1,12})?")
# The figures of the latest turns are read with their units, and may be worked on.
_RECENT_CHARS = 4_000
_ROOT, _COMMON = 4, 0.45
_SHORT_ID, _LOCAL_PHONE = 5, 9
_WORDED = {"dozen": 12, "half": 0.5, "fortnight": 14, "full": 100, "maximum": 100, "max": 100}
_FACTORS = {"double": 2, "twice": 2, "triple": 3, "half": 0.5, "halve": 0.5}
_ONE_OF = re.compile(r"\b(?:(half) )?(?:an?|last|next|past|this|per) (?=(?:hour|day|week|month|year|minute)\b)")


class Origins:
    """The model's own earlier words count once the user has replied to them, and so do its earlier calls."""

    def __init__(self, prompt: Prompt) -> None:
        messages = prompt.messages
        replied = max((number for number, own in enumerate(messages) if own.get("role") == "user"), default=0)
        texts = [*(prompt.given_context or ())]
        for number, message in enumerate(messages):
            if message.get("role") not in ("tool", "function") and (
                message.get("role") != "assistant" or number < replied
            ):
                texts.append(text_of(message.get("content")))
        # A guess does not become an origin by having been tried, or by an error that repeats it.
        tried = {step.result: step.call.arguments for step in steps_in(messages) if step.outcome == "failed"}
        for message in messages:
            result = text_of(message.get("content")) if message.get("role") in ("tool", "function") else ""
            for value in re.findall(r': ?"([^"]{3,80})"', tried.get(result, ""))[:20]:
                result = result.replace(value, " ")
            texts += [result, *(call.arguments for call in calls_in(message) if call.arguments not in tried.values())]
        whole = "\n".join(texts)
        self.is_whole = len(whole) <= MAX_CONTEXT_CHARS
        self.text = re.sub(
            r"\\u([0-9a-f]{4})|\\[nt]", lambda own: chr(int(own[1] or "20", 16)), whole[-MAX_CONTEXT_CHARS:]
        )
        asked = (text_of(own.get("content")) for own in messages if own.get("role") == "user")
        self.asked = "\n".join(asked)[-_RECENT_CHARS:]
        """What the user said."""

    @lazy
    def asked_stems(self) -> frozenset[str]:
        return frozenset(stems(self.asked))

    def has_identifier(self, value: str) -> bool:
        """Whatever its case and punctuation. A prefix may be added to a bare number, and a country's to a phone's."""
        plain, digits = _alphanumeric(value)[:200], re.sub(r"\D", "", value)
        if "@" in value:
            return re.search(rf"(?<![\w.+-]){re.escape(value.casefold().strip())}(?!\w|\.\w)", self._spoken) is not None
        if len(digits) > _LOCAL_PHONE and not re.search(r"[^\d\s()+.-]", value):
            return digits[-_LOCAL_PHONE:] in self._run_together
        spaced = r"[\W_]{0,2}".join(plain)
        whole = plain in self._run_together and re.search(rf"(?<![^\W_]){spaced}(?![^\W_])", self._spoken) is not None
        return whole or digits in self._asked_numbers

    def has_number(self, value: Decimal, by_arithmetic: bool, in_cents: bool = True) -> bool:
        """As it is, in cents, as a fraction for a percentage, in another unit, or as the result of a short sum."""
        value = abs(value)
        if not self._numbers.isdisjoint((value, value * 100, *[value / 100] * in_cents)):
            return True
        if any(
            value / Decimal(factor) in self._numbers for word, factor in _FACTORS.items() if word in self._asked_words
        ):
            return True
        given = [own for own in (*self._asked_figures, *self._recent_figures) if isinstance(own.value, Decimal)]
        if any(_converts(own, value) for own in given if in_cents or own.kind != "dollars"):
            return True
        named, others = self._asked_figures, [own for own in reversed(self._recent_figures) if own.kind != "year"]
        results = [Figure("number", own, step=Decimal("0.01") * (own % 1 != 0)) for own in (value, value / 100)]
        # In a tool's result an amount has no unit, so none is read.
        given, named = (
            [own if own.kind == "share" else Figure("number", own.value) for own in some] for some in (others, named)
        )
        return by_arithmetic and any(
            working_for(result, given, named) for result in results[: 1 + (in_cents and value >= 100)]
        )

    def has_words(self, value: str, every: bool = False) -> bool:
        """One telling word will do, or the initials: "New York, NY" for "NYC"."""
        words = [word for word in tokens(value.replace("_", " ")) if word not in STOP_WORDS and word.isalnum()]
        telling = [word for word in words if len(word) > 2 and not word.isdigit()] or words
        # "University of Leeds" is not given by a request for a university.
        telling = [word for word in telling if rarity(word) > _COMMON] or telling
        if every:
            return all(word[:_ROOT] in self._roots or word[:3] in self._roots for word in telling)
        shortened = (short for short in initials(value) if len(short) > 1)
        return any(word[:_ROOT] in self._roots for word in telling) or any(
            own[:2] in self._capitals for own in shortened
        )

    def shows(self, value: object) -> bool:
        """Just as it is written."""
        return re.search(rf"(?<![a-z\d]){re.escape(str(value).casefold())}(?![a-z\d])", self.folded) is not None

    @lazy
    def is_english(self) -> bool:
        """Words for numbers, days and places are read in no other language."""
        if language() != ENGLISH:
            return False
        first, *rest = re.findall(r"[^\W\d_]+", self.asked[-300:]) or ["the"]
        return is_english([first.lower(), *(word for word in rest if not word[0].isupper())])

    @lazy
    def folded(self) -> str:
        return self.text.casefold()

    @lazy
    def _spoken(self) -> str:
        return (
            re.sub(r" dot (?=\w)", ".", re.sub(r" at (?=\w+(?:\.| dot )\w)", "@", self.text.casefold()))
            + self.text.casefold()
        )

    @lazy
    def _run_together(self) -> str:
        return _alphanumeric(self.text)

    @lazy
    def _asked_words(self) -> frozenset[str]:
        return frozenset(re.findall(r"[a-z]+", self.asked.lower()))

    @lazy
    def _asked_numbers(self) -> frozenset[str]:
        return frozenset(
            word for word in tokens(re.sub(r"[$€£][\d,.]+|[A-Za-z]+[-_]?\d+", " ", self.asked)) if word.isdigit()
        )

    @lazy
    def _roots(self) -> frozenset[str]:
        return frozenset(word[:_ROOT] for word in tokens(self.text.replace("_", " ")))

    @lazy
    def _capitals(self) -> frozenset[str]:
        return frozenset(word[:2].lower() for word in re.findall(r"\b[A-Z]{2,4}\b|(?<=\bin )[a-z]{2,3}\b", self.asked))

    @lazy
    def _asked_figures(self) -> list[Figure]:
        return figures(_ONE_OF.sub(lambda own: "0.5 " if own[1] else "1 ", self.asked.lower()))

    @lazy
    def _recent_figures(self) -> list[Figure]:
        # Ids and dates are no amounts.
        return figures(re.sub(r"\b(?:[A-Za-z]+[-_]?\d[\w-]*|\d{4}-\d\d-\d\d\S*)", " ", self.text[-_RECENT_CHARS:]))

    @lazy
    def _numbers(self) -> frozenset[Decimal]:
        return frozenset(self._all_numbers())

    def _all_numbers(self) -> Iterator[Decimal]:
        plain = re.sub(r"\b[A-Z]{1,5}-\d[\w-]*", " ", self.text)  # An id's digits are no amount.
        for text in (plain, " ".join(tokens(plain))):
            yield from map(Decimal, _PLAIN_NUMBER.findall(text))
        yield from (Decimal(value) for word, value in _WORDED.items() if word in self._asked_words)


def _alphanumeric(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _converts(given: Figure, value: Decimal) -> bool:
    if given.unit is None:
        return False
    base = float(given.value) * given.unit.scale + given.unit.offset
    units = {unit for unit in UNITS.values() if unit.dimension == given.unit.dimension}
    converted = [(base - unit.offset) / unit.scale for unit in units] + [base / 2**20, base / 1e9 * 1024]
    slack = max(0.03 * (given.kind == "time"), 0.005)
    return any(abs(own - float(value)) <= max(slack * own, 0.5 * (own >= 10)) for own in converted)
