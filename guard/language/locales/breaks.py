"""Word breaks in scripts that have no spaces, from ICU's dictionaries."""

import re

from guard.language.locales.current import ENGLISH, language

HAN, HIRAGANA, KATAKANA, HANGUL = r"\u3005\u3400-\u9fff", r"\u3040-\u309f", r"\u30a0-\u30fa\u30fc-\u30ff", "가-힣"
UNSPACED = rf"{HAN}{HIRAGANA}{KATAKANA}\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
QUESTION_MARKS = ("?", "？", "؟")
FULL_STOPS = (".", "!", "。", "！", "।", *QUESTION_MARKS)

_RUN = re.compile(f"[{UNSPACED}]{{1,500}}")
_GRAMMAR = re.compile(f"[{HIRAGANA}]|[^\\w\\s]+")


def words_of(run: str) -> list[str]:
    from icu4py.breakers import WordBreaker

    return list(WordBreaker(run, language()))


def word_count(text: str) -> int:
    """About as many as the same text has in English, for which the limits on length were chosen."""
    if text.isascii() or language() == ENGLISH or not _RUN.search(text):
        return len(text.split())
    spaced = _RUN.sub(lambda run: f" {' '.join(words_of(run[0]))} ", text)
    return sum(not _GRAMMAR.fullmatch(word) for word in spaced.split())
