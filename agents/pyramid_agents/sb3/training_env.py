"""The batched env as training sees it: one step is one real decision."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch

from pyramid_agents.choices import play_forced
from pyramid_agents.sb3.vec_env import PyramidVecEnv
from pyramid_env import InputError
from pyramid_env.envs import PyramidVectorEnv
from pyramid_env.game.board import is_won
from pyramid_env.game.deadlock import LAYOUT, fewest_stranded, lay_out
from pyramid_env.game.rules import RULES_BY_KEY
from pyramid_env.game.small_boards import start_all_on_board
from pyramid_env.game.soundness import require_sound
from pyramid_env.jit import kernel

_MANY, _GAMES_A_THREAD = 2048, 64  # games in all, and the fewest that repay starting a thread
_MOST_DEALS = 10_000  # that are tried in a row for one game


@kernel
def _skip_to_decisions(
    states: np.ndarray, end_at_deadlock: bool, ended: np.ndarray, games: np.ndarray, layouts: np.ndarray
) -> None:
    """Play Kings and forced moves in `games`, and note in bool[n] which of them have ended."""
    for game in games:
        state = states[game]
        play_forced(state)
        ended[game] = state.legal == 0
        if end_at_deadlock and not ended[game]:
            lay_out(layouts[0], state)
            ended[game] = fewest_stranded(layouts[0], state.left) > 0


class _Decisions(PyramidVectorEnv):
    def __init__(self, *args: Any, mix: Sequence[str] = (), end_at_deadlock: bool = True, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if mix and self.options.deals:
            raise InputError("a mix of rules takes no `deals`: a deal's number picks its rules")
        self._mix = np.array([(RULES_BY_KEY[key].face_up, RULES_BY_KEY[key].redeals) for key in mix])
        self._end_at_deadlock = end_at_deadlock

    def play_moves(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        require_sound(self.states)
        _, illegal = super().play_moves(actions)
        self._decided = self._skip(np.arange(self.num_envs))
        self.left_after_move = self.states["left"].copy()  # a game that has ended is about to be replaced
        return is_won(self.left_after_move).astype(np.float64), illegal

    def finished(self) -> np.ndarray:
        return self._decided

    def deal_games(self, games: np.ndarray) -> None:
        for _ in range(_MOST_DEALS):
            if not games.any():
                return
            super().deal_games(games)
            if len(self._mix):  # deal numbers are random, so they can pick the rules too
                dealt = self.states[games]
                dealt["face_up"], dealt["redeals"] = self._mix[self.deal_numbers[games] % len(self._mix)].T
                start_all_on_board(dealt, self.options.rows)
                self.states[games] = dealt
            games = self._skip(np.flatnonzero(games))
        raise InputError("there is nothing to learn from `deals`: nearly all are lost before the first choice")

    def _skip(self, games: np.ndarray) -> np.ndarray:
        """Looking for deadlocks is most of a step, so a batch of a GPU's size shares it among torch's threads."""
        ended, threads = np.zeros(self.num_envs, bool), min(torch.get_num_threads(), len(games) // _GAMES_A_THREAD)

        def skip(part: np.ndarray) -> None:
            _skip_to_decisions(self.states, self._end_at_deadlock, ended, part, np.zeros(1, LAYOUT))

        if threads > 1 and self.num_envs > _MANY:
            with ThreadPoolExecutor(threads) as pool:
                list(pool.map(skip, np.array_split(games, threads)))
        else:
            skip(games)
        return ended


class DecisionVecEnv(PyramidVecEnv):
    """Kings and forced moves play themselves, and the reward is 1 for a win.

    With `end_at_deadlock`, a game ends at a deadlock, which no move can undo, and deals that start in one are skipped.
    That lifts the win rate seen here. With a `mix` of rules by their keys, each game is played under one of those.
    """

    games_class = _Decisions
