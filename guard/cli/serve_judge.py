"""guard serve-judge"""

import signal
import sys
from typing import Annotated

import typer

from guard.cli.terminal import CpusOption, GpusOption, PolicyOption
from guard.core.errors import InputError
from guard.policy.loading import load_policy


def serve_judge(
    policy: PolicyOption = "balanced",
    host: Annotated[str, typer.Option(help="The address to listen on. Any but loopback needs a key.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8100,
    key_env: Annotated[
        str | None,
        typer.Option(metavar="VARIABLE", help="Holds the key that callers must give. By default, judge.api_key_env."),
    ] = None,
    ray: Annotated[
        str, typer.Option(metavar="ADDRESS", help="A Ray cluster; local starts one on this machine.")
    ] = "local",
    replicas: Annotated[int, typer.Option(min=1, help="The copies of the judges that always run.")] = 1,
    max_replicas: Annotated[
        int | None, typer.Option(min=1, help="The most under load. By default, as many as fit in the cluster.")
    ] = None,
    cpus: CpusOption = 1,
    gpus: GpusOption = None,
) -> None:
    """Run the policy's judges as a pool that apps share through judge.url."""
    from guard.cluster.joining import Share, joined, require_ray

    if max_replicas is not None and max_replicas < replicas:
        raise InputError("--max-replicas is below --replicas. Raise it.")
    require_ray()

    import uvicorn

    from guard.cluster.front import create_app, listener
    from guard.judges.pool.connection import key_in
    from guard.judges.pool.replica import status_of

    loaded = load_policy(policy)
    key = key_in(variable) if (variable := key_env or loaded.judge.api_key_env) else None
    with listener(host, port, bool(key)) as bound, joined(ray):
        from guard.cluster.serving import deployed

        # Ray's own handler would report an orderly stop as a failure.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        share, port = Share.of_cluster(cpus, gpus), bound.getsockname()[1]
        with deployed(loaded, port, share, replicas, max_replicas or share.fitting) as answer:
            app = create_app(answer, status_of(loaded.judge), key)
            bound.listen()
            print(f"The judge pool is at http://{f'[{host}]' if ':' in host else host}:{port}", flush=True)
            uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=30)).run([bound])
