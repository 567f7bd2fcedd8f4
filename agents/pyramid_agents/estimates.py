"""From a network's values to chances of winning."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pyramid_agents.choices import only_kings_left
from pyramid_env.game.deadlock import DEALT, fewest_stranded, load_deal
from pyramid_env.support.jit import kernel

FOR_WINS = {"reward": "win", "gamma": 1}  # the training that makes a value a chance of winning


def win_chances(values: np.ndarray, states: np.ndarray, settings: Mapping[str, Any]) -> np.ndarray:
    """NaN unless the `settings` of its training make them that. It has not met what that training skipped."""
    if settings.get("shaped") or any(settings.get(key) != value for key, value in FOR_WINS.items()):
        return np.full(len(states), np.nan)
    chances = (values / settings.get("reward_scale", 1)).clip(0, 1)
    if settings.get("end_at_deadlock"):
        _zero_deadlocks(states, np.zeros(1, DEALT), chances)
    return np.where(only_kings_left(states), 1.0, chances)


@kernel
def _zero_deadlocks(states: np.ndarray, dealt: np.ndarray, chances: np.ndarray) -> None:
    for game in range(len(states)):
        load_deal(dealt[0], states[game])
        chances[game] *= fewest_stranded(dealt[0], states[game].left) == 0
