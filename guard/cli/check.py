"""guard check"""

import sys
from typing import Annotated

import typer

from guard.cli.terminal import printable
from guard.policy.description import describe, warnings
from guard.policy.loading import load_policy


def check(policy: Annotated[str, typer.Argument(help="A preset's name or a YAML file.")]) -> None:
    """Validate a policy, and say in words what it will do."""
    loaded = load_policy(policy)
    print(printable("\n".join([f"{policy} is a valid policy.", *describe(loaded)])))
    for warning in warnings(loaded):
        print(f"warning: {warning}", file=sys.stderr)
