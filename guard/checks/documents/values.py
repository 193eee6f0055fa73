"""Which values of a JSON answer were taken from the documents, and are not the model's own judgement or wording."""

import re

from guard.core.claim import Claim
from guard.language.fields import is_judgement

_NAME = re.compile(r"[^\W\d_a-z][\w.'’&-]*(?: (?:of |and |& |de |van )?[^\W\d_a-z][\w.'’&-]*){1,5}")
_VALUE_WORDS = 8


def is_extracted(claim: Claim) -> bool:
    """A figure, date, id or full name. A tool's arguments are asked for, not asserted."""
    value = claim.value
    if claim.tool or isinstance(value, bool) or is_judgement(claim.pointer or ""):
        return False
    if isinstance(value, str):
        return len(value.split()) <= _VALUE_WORDS and bool(re.search(r"\d", value) or _NAME.fullmatch(value))
    return isinstance(value, int | float) and value not in {0, 1}
