"""What a run's verdicts depend on. It lies beside them, so that a resumed run can tell that it is the same one."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ValidationError

from guard.core.errors import InputError
from guard.offline.batch.inputs import Input
from guard.offline.files import write_atomically
from guard.policy.schema import Policy
from guard.scoring.profile import SCORER_VERSION, Profile

_NAMED_CHANGES = 5


class Manifest(BaseModel):
    inputs: dict[str, str]
    policy: dict[str, Any]
    profile: str | None
    judge: str
    early_stop: bool
    scorer_version: int

    @classmethod
    def of(cls, inputs: Sequence[Input], policy: Policy, profile: Profile | None, judge: str, early_stop: bool) -> Self:
        return cls(
            inputs={ascii(one.name): one.sha256 for one in inputs},
            policy=policy.model_dump(mode="json", exclude={"profile"}, exclude_defaults=True),
            profile=hashlib.sha256(profile.model_dump_json().encode()).hexdigest() if profile else None,
            judge=judge,
            early_stop=early_stop,
            scorer_version=SCORER_VERSION,
        )

    def begin_or_resume(self, out: Path) -> None:
        """Raises InputError if `out` holds anything but this run's verdicts."""
        real = out.resolve()
        path = real.with_name(f"{real.name}.manifest.json")
        if not (out.exists() and out.stat().st_size):
            write_atomically(path, self.model_dump_json(indent=2) + "\n")
            return
        try:
            earlier = Manifest.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            raise InputError(
                f"{out} is not empty, and no readable {path.name} says what run it is from. Name another --out."
            ) from None
        if changes := list(self._changes_since(earlier)):
            more = [f"and {len(changes) - _NAMED_CHANGES} more"] * (len(changes) > _NAMED_CHANGES)
            raise InputError(
                f"Cannot resume {out}: {'; '.join(changes[:_NAMED_CHANGES] + more)}. "
                "Restore what it was begun with, or name another --out."
            )

    def _changes_since(self, earlier: "Manifest") -> Iterator[str]:
        for name in _differing(earlier.inputs, self.inputs):
            how = "is new" if name not in earlier.inputs else "has changed" if name in self.inputs else "is gone"
            yield f"the input {name} {how}"
        yield from (f"the policy's {key} has changed" for key in _differing(_flat(earlier.policy), _flat(self.policy)))
        if self.profile != earlier.profile:
            yield "the profile has changed"
        if self.judge != earlier.judge:
            yield f"the judge was {earlier.judge} and is {self.judge}"
        if self.early_stop != earlier.early_stop:
            yield f"it was begun {'with' if earlier.early_stop else 'without'} --early-stop"
        if self.scorer_version != earlier.scorer_version:
            yield f"the scorer's version was {earlier.scorer_version} and is {self.scorer_version}"


def _differing(first: Mapping[str, Any], second: Mapping[str, Any]) -> list[str]:
    return sorted(key for key in first.keys() | second.keys() if first.get(key) != second.get(key))


def _flat(section: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in section.items():
        flat |= _flat(value, f"{prefix}{key}.") if isinstance(value, dict) and value else {prefix + key: value}
    return flat
