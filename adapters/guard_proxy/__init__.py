"""`guard serve`: an OpenAI-compatible proxy that guards any app. docs/proxy.md describes it."""

from guard_proxy._app import create_app
from guard_proxy._config import Config, load_config
from guard_proxy._server import serve

__all__ = ["Config", "create_app", "load_config", "serve"]
