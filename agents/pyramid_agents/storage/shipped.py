"""The networks that come with the package. A name with a version always means the same weights and inputs."""

import os
from pathlib import Path

from pyramid_agents.storage.weights import SHIPPED, Weights
from pyramid_env import Rules

FILES = {"ppo-v1": "{rules.key}", "ppo-v2": "cards"}
FILES["ppo"] = FILES["ppo-v2"]


def stored_weights(source: str | Path, rules: Rules | None = None) -> Weights:
    """Shipped weights by name, or those of a run folder or a weights file; for `rules`, or else for their own."""
    name = os.fspath(source)
    path = SHIPPED / FILES[name].format(rules=rules or Rules()) if name in FILES else source
    return Weights.load(path).for_rules(rules, name)
