"""What the user is told, in their own language."""

from collections.abc import Mapping

from guard.core.findings import Findings
from guard.language.locales.current import ENGLISH
from guard.language.locales.lexicon import Message, lexicon, message
from guard.policy.languages import Wording
from guard.policy.schema import Rule


def worded(given: Wording | None, usual: Message, language: str) -> str:
    """The policy's words, or else the guard's. A text that is one of the guard's own, in English, is translated."""
    if isinstance(given, Mapping):
        if own := given.get(language) or given.get("default"):
            return own
        # The policy's words in a language that the user may not read are the last resort.
        return lexicon(language).messages.get(usual) or given.get(ENGLISH) or message(usual, ENGLISH)
    if given is None:
        return message(usual, language)
    return next((message(key, language) for key, text in lexicon(ENGLISH).messages.items() if text == given), given)


def caveat_for(rule: Rule, findings: Findings, language: str) -> str:
    caveat = worded(None if isinstance(rule.caveat, bool) else rule.caveat, "caveat", language)
    if rule.caveat is not True or not findings.calibrated or findings.confidence is None:
        return caveat
    # To the nearest 5%, which is as fine as a profile is calibrated, and never "0%" or "100%".
    percent = min(95, max(5, 5 * round(20 * findings.confidence)))
    return f"{caveat} {message('calibrated', language).format(percent=percent)}"


def in_every_language(given: Wording | None) -> list[str]:
    return list(given.values()) if isinstance(given, Mapping) else [given] if given else []
