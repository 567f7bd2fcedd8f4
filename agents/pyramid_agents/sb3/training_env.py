"""The batched env as training sees it: one step is one real decision."""

from typing import Any

import numpy as np

from pyramid_agents.networks.scorer.features import candidates
from pyramid_agents.sb3.vec_env import PyramidVecEnv
from pyramid_env.envs import PyramidVectorEnv
from pyramid_env.game.bits import count, lowest
from pyramid_env.game.board import PYRAMID
from pyramid_env.game.deadlock import LAYOUT, fewest_stranded, lay_out
from pyramid_env.game.step import step
from pyramid_env.jit import kernel


@kernel
def _skip_to_decisions(states: np.ndarray, games: np.ndarray, layouts: np.ndarray) -> np.ndarray:
    """Play Kings and forced moves in `games`. Returns bool[n]: which of them are over or deadlocked."""
    ended = np.zeros(len(states), np.bool_)
    for game in games:
        state = states[game]
        while count(candidates(state.legal)) == 1:
            step(state, lowest(candidates(state.legal)))
        lay_out(layouts[0], state)
        ended[game] = state.legal == 0 or fewest_stranded(layouts[0], state.left) > 0
    return ended


class _Decisions(PyramidVectorEnv):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._layouts = np.zeros(1, LAYOUT)

    def _play(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        _, illegal = super()._play(actions)
        self._decided = _skip_to_decisions(self.states, np.arange(self.num_envs), self._layouts)
        return (self.states["left"] & PYRAMID == 0).astype(np.float64), illegal

    def _terminated(self) -> np.ndarray:
        return self._decided

    def _deal(self, games: np.ndarray) -> None:
        while games.any():
            super()._deal(games)
            games = _skip_to_decisions(self.states, np.flatnonzero(games), self._layouts)


class DecisionVecEnv(PyramidVecEnv):
    """Kings and forced moves play themselves, and a game ends at a deadlock, which no move can undo.

    The reward is 1 for a win. Deals that start in deadlock are skipped, which lifts the win rate seen here.
    """

    games_class = _Decisions
