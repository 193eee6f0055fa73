"""One form for the ways in which a name from another script is spelt in Latin letters."""

import re

_SOUNDS = tuple(
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"ts?ch|tsh", "ch"),
        (r"dzh|dj", "j"),
        (r"(?<=[kdg])h(?=[aeiou])", ""),
        (r"^q(?=a)", "g"),
        (r"(?<=[eo])(?:w(?=sk|$)|ff$)", "v"),
        (r"(?<=o)y(?=e)", ""),
        (r"(?<=[^aeiou])(?:yi|iy?e|ye)(?=v)|(?<=sk)(?:y|i[ijy])$|(?<=\w{4})o(?=v$)", "i"),
        (r"(?<=\wm)ed$", "ad"),
        (r"^mo(?=h)", "mu"),
        (r"(?<=\w[aeiou])([dms])\1(?=[aeiou])", r"\1"),
    )
)


def romanised(name: str) -> str:
    """Equal for Kyiv and Kiev, or Mohammed and Muhammad. It takes a word in lower case."""
    for pattern, sound in _SOUNDS:
        name = pattern.sub(sound, name)
    return name
