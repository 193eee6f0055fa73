"""The guard for LangChain: a chat model and a middleware that replace withheld replies, and a callback that watches."""

try:
    import langchain.agents.middleware  # noqa: F401
except ImportError as error:
    raise ImportError(
        "guard_langchain needs LangChain 1.2 or later. Install it with: pip install 'uncertainty-guard[langchain]'"
    ) from error

from guard import verdict_of
from guard_langchain._callback import GuardCallback
from guard_langchain._middleware import GuardMiddleware
from guard_langchain._model import GuardedChatModel

__all__ = ["GuardCallback", "GuardMiddleware", "GuardedChatModel", "verdict_of"]
