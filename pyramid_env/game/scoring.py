"""Standard and timed scores."""

import numpy as np

from pyramid_env.game.bits import count
from pyramid_env.game.cards import DECK
from pyramid_env.game.step import State
from pyramid_env.support.jit import inner, kernel

SCORINGS = ("standard", "timed")
SECONDS_PER_MOVE = 2.0  # an agent's simulated clock
POINTS_PER_CARD = 5  # a pair is 10 and a King 5
PENALTY, PENALTY_SECONDS = 2, 10
BONUS, BONUS_MIN_SECONDS = 700_000, 30


@inner
def score_of(state: State, timed: bool, seconds: float) -> int:
    points = POINTS_PER_CARD * (DECK - count(state.left))
    if not timed:
        return points
    whole = int(seconds + 1e-9)  # 100 moves of 0.7 s are 70 s, whatever the rounding
    points = max(0, points - PENALTY * (whole // PENALTY_SECONDS))
    return points + BONUS // max(whole, BONUS_MIN_SECONDS) if state.won else points


@kernel
def scores_of(states: np.ndarray, timed: bool, seconds: np.ndarray) -> np.ndarray:
    """int64[n], from STATE[n] and each game's time as float64[n]."""
    return np.array([score_of(states[game], timed, seconds[game]) for game in range(len(states))])
