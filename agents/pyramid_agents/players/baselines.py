"""The simple players that every learned agent should beat."""

from collections.abc import Sequence

import numpy as np

from pyramid_agents.base import Advice, BatchAgent
from pyramid_env.game import View, Views
from pyramid_env.game.bits import lowest
from pyramid_env.game.cards import KING
from pyramid_env.game.deadlock import DEALT, family_can_clear, load_deal
from pyramid_env.game.step import ACTION_SOURCES, DRAW, FIRST_KING, WASTE, rank_at, removed_by
from pyramid_env.support.jit import kernel

# Lower goes first: Kings, pairs in the pyramid, pyramid with talon, stock with waste, and last the draw.
_PRIORITY = np.append(1 + (ACTION_SOURCES >= WASTE).sum(axis=1), 4)
_PRIORITY[FIRST_KING:DRAW] = 0
_LAST_RESORT = 10  # above every priority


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

    def _choose_unfinished(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        return np.where(views.action_masks, _PRIORITY, _LAST_RESORT).argmin(axis=1)


class CarefulAgent(BatchAgent):
    """Greedy, but never a pair that leaves its two ranks unable to clear, while there is any other move."""

    name = "careful"

    def _choose_unfinished(self, views: Views, rngs: Sequence[np.random.Generator]) -> np.ndarray:
        return _careful_actions(views.states, np.zeros(1, DEALT))


@kernel
def _careful_actions(states: np.ndarray, dealt: np.ndarray) -> np.ndarray:
    actions = np.empty(len(states), np.int64)
    for game in range(len(states)):
        state, best = states[game], 2 * _LAST_RESORT
        load_deal(dealt[0], state)
        legal = state.legal
        while legal:
            action = lowest(legal)
            legal &= legal - 1
            priority = _PRIORITY[action]
            if action < FIRST_KING:
                removed = removed_by(state, action)
                rank = rank_at(state, lowest(removed))
                if not family_can_clear(dealt[0], state.left & ~removed, min(rank, KING - rank) - 1):
                    priority += _LAST_RESORT
            if priority < best:
                best, actions[game] = priority, action
    return actions
