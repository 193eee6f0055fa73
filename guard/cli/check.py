"""guard check"""

from typing import Annotated

import typer

from guard.cli.description import describe, describe_profile, profile_warnings, warnings
from guard.cli.terminal import ProfileOption, warn
from guard.language.controls import printable
from guard.policy.loading import load_policy, replaced_rules
from guard.scoring.profile import load_profile
from guard.scoring.scorer import Scorer, live_setup


def check(
    policy: Annotated[str, typer.Argument(envvar="GUARD_POLICY", help="A preset's name or a YAML file.")] = "balanced",
    profile: ProfileOption = None,
) -> None:
    """Validate a policy, and say in words what it will do."""
    loaded = load_policy(policy)
    fitted = load_profile(name) if (name := profile or loaded.profile) else None
    lines = [f"{policy} is a valid policy.", *describe(loaded), *(describe_profile(fitted) if fitted else ())]
    if parent := replaced_rules(policy):
        lines.append(
            f"Its rules replace all those of {parent}. To keep those too, write rules_first in place of rules."
        )
    print(printable("\n".join(lines)))
    for warning in warnings(loaded) + profile_warnings(loaded, Scorer.of(loaded, fitted, None, live_setup(loaded))):
        warn(warning)
