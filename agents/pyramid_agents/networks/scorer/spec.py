"""The shape of a move scorer."""

from typing import ClassVar, Literal

from pyramid_agents.networks.base import Spec, Width
from pyramid_agents.networks.keys import Keys
from pyramid_env import InputError, Rules
from pyramid_env.game import ALL_RULES


class ScorerSpec(Spec):
    version: ClassVar[int] = 1  # of the rows in features.py

    observe: Literal["memory", "all"]
    hidden: tuple[Width, ...]
    features: tuple[Literal["deadlock", "timing"], ...]


class ScorerKeys(Keys):
    def require_fit(self, spec: Spec) -> None:
        require_usual_game(spec.rules)


def require_usual_game(rules: Rules) -> None:
    """Its deductions hold only where the pyramid alone is to be cleared, by pairs of free cards."""
    if rules not in ALL_RULES:
        raise InputError(f"the move scorer cannot play {rules}: use ppo, or train with --policy cards")
