"""The verdict as the `uncertainty` field of a response."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from guard.core.errors import InputError
from guard.core.verdict import Reply, Verdict


class _Field(dict[str, Any]):
    """Serialises and pickles as the plain dict that it is. Only in this process does it lead to a withheld answer."""

    verdicts: tuple[Verdict, ...] = ()

    def __reduce__(self) -> Any:
        return dict, (dict(self),)

    def __deepcopy__(self, memo: object) -> Self:
        return self


def uncertainty_field(verdicts: Sequence[Verdict]) -> dict[str, Any]:
    """For adapters: the first choice's verdict as JSON data, with all of them under `choices` if there are several."""
    dumped = [verdict.model_dump(mode="json") for verdict in verdicts]
    # The choices share their samples, so a forwarded one's meanings could spell out a withheld one.
    if any(verdict.withheld is not None and not verdict.reveal_withheld for verdict in verdicts):
        for meaning in (meaning for data in dumped for meaning in data["meanings"]):
            meaning["text"] = None
    field = _Field(dumped[0] | ({"choices": dumped} if len(dumped) > 1 else {}))
    field.verdicts = tuple(verdicts)
    return field


def verdict_of(response: Any, choice: int = 0) -> Verdict:
    """The verdict of a guarded reply, response, stream chunk or LangChain message. Raises InputError without one."""
    found = _verdicts(response)
    if not 0 <= choice < len(found):
        raise InputError(
            f"This {type(response).__name__} has no verdict for choice {choice}. "
            "A skipped call has none, and a stream has its verdict on the finishing chunk."
        )
    return Verdict.model_validate(found[choice])


def _verdicts(response: Any) -> Sequence[Any]:
    if isinstance(response, Reply):
        return [response.verdict]
    holder = getattr(response, "response_metadata", response)
    field = holder.get("uncertainty") if isinstance(holder, Mapping) else getattr(holder, "uncertainty", None)
    if isinstance(field, _Field) and field.verdicts:
        return field.verdicts
    return field.get("choices", [field]) if isinstance(field, Mapping) else []
