"""The batched env as training sees it: one step is one real decision."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch

from pyramid_agents.choices import play_forced
from pyramid_agents.sb3.mixed import MixedGames
from pyramid_agents.sb3.vec_env import PyramidVecEnv
from pyramid_env import InputError
from pyramid_env.game.deadlock import DEALT, fewest_stranded, load_deal
from pyramid_env.game.soundness import require_sound
from pyramid_env.support.jit import kernel

_THREADED_BATCH, _GAMES_PER_THREAD = 2048, 64  # games in all, and the fewest that repay starting a thread
_MOST_DEALS = 10_000  # that are tried in a row, if none of them has a choice to make
_PLAYED_OUT = 8  # one game of a batch in this many is never truncated


@kernel
def _skip_to_decisions(
    states: np.ndarray, end_at_deadlock: bool, ended: np.ndarray, games: np.ndarray, dealt: np.ndarray
) -> None:
    """Play Kings and forced moves in `games`, and note in bool[n] which of them have ended."""
    for game in games:
        state = states[game]
        play_forced(state)
        ended[game] = state.legal == 0
        if end_at_deadlock and not ended[game]:
            load_deal(dealt[0], state)
            ended[game] = fewest_stranded(dealt[0], state.left) > 0


class _DecisionGames(MixedGames):
    def __init__(self, *args: Any, end_at_deadlock: bool = True, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.end_at_deadlock = end_at_deadlock
        self._to_truncate = np.zeros(self.num_envs, bool)
        if self.options.deals:  # a set with nothing to learn from is refused now, before a run has a folder
            self.deal_games(np.ones(self.num_envs, bool))

    def truncate_after_next_move(self, games: np.ndarray) -> None:
        self._to_truncate = games

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        observations, rewards, ended, truncated, info = super().step(actions)
        self._to_truncate = np.zeros(self.num_envs, bool)
        return observations, rewards, self._terminated, truncated | (ended & ~self._terminated), info

    def play_moves(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        require_sound(self.states)
        _, illegal = super().play_moves(actions)
        self._terminated = self._skip(np.arange(self.num_envs))
        self.left_after_move = self.states["left"].copy()  # a game that has ended is about to be replaced
        return self.states["won"].astype(np.float64), illegal

    def finished(self) -> np.ndarray:
        return self._terminated | self._to_truncate

    def deal_games(self, games: np.ndarray) -> None:
        in_vain = 0
        while dealt := int(games.sum()):
            if in_vain >= _MOST_DEALS:
                raise InputError("there is nothing to learn from `deals`: nearly all are lost before the first choice")
            super().deal_games(games)
            games = self._skip(np.flatnonzero(games))
            in_vain = in_vain + dealt if np.count_nonzero(games) == dealt else 0

    def _skip(self, games: np.ndarray) -> np.ndarray:
        """Looking for deadlocks is most of a step, so a batch of a GPU's size shares it among torch's threads."""
        ended, threads = np.zeros(self.num_envs, bool), min(torch.get_num_threads(), len(games) // _GAMES_PER_THREAD)

        def skip(part: np.ndarray) -> None:
            _skip_to_decisions(self.states, self.end_at_deadlock, ended, part, np.zeros(1, DEALT))

        if threads > 1 and self.num_envs > _THREADED_BATCH:
            with ThreadPoolExecutor(threads) as pool:
                list(pool.map(skip, np.array_split(games, threads)))
        else:
            skip(games)
        return ended


class DecisionVecEnv(PyramidVecEnv):
    """Kings and forced moves play themselves, and the reward is 1 for a win.

    With `end_at_deadlock`, a game ends at a deadlock, which no move can undo, and deals that start in one are skipped.
    That lifts the win rate seen here.
    """

    games_class = _DecisionGames
    games: _DecisionGames

    def truncate_after_next_move(self, games: np.ndarray) -> None:
        """Give up the games that bool[n] names, except for every eighth of the batch.

        From now on only those eighths report their episodes. The other games that reach their end are no fair sample.
        """
        self._reported = np.arange(self.num_envs) % _PLAYED_OUT == 0
        self.games.truncate_after_next_move(games & ~self._reported)
