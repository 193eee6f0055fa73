"""One form for the ways in which a name from another script is spelt in Latin letters."""

import re

_SOUNDS = tuple(
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"ts?ch|tsh", "ch"),
        (r"sch", "sh"),
        (r"dzh|dj", "j"),
        (r"(?<=[kdg])h", ""),
        (r"^q(?=a)", "g"),
        (r"(?<=[aeiou])w(?=[^aeiou]|$)|(?<=[eo])ff$", "v"),
        (r"(?<=[aou])y(?=e)|^y(?=e)", ""),
        (r"(?<=[^aeiou])(?:yi|[iy]e)(?=[^aeiou])|i[ijy]$|y", "i"),
        (r"(?<=\w{3})ov$", "iv"),
        (r"(?<=\w{4})ed$", "ad"),
        (r"(?<=m)ou?(?=[^aeiou]\w{3})|ou(?=\w{2})|^o(?=[^aeiou]a\w{2})", "u"),
        (r"([^aeiou])\1", r"\1"),
    )
)


def romanised(name: str) -> str:
    """Equal for Kyiv and Kiev, or Mohammed and Muhammad. It takes a word in lower case."""
    for pattern, sound in _SOUNDS:
        name = pattern.sub(sound, name)
    return name
