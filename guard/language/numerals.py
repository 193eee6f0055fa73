"""The many ways to write a number, brought to one: ASCII digits, a decimal point, no grouping.

A magnitude becomes an exponent, which keeps the stated precision: "1.20 billion" is `1.20E9`. The text is in lower
case by then, so the capital marks it. Every repetition is bounded, which keeps the patterns linear.
"""

import re
import unicodedata
from decimal import Decimal

YEARS = range(1000, 2101)

_EXPONENTS = {
    name: exponent
    for exponent, names in {
        5: "lakh lakhs lac lacs",
        6: "mn mln mio millionen millones milioni milhoes",
        7: "crore crores",
        9: "bn bln mrd milliard milliards milliarde milliarden miliardi",
        12: "tn trn trillion",
    }.items()
    for name in names.split()
}
# Alone, these are metres, bytes, tonnes and the like.
_OF_MONEY = {"k": 3, "m": 6, "mm": 6, "mil": 6, "cr": 7, "b": 9, "t": 12}
# What `alpha2digit` leaves of a magnitude after digits: "640 million" is "640 1000000".
_SPOKEN = {"100": 2, "1000": 3, "100000": 5, "1000000": 6, "1000000000": 9, "1000000000000": 12}
_LETTERS = {"k": " thousand", "K": " thousand", "M": " million", "B": " billion"}
MAGNITUDES = (*_EXPONENTS, *_OF_MONEY, "hundred", "thousand", "million", "billion")
_SCALE = "|".join(sorted([*_EXPONENTS, *_OF_MONEY, *_SPOKEN], key=len, reverse=True))
_SIGN = "[$€£¥₹]"
_DIGITS = r"\d{1,15}(?:\.\d{1,9})?"

# Not within a code (F-35B), before a name (221B Baker Street, 0.5M NaCl), or in the pension plan 401k.
_SUFFIXED = re.compile(
    r"(?<![\w.,#])(?:(?<![^\W\d]-)|(?<=\d[kKMB]-))(?!401[kK])(\d[\d.,]{0,20})([kKMB])\b(?! [A-Z](?![A-Z]{2}\b))"
)
_GROUPED = re.compile(
    r"""(?<![\d.,])(?P<whole>
      [1-9]\d{0,2}(?:,\d{3}){1,12}
    | [1-9]\d?(?:,\d\d){1,8},\d{3}  # India
    | [1-9]\d{0,2}(?:'\d{3}){1,12}  # Switzerland
    | (?<![\w:/])(?<!\d\ )[1-9]\d{0,2}(?:\ \d{3}){1,12}(?!\ \d|[:/]\d|,\d{3})  # not part of a row of numbers
    | [1-9]\d{0,2}(?:(?:\.\d{3}){2,12}(?!\.\d)|\.\d{3}(?=,\d{1,2}(?!\.?\d)))  # 1.200 alone may be a decimal
    )(?!\d)(?:[.,](?P<part>\d{1,9})(?![.,]?\d))?""",
    re.VERBOSE,
)
_DECIMAL_COMMA = re.compile(r"(?<![\d.])(?<!\d,)(\d{1,15}(?=,\d\d?(?!\d))|0|\d(?=,\d{5})),(\d{1,15})(?![.,]?\d)")
_MAGNITUDE = re.compile(
    rf"""(?<![\w.])(?P<sign>(?:{_SIGN}|usd|eur|gbp|inr|rs\.?)\ ?-?|[a-z]{{1,2}}\$)?
    (?:(?P<low>{_DIGITS})(?:E0)?(?P<link>(?:\ ?[-–]\ ?|\ to\ |\ and\ |\ or\ ){_SIGN}?))?
    (?P<amount>{_DIGITS})(?:E0)?(?:[ -]|(?=[a-z]))(?P<scale>{_SCALE})(?!\w|[.,]\d|(?<=\ [a-z])-[a-z])
    (?:\ (?P<further>crores?)\b)?(?=(?P<money>\ ?(?:{_SIGN}(?!\d)|(?:dollar|euro|pound|rupee|usd|eur|gbp)s?\b))?)
    """,
    re.VERBOSE,
)
_HALF = re.compile(r"\b(?:(\d{1,3}) and a half|half a)(?= 1000)")
_MILLIONS = re.compile(r"(?<![\d.])(?<!\d )([1-9]\d{0,2}?)((?:000){2,3})\b(?![.,]\d)")
_BOUND = r"(?:0|[1-9]\d{0,14})(?:\.\d{1,9})?(?:E\d\d?)?"
# A longer chain is a date or a code.
_DASHED = re.compile(
    rf"(?<![\w.:/#])(?<![\w)][-–])(?P<low>{_BOUND})(?P<unit>%|°[cf]?)?(?P<dash>[-–]| [-–] )(?P<sign>{_SIGN}?)"
    rf"(?P<high>{_BOUND}|0\d)(?![\dE]|[-–.:/]\d| ?=)"
)


