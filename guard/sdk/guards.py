"""Which guard a request gets."""

from functools import cache
from importlib.resources import files

from guard._guard import Guard
from guard._settings import OFF, Settings
from guard.core.errors import PolicyError
from guard.wire.headers import POLICY


class Guards:
    """A client's own guard, and those that its requests name in a header."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._presets: dict[str, Guard | None] = {}

    def named(self, header: str | None) -> Guard | None:
        """None means that the request is not guarded."""
        if header is None:
            return self.settings.guard
        name = header.strip().lower()
        # An app may pass on its own callers' headers, and they must not be able to make it read a file.
        if name not in _names():
            raise PolicyError(
                f"The {POLICY} header must be one of {', '.join(_names())}, not {header[:60]!r}. "
                "For a policy file, use client.with_options(policy=...)."
            )
        if name not in self._presets:
            self._presets[name] = self.settings.changed(name).guard
        return self._presets[name]


@cache
def _names() -> tuple[str, ...]:
    presets = (file.name for file in files("guard_policies").iterdir())
    return (*sorted(name.removesuffix(".yaml") for name in presets if name.endswith(".yaml")), OFF)
