"""How a policy names languages, and gives a text in several."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeAlias

from pydantic import BeforeValidator, Field

from guard.language.locales.identify import IDENTIFIED

_ALIASES = {"nb": "no", "nn": "no", "fil": "tl", "iw": "he"}
# The countries' codes that are most often typed for their language's.
_MISTAKEN = {"jp": "ja", "cn": "zh", "kr": "ko", "cz": "cs", "dk": "da", "se": "sv", "gr": "el", "ua": "uk", "br": "pt"}


def _tag(value: Any) -> str:
    """ "pt-BR" is "pt". YAML reads Norwegian's `no` as false."""
    tag = "no" if value is False else str(value).strip().lower().replace("_", "-").partition("-")[0]
    if (tag := _ALIASES.get(tag, tag)) in IDENTIFIED:
        return tag
    advice = f"Write {_MISTAKEN[tag]!r}" if tag in _MISTAKEN else "Write its two-letter code, such as 'es'"
    raise ValueError(f"{str(value)[:40]!r} is not a language that the guard can identify. {advice}")


def _tags(value: Any) -> Any:
    listed = value.replace(",", " ").split() if isinstance(value, str) else value
    return list(dict.fromkeys(map(_tag, listed))) if isinstance(listed, list | tuple) else listed


def _by_language(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    found = {"default" if str(key).lower() == "default" else _tag(key): text for key, text in value.items()}
    if len(found) < len(value):
        raise ValueError("a language is given twice; regions such as pt-BR and pt-PT are not told apart")
    if not (found and all(isinstance(text, str) and text for text in found.values())):
        raise ValueError("each language needs a text; put one that begins with a bracket in quotes")
    return found


Tags: TypeAlias = Annotated[tuple[str, ...], BeforeValidator(_tags, json_schema_input_type=str | list[str])]
ByLanguage = BeforeValidator(_by_language)
Wording: TypeAlias = Annotated[str, Field(min_length=1)] | dict[str, str]
"""One text for all users, or one for each language's tag, with `default` for the rest."""
