"""Candidate moves. A King in play is the only one, since removing it costs no win. A lone candidate is forced."""

import numpy as np

from pyramid_env.game import View
from pyramid_env.game.bits import count, lowest
from pyramid_env.game.cards import KING
from pyramid_env.game.soundness import require_one
from pyramid_env.game.step import State, cards_to_clear, king_actions, masks_of, rank_at, step
from pyramid_env.support.jit import inner, kernel


@inner
def candidates(state: State) -> int:
    """The first King if there is one, else every legal action, as bits."""
    kings = king_actions(state)
    return kings & -kings if kings else state.legal


@inner
def play_forced(state: State) -> None:
    """Go on to the next real choice, or to the end."""
    while count(candidates(state)) == 1:
        step(state, lowest(candidates(state)))


@kernel
def _all_candidates(states: np.ndarray) -> np.ndarray:
    return np.array([candidates(state) for state in states], np.int64)


def candidate_masks(states: np.ndarray) -> np.ndarray:
    """bool[n, 46]: each game's candidate moves."""
    return masks_of(_all_candidates(states))


def only_candidates(states: np.ndarray) -> np.ndarray:
    """int64[n]: each game's one candidate move, or -1 where it has a choice."""
    actions = _all_candidates(states)
    return np.where(np.bitwise_count(actions) == 1, np.bitwise_count(actions - 1).astype(np.int64), -1)


def only_candidate(view: View) -> int:
    """The forced move of an unfinished game, or -1 if it has a choice."""
    return int(only_candidates(require_one(view.state, unfinished=True))[0])


@kernel
def only_kings_left(states: np.ndarray) -> np.ndarray:
    """bool[n]: whether only Kings stand between a game and its win, so that it is as good as won.

    In training those Kings go by themselves, so no network has met such a position, and its estimate means nothing.
    """
    kings = np.ones(len(states), np.bool_)
    for game, state in enumerate(states):
        cards = state.left & cards_to_clear(state)
        while cards:
            kings[game] &= rank_at(state, lowest(cards)) == KING
            cards &= cards - 1
    return kings
