"""LiteLLM, guarded: change the import, and each chat completion comes with a verdict.

Every other name is LiteLLM's own, to read and to set, so `import guard_litellm as litellm` works.
"""

import sys as _sys
from types import ModuleType as _ModuleType
from typing import Any as _Any

import litellm as _litellm

from guard import verdict_of
from guard_litellm._completion import acompletion, completion
from guard_litellm._guardrail import UncertaintyGuardrail
from guard_litellm._router import Router

__all__ = ["Router", "UncertaintyGuardrail", "acompletion", "completion", "verdict_of"]

_replaced: dict[str, object] = {}


def __getattr__(name: str) -> _Any:
    return getattr(_litellm, name)


class _Module(_ModuleType):
    def __setattr__(self, name: str, value: object) -> None:
        """LiteLLM is configured by assignment, as in `litellm.drop_params = True`, and reads only its own module."""
        if name in vars(self) or name.startswith("__"):
            super().__setattr__(name, value)
            return
        if hasattr(_litellm, name):
            _replaced[name] = getattr(_litellm, name)
        setattr(_litellm, name, value)

    def __delattr__(self, name: str) -> None:
        """Test tools undo a patch here by deleting the name, which must not take it from LiteLLM."""
        if name in vars(self):
            super().__delattr__(name)
        elif name in _replaced:
            setattr(_litellm, name, _replaced.pop(name))
        else:
            delattr(_litellm, name)


_sys.modules[__name__].__class__ = _Module
