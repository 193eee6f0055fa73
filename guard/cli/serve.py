"""guard serve"""

import importlib
from typing import Annotated

import typer

from guard.cli.terminal import PolicyOption, ProfileOption
from guard.core.errors import InputError

_ONE_DEPLOYMENT = (
    "upstream",
    "policy",
    "profile",
    "upstream_key_env",
    "client_keys_env",
    "records",
    "records_fraction",
)


def serve(
    context: typer.Context,
    upstream: Annotated[
        str | None, typer.Option(metavar="URL", help="The server to guard, ending in /v1; or local/<hub id or folder>.")
    ] = None,
    config: Annotated[str | None, typer.Option(metavar="FILE", help="Several deployments, and the limits.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    policy: PolicyOption = "balanced",
    profile: ProfileOption = None,
    upstream_key_env: Annotated[
        str | None,
        typer.Option(metavar="VARIABLE", help="Holds the upstream's key. By default the caller's is passed on."),
    ] = None,
    client_keys_env: Annotated[
        str | None, typer.Option(metavar="VARIABLE", help="Holds the keys that callers must give, with commas between.")
    ] = None,
    records: Annotated[
        str | None, typer.Option(metavar="FILE", help="Record each prompt, answer, its samples and the verdict.")
    ] = None,
    records_fraction: Annotated[float | None, typer.Option(metavar="SHARE", help="Record only this share.")] = None,
    playground: Annotated[bool, typer.Option("--playground", help="Serve a page to try it on, at /.")] = False,
) -> None:
    """Run a proxy that guards any app, on OpenAI's or Anthropic's API."""
    if (upstream is None) == (config is None):
        raise InputError("Give either --upstream URL, such as https://api.openai.com/v1, or --config FILE.")
    sources = {name: context.get_parameter_source(name) for name in _ONE_DEPLOYMENT}
    if config and (typed := [name for name, source in sources.items() if source and source.name == "COMMANDLINE"]):
        raise InputError(f"With --config, {typed[0]} is set for each deployment in that file.")
    try:
        # The proxy is an adapter with dependencies of its own, which the core does without.
        proxy = importlib.import_module("guard_proxy")
    except ModuleNotFoundError as error:
        raise InputError(f"The proxy needs {error.name}. Install uncertainty-guard with its 'proxy' extra.") from None
    deployment = {name: context.params[name] for name in _ONE_DEPLOYMENT if context.params[name] is not None}
    settings = proxy.load_config(config or {"deployments": [deployment]})
    proxy.serve(settings.model_copy(update={"playground": playground or settings.playground}), host, port)
