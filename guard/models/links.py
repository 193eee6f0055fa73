"""Keeping LiteLLM from downloading a request's images, which it does for providers that take no links."""

import re
from collections.abc import Mapping
from typing import Any

from guard.core.errors import InputError
from guard.core.images import images_in, parts_of, url_of

# Besides those that LiteLLM lists as compatible with OpenAI.
_TAKE_LINKS = ("openai", "azure", "openrouter", "mistral", "custom_openai", "huggingface", "databricks")
_GOOGLES_OWN = re.compile(
    r"https://(?:generativelanguage\.googleapis\.com/v1beta/files/|(?:www\.)?youtube\.com/watch\?v=|youtu\.be/)\w"
)
_NAMES_ITS_TYPE = re.compile(r"https://[^?#/]+/[^?#;]*\.(?:png|jpe?g|webp)(?:[?#]|$)")


def refuse_downloads(params: Mapping[str, Any]) -> None:
    """Raises InputError unless each link in these arguments for LiteLLM is known to go to the provider as it is."""
    messages = params.get("messages")
    files = [part["file"] for part in parts_of(messages) if isinstance(part.get("file"), Mapping)]
    links = [(url_of(image), True) for image in images_in(messages)]
    links += [(str(file.get(key)), False) for file in files for key in ("file_id", "file_data")]
    if not all(_passes_on(link, is_image, params) for link, is_image in links if _is_on_the_web(link)):
        raise InputError(
            "LiteLLM may download a linked image or file for this provider, and the guard never fetches one. "
            "Send it as a base64 data URL."
        )


def _is_on_the_web(link: str) -> bool:
    """An id or a bucket's path is the provider's to resolve. LiteLLM finds an address anywhere in the text."""
    # A data URL runs to megabytes, and is looked at for each sample, so the quick search comes first.
    return link.startswith("www.") or ("://" in link and any(s in link.lower() for s in ("http://", "https://")))


def _passes_on(link: str, is_image: bool, params: Mapping[str, Any]) -> bool:
    import litellm

    model = str(params.get("model"))
    provider = params.get("custom_llm_provider") or model.partition("/")[0]
    if provider == model:
        provider = litellm.get_llm_provider(model)[1]
    if provider == "anthropic" or (provider == "azure_ai" and "claude" in model.lower()):
        # LiteLLM looks into an image that may be a PDF.
        return link.startswith("https://") and not (is_image and ".pdf" in link.lower())
    if provider == "gemini":
        return bool(_GOOGLES_OWN.match(link))
    if provider == "vertex_ai":
        return "gemini" in model and bool(_GOOGLES_OWN.match(link) or _NAMES_ITS_TYPE.match(link))
    return is_image and (provider in _TAKE_LINKS or provider in litellm.openai_compatible_providers)
