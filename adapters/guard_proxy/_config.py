"""The proxy's configuration. It names the variables that hold secrets, and holds none itself."""

import os
import re
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, TypeAlias
from urllib.parse import urlsplit

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveInt, ValidationError, field_validator

from guard import InputError

_MAX_BYTES = 1024 * 1024
_Names: TypeAlias = Annotated[tuple[str, ...], BeforeValidator(lambda one: [one] if isinstance(one, str) else one)]


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Deployment(_Section):
    name: Annotated[str, Field(pattern=r"^[\w.-]{1,64}$")] = "default"
    client_keys_env: _Names = ()
    """Variables that each hold a key, or several with commas between. With none, any caller matches."""
    models: _Names = ("*",)
    upstream: str
    upstream_key_env: str | None = None
    """With neither this nor client keys, the caller's own key is passed on."""
    upstream_model: str | None = None
    policy: str = "balanced"
    profile: str | None = None
    records: str | None = None
    records_fraction: Annotated[float, Field(ge=0, le=1)] | None = None
    """These two take the place of the policy's."""
    headers: _Names = ()
    """Further headers of the caller's to pass on, such as x-team-*."""
    origins: _Names = ()
    """Those of the web pages that may call it, such as https://app.example.com."""

    @field_validator("origins")
    @classmethod
    def _are_origins(cls, origins: tuple[str, ...]) -> tuple[str, ...]:
        origins = tuple(origin.strip().rstrip("/").lower() for origin in origins)
        if not all(re.fullmatch(r"\*|[a-z][\w+.-]*://[\w.:\[\]-]+", origin, re.ASCII) for origin in origins):
            raise ValueError("should each be a scheme and a host, such as https://app.example.com, or * for any")
        return origins

    @field_validator("upstream")
    @classmethod
    def _is_an_address(cls, upstream: str) -> str:
        parts = urlsplit(upstream)
        if upstream.startswith("local/"):
            return upstream
        if parts.scheme not in {"http", "https"} or not parts.hostname or parts.port == 0:
            raise ValueError("should be a URL such as https://api.openai.com/v1, or local/<hub id or folder>")
        if parts.username or parts.query or parts.fragment:
            raise ValueError("should have no key or query in it; name the key's variable in upstream_key_env")
        return upstream.rstrip("/")


class Limits(_Section):
    body_bytes: PositiveInt = 10 * 1024 * 1024
    nesting: Annotated[int, Field(ge=8, le=200)] = 64
    choices: PositiveInt = 8
    requests: PositiveInt = 512
    samples: PositiveInt = 2048
    body_timeout_s: Annotated[float, Field(gt=0)] = 30
    upstream_timeout_s: Annotated[float, Field(gt=0)] = 300
    hang_s: Annotated[float, Field(gt=0)] = 5
    keep_alive_s: Annotated[float, Field(gt=0)] = 5
    backlog_s: Annotated[float, Field(gt=0)] | None = None
    """By default, a third of the policy's deadline."""
    attempts: Annotated[int, Field(ge=1, le=10)] = 4
    shutdown_s: PositiveInt = 120


class Config(_Section):
    version: Literal[1] = 1
    deployments: Annotated[tuple[Deployment, ...], Field(min_length=1)]
    limits: Limits = Limits()
    playground: bool = False


def load_config(config: str | os.PathLike[str] | Mapping[str, Any]) -> Config:
    """A YAML file, whose paths are relative to itself, or a mapping. Raises InputError."""
    if isinstance(config, Mapping):
        return _validated(config, "The proxy's settings")
    path = Path(config)
    try:
        with path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
        if len(content) > _MAX_BYTES:
            raise InputError(f"{path} is larger than a configuration may be (1 MiB). Is it one?")
        loaded = _validated(yaml.load(content, _Loader), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}. Give the proxy's YAML file.") from None
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or "not UTF-8 text, or nested too deep"
        raise InputError(f"{path}{f', line {mark.line + 1}' if mark else ''}: not valid YAML: {cause}.") from None
    return loaded.model_copy(update={"deployments": tuple(_beside(own, path.parent) for own in loaded.deployments)})


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """Keys may be typed in any case. One that is given twice would silently lose its first value."""
        seen = set()
        for key, _ in node.value:
            if (name := str(key.value).lower()) in seen:
                raise yaml.MarkedYAMLError(problem=f"{name!r} is given twice", problem_mark=key.start_mark)
            seen.add(name)
        return {str(key).lower(): value for key, value in super().construct_mapping(node, deep).items()}


def _validated(data: object, name: str) -> Config:
    try:
        return Config.model_validate(data)
    except ValidationError as error:
        # A misspelt key also leaves the right one missing; the misspelling is the cause.
        problem = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
        place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in problem["loc"])
        if problem["type"] == "extra_forbidden":
            sections: dict[str | int, type[_Section]] = {"deployments": Deployment, "limits": Limits}
            section = sections.get(problem["loc"][0], Config)
            (nearest,) = get_close_matches(str(problem["loc"][-1]), section.model_fields, n=1, cutoff=0)
            raise InputError(f"{name}: unknown key {place}. Did you mean {nearest!r}?") from None
        cause = {
            "missing": "is missing",
            "model_type": "should hold keys and values",
            "tuple_type": "should be a list",
        }.get(problem["type"])
        cause = cause or problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
        raise InputError(f"{name}: {place or 'the file'} {cause}.") from None


def _beside(deployment: Deployment, folder: Path) -> Deployment:
    paths = {key: value for key in ("policy", "profile", "records") if (value := getattr(deployment, key))}
    if not (Path(deployment.policy).suffix or (folder / deployment.policy).is_file()):
        del paths["policy"]  # A preset's name.
    return deployment.model_copy(update={key: str(folder / os.path.expanduser(name)) for key, name in paths.items()})
