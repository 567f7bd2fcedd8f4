"""The simple players that every learned agent should beat."""

from collections.abc import Sequence

import numpy as np

from pyramid_agents.base import Advice, BatchAgent
from pyramid_env.game import View, Views
from pyramid_env.game.bits import count, lowest
from pyramid_env.game.board import TALON
from pyramid_env.game.cards import KING
from pyramid_env.game.deadlock import DEALT, family_can_clear, load_deal
from pyramid_env.game.step import rank_at, removed_by
from pyramid_env.support.jit import kernel

_DRAW_PRIORITY, _LAST_RESORT = 4, 10


class RandomAgent(BatchAgent):
    """Any legal move."""

    name = "random"

    def _choose_unfinished(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        cumulative = views.action_masks.cumsum(axis=1)
        drawn = np.array([rng.random() for rng in rngs]) * cumulative[:, -1]
        return (cumulative <= drawn[:, None]).sum(axis=1)

    def advise(self, view: View, rng: np.random.Generator) -> Advice:
        return Advice(self.choose(view, rng), view.action_mask / len(view.legal_actions))


class GreedyAgent(BatchAgent):
    """Kings, then pyramid pairs, then pyramid with stock or waste, then stock with waste, else draw."""

    name = "greedy"
    careful = False

    def _choose_unfinished(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        return _simple_actions(views.states, self.careful, np.zeros(1, DEALT))


class CarefulAgent(GreedyAgent):
    """Greedy, but never a pair that leaves its two ranks unable to clear, while there is any other move."""

    name = "careful"
    careful = True


@kernel
def _simple_actions(states: np.ndarray, careful: bool, dealt: np.ndarray) -> np.ndarray:
    """The lowest priority goes first: a King has 0, and a pair 1 more than it has talon cards."""
    actions = np.empty(len(states), np.int64)
    for game in range(len(states)):
        state, best = states[game], 2 * _LAST_RESORT
        if careful:
            load_deal(dealt[0], state)
        legal = state.legal
        while legal:
            action = lowest(legal)
            legal &= legal - 1
            removed = removed_by(state, action)
            priority = 0 if removed else _DRAW_PRIORITY
            if count(removed) == 2:
                priority, rank = 1 + count(removed & TALON), rank_at(state, lowest(removed))
                if careful and not family_can_clear(dealt[0], state.left & ~removed, min(rank, KING - rank) - 1):
                    priority += _LAST_RESORT
            if priority < best:
                best, actions[game] = priority, action
    return actions
