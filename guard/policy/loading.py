"""Finding a policy, following its `extends`, and explaining what is wrong with it."""

import os
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import ValidationError

from guard.core.errors import PolicyError
from guard.core.limits import MAX_EXTENDS, MAX_POLICY_BYTES
from guard.policy.document import Document, Location, parse
from guard.policy.schema import JudgeSettings, Panelist, Policy, Probe, Records, Rule, Sampling, Verifier, When

PRESETS = ("balanced", "strict", "observe", "single-call", "documents", "thorough")
PolicyLike: TypeAlias = str | os.PathLike[str] | Policy | Mapping[str, Any]

_SECTIONS: dict[str, Any] = {
    "": Policy,
    "sampling": Sampling,
    "panel": Panelist,
    "judge": JudgeSettings,
    "probe": Probe,
    "verifier": Verifier,
    "escalation": Panelist,
    "rules": Rule,
    "rules_first": Rule,
    "when": When,
    "records": Records,
}


def load_policy(policy: PolicyLike | None = None) -> Policy:
    """A preset's name, a file, a mapping or a Policy, with its `extends` merged in.

    With none given, the environment's GUARD_POLICY, or else `balanced`.
    """
    if isinstance(policy, Policy):
        if policy.extends is None and not policy.rules_first:
            return _whole(policy, "The policy")
        policy = policy.model_dump(exclude_unset=True)
    if isinstance(policy, Mapping):
        return _whole(_resolve(Document("The policy", policy), Path(), ()), "The policy")
    name = os.fspath(policy if policy is not None else os.environ.get("GUARD_POLICY") or "balanced")
    return _whole(_resolve(*_read(name, Path()), ()), name)


def _whole(policy: Policy, name: str) -> Policy:
    """What one file may leave to another that extends it must be there in the end."""
    if policy.escalation is None and any("escalate" in rule.repair for rule in policy.rules):
        raise PolicyError(
            f"{name}: a rule says repair: escalate, and no model is named. Add escalation: {{model: NAME}}."
        )
    if policy.judge.api_key_env and not policy.judge.url:
        raise PolicyError(f"{name}: judge.api_key_env is the key of a pool, and none is named. Add judge.url.")
    verifier = policy.verifier
    if verifier and not verifier.apart and (verifier.api_base or verifier.api_key_env):
        raise PolicyError(f"{name}: the verifier has an address or key, and no model of its own. Add its model: NAME.")
    return policy


def replaced_rules(name: str) -> str | None:
    """What a valid policy file extends, if the file's own `rules` take the place of that one's."""
    document, folder = _read(name, Path())
    own = _validated(document, document.data)
    if name.lower() in PRESETS or own.extends is None or "rules" not in own.model_fields_set or own.rules_first:
        return None
    return own.extends if _resolve(*_read(own.extends, folder), ()).rules else None


def _read(name: str, folder: Path) -> tuple[Document, Path]:
    if name.lower() in PRESETS:
        return parse(name.lower(), (files("guard_policies") / f"{name.lower()}.yaml").read_bytes()), folder
    path = folder / os.path.expanduser(name)
    try:
        with path.open("rb") as file:
            content = file.read(MAX_POLICY_BYTES + 1)
    except OSError as error:
        raise PolicyError(
            f"Cannot read the policy {str(path)!r}: {error.strerror}.{_suggestion(name, PRESETS, 0.6)} "
            f"Give a YAML file or one of {', '.join(PRESETS)}."
        ) from None
    return parse(str(path), content), path.parent


def _resolve(document: Document, folder: Path, children: tuple[str, ...]) -> Policy:
    if "scorer_version" in document.data:
        raise PolicyError(f"{document.name} is a profile, not a policy. Give it as --profile, or as profile=.")
    # Each file is checked alone first, so that a mistake is reported where it was made.
    own = _validated(document, document.data)
    data = own.model_dump(exclude_unset=True, exclude={"extends"})
    for key in own.judge.model_fields_set & {"nli", "documents"}:
        if (name := getattr(own.judge, key)) and (folder / name).is_dir():
            data["judge"][key] = str((folder / name).resolve())
    if own.profile:
        data["profile"] = os.path.abspath(folder / os.path.expanduser(own.profile))
    if own.records:
        data["records"]["path"] = os.path.abspath(folder / os.path.expanduser(own.records.path))
    if own.extends is not None:
        place, identity = document.place(("extends",)), os.path.realpath(document.name)
        if identity in children or len(children) >= MAX_EXTENDS:
            raise PolicyError(f"{place}: extends goes in a circle, or through over {MAX_EXTENDS} files. Remove one.")
        try:
            parent = _read(own.extends, folder)
        except PolicyError as error:
            raise PolicyError(f"{place}: {error}") from None
        data = _merged(_resolve(*parent, (*children, identity)).model_dump(exclude_unset=True), data)
    if first := data.pop("rules_first", ()):
        data["rules"] = (*first, *data.get("rules", ()))
    return _validated(document, data)


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    return {
        **base,
        **{key: _merged(base.get(key) or {}, new) if isinstance(new, Mapping) else new for key, new in changes.items()},
    }


_MEMBERS_OF_A_UNION = frozenset({"bool", "str", "constrained-str", "dict[str,str]", "[key]"})


def _validated(document: Document, data: Mapping[str, Any]) -> Policy:
    try:
        return Policy.model_validate(data)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing; the misspelling is the cause.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        location: Location = problem["loc"]
        keys = [part for part in location if isinstance(part, str) and part not in _MEMBERS_OF_A_UNION]
        if problem["type"] == "extra_forbidden":
            explanation = _unknown_key(keys[-1], keys[-2] if len(keys) > 1 else "")
        else:
            explanation = _wrong_value(".".join(keys), problem)
        raise PolicyError(f"{document.place(location)}: {explanation}") from None


def _unknown_key(key: str, section: str) -> str:
    known = _SECTIONS[section].model_fields
    homes = [name for name, model in _SECTIONS.items() if key in model.model_fields]
    if homes and not get_close_matches(key, known, cutoff=0.8):
        where = f"under {homes[0]!r}" if homes[0] else "at the top level"
        return f"unknown key {key!r} here. It belongs {where}; check the indentation."
    return f"unknown key {key!r}.{_suggestion(key, known, 0)}"


def _wrong_value(key: str, problem: Any) -> str:
    wanted = {
        "missing": "is missing",
        "model_type": "should hold keys and values",
        "tuple_type": "should be a list, each item after a dash",
        "string_pattern_mismatch": "should be a JSON Pointer, such as /amount",
    }.get(problem["type"]) or problem["msg"].removeprefix("Input ").removeprefix("Value error, ")
    if problem["type"] == "value_error":
        return f"{wanted}."
    given = "" if isinstance(problem["input"], Mapping | list) else f", not {str(problem['input'])[:60]!r}"
    return f"{key} {wanted}{given}."


def _suggestion(word: str, known: Iterable[str], cutoff: float) -> str:
    nearest = get_close_matches(word, list(known), n=1, cutoff=cutoff)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""
