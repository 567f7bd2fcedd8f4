"""The ways to count a score. Each is a row of `SCORINGS`."""

from typing import NamedTuple

import numpy as np

from pyramid_env.game.bits import count
from pyramid_env.game.board import ROWS, rows_left
from pyramid_env.game.cards import DECK, KING
from pyramid_env.game.step import State, rank_at
from pyramid_env.support.errors import require_choice
from pyramid_env.support.jit import inner, kernel


class Scoring(NamedTuple):
    pair: int
    king: int
    rows: tuple[int, ...] = (0,) * ROWS  # for clearing each, from the apex down
    timed: bool = False  # whether time costs points, and a quick win earns them


SCORINGS = {
    "standard": Scoring(10, 5),
    "timed": Scoring(10, 5, timed=True),
    "microsoft": Scoring(5, 5, rows=(500, 250, 150, 100, 75, 50, 25)),
}
SECONDS_PER_MOVE = 2.0  # an agent's simulated clock
PENALTY, PENALTY_SECONDS = 2, 10
BONUS, BONUS_MIN_SECONDS = 700_000, 30
_PAIR, _KING, _TIMED = np.array([(each.pair, each.king, each.timed) for each in SCORINGS.values()]).T.copy()
_ROW_POINTS = np.array([[sum(each.rows[rows:]) for rows in range(ROWS + 1)] for each in SCORINGS.values()])
_BY_CARD = (_PAIR == 2 * _KING) & ~_ROW_POINTS.any(axis=1)  # whether every card scores as a King, and no row scores


def scoring_code(scoring: str) -> int:
    """A scoring as compiled code takes it. Raises `InputError` for an unknown one."""
    require_choice("scoring", scoring, SCORINGS)
    return [*SCORINGS].index(scoring)


@inner
def score_of(state: State, scoring: int, seconds: float) -> int:
    points = _KING[scoring] * (DECK - count(state.left))
    if not _BY_CARD[scoring]:
        paired = 0
        for place in range(DECK):
            paired += (state.left >> place & 1 == 0) & (rank_at(state, place) != KING)
        points += (_PAIR[scoring] - 2 * _KING[scoring]) * (paired >> 1) + _ROW_POINTS[scoring, rows_left(state.left)]
    if not _TIMED[scoring]:
        return points
    whole = int(seconds + 1e-9)  # 100 moves of 0.7 s are 70 s, whatever the rounding
    points = max(0, points - PENALTY * (whole // PENALTY_SECONDS))
    return points + BONUS // max(whole, BONUS_MIN_SECONDS) if state.won else points


@kernel
def scores_of(states: np.ndarray, scoring: int, seconds: np.ndarray) -> np.ndarray:
    """int64[n], from STATE[n], a `scoring_code` and each game's time as float64[n]."""
    return np.array([score_of(states[game], scoring, seconds[game]) for game in range(len(states))])