def with_suffixes_spelt(text: str) -> str:
    """ "640M" becomes "640 million". This reads the text in its own case, since "640m" is a length."""
    return _SUFFIXED.sub(lambda match: match[1] + _LETTERS[match[2]], text)


def ungrouped(text: str, months: tuple[str, ...]) -> str:
    """ "1.200,50" and "1 200,50" become "1200.50", in the digits of any script."""
    if not text.isascii():
        text = re.sub(r"[^\D0-9]", lambda match: str(unicodedata.decimal(match[0])), text)
        text = text.replace("٬", ",").replace("٫", ".").replace("٪", "%")
    if not re.search(r"\d[.,' ]\d", text):
        return text

    def joined(match: re.Match[str]) -> str:
        groups = re.findall(r"\d+", match["whole"])
        address = "." in match["whole"] and len(groups) == 4 and max(map(int, groups)) < 256
        after_a_day = " " in match[0] and text.endswith(months, 0, max(0, match.start() - 1))
        if address or after_a_day:
            return match[0]
        whole = "".join(groups)
        # A year is never grouped, and the exponent keeps that apart.
        return f"{whole}.{match['part']}" if match["part"] else whole + "E0" * (int(whole) in YEARS)

    return _DECIMAL_COMMA.sub(r"\1.\2", _GROUPED.sub(joined, text))


def with_exponents(text: str, spoken: bool) -> str:
    """ "$2-3 bn" becomes "$2E9-3E9". `spoken` says that `alpha2digit` has put digits for words."""

    def scaled(match: re.Match[str]) -> str:
        scales = _EXPONENTS | (_OF_MONEY if match["sign"] or match["money"] else {}) | (_SPOKEN if spoken else {})
        if match["scale"] not in scales:
            return match[0]
        exponent = scales[match["scale"]] + _EXPONENTS.get(match["further"], 0)
        low = match["low"] or ""
        if low and Decimal(low) < Decimal(match["amount"]) and not (low.isdigit() and int(low) in YEARS):
            low += f"E{exponent}"
        return f"{match['sign'] or ''}{low}{match['link'] or ''}{match['amount']}E{exponent}"

    if spoken:
        text = _HALF.sub(lambda match: f"{match[1] or 0}.5", text)
        text = _MILLIONS.sub(r"\1 1\2", text)
    return _MAGNITUDE.sub(scaled, text) if re.search(rf"\d[ -]?(?:{_SCALE})\b", text) else text


def with_ranges_spelt(text: str) -> str:
    """ "1914-18" becomes "1914 to 1918". A pair that falls, like the score 3-1, is no range."""

    def spelt(match: re.Match[str]) -> str:
        low, high = match["low"], match["high"]
        if len(low) == 4 and len(high) == 2 and (low + high).isdigit() and int(low) in YEARS:
            # With a hyphen, 2023-05 is a month.
            turns_the_century = high < low[2:] and (match["dash"] == "–" or high == "00")
            high = f"{int(low[:2]) + turns_the_century}{high}"
        if Decimal(low) >= Decimal(high) or re.match(r"0\d", high):
            return match[0]
        return f"{low}{match['unit'] or ''} to {match['sign']}{high}"

    return _DASHED.sub(spelt, text) if "-" in text or "–" in text else text


def in_full(token: str) -> str:
    """`6.4E8` becomes "640000000"; any other token stays."""
    return f"{Decimal(token).normalize():f}" if re.fullmatch(r"-?\d{1,15}(?:\.\d{1,9})?E\d\d?", token) else token
