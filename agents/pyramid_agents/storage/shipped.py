"""The networks that come with the package. A name with a version always means the same weights and inputs."""

import os
from pathlib import Path

from pyramid_agents.storage.weights import SHIPPED, Weights
from pyramid_env import Rules
from pyramid_env.game.rules import EVERY_SETTING

_V2 = {rules: "cards" for rules in EVERY_SETTING if rules.win == "pyramid" and not rules.overlap}
_ALL = {rules: "cards-all" for rules in EVERY_SETTING if rules.win == "all"}
_OVERLAP = {rules: "cards-overlap" for rules in EVERY_SETTING if rules.win == "pyramid" and rules.overlap}
# For each name, the settings that it plays, and its file for each.
FILES = {
    "ppo": _V2 | _ALL | _OVERLAP,
    "ppo-v1": {rules: rules.key for rules in _V2},
    "ppo-v2": _V2,
    "ppo-all-v1": _ALL,
    "ppo-overlap-v1": _OVERLAP,
}


def shipped_file(name: str, rules: Rules | None = None) -> Path:
    """For rules that it does not play, the file for the same stock and redeals, or else its only one."""
    files, rules = FILES[name], rules or Rules()
    return SHIPPED / (files.get(rules) or files.get(Rules(rules.stock, rules.redeals)) or next(iter(files.values())))


def stored_weights(source: str | Path, rules: Rules | None = None) -> Weights:
    """Shipped weights by name, or those of a run folder or a weights file; for `rules`, or else for their own."""
    name = os.fspath(source)
    return Weights.load(shipped_file(name, rules) if name in FILES else source).for_rules(rules, name)
