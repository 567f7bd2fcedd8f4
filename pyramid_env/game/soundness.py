"""Compiled code checks no bounds, and a state is an array that anyone can edit. So each is checked on its way in."""

from typing import Any

import numpy as np

from pyramid_env.game.bits import bytes_from, eight_bytes
from pyramid_env.game.board import BLOCKERS, FULL, PYRAMID_SIZE, stock_top
from pyramid_env.game.cards import COPIES, DECK, KING
from pyramid_env.game.rules import MOST_REDEALS
from pyramid_env.game.step import ACTIONS, MOST_MOVES, STATE, State, legal_actions, rank_at, ranks_in_play
from pyramid_env.support.errors import InputError
from pyramid_env.support.jit import inner, kernel

_FAULTS = (
    "",
    "invalid game state: a card, a place or a count is out of range",
    "invalid game state: a card is gone from under one that covers it, or before it was seen",
    "invalid game state: its cards cannot all pair off, or a rank has more than four",
    "invalid game state: its legal actions are not those of its cards",
    "the game is over, so there is no move to choose",
)
_SOUND, _OUT_OF_RANGE, _REMOVED_TOO_EARLY, _WRONG_RANKS, _WRONG_ACTIONS, _OVER = range(len(_FAULTS))


def require_sound(states: np.ndarray, unfinished: bool = False) -> np.ndarray:
    """Returns the states, if they are a STATE[n] that the rules allow."""
    if not (isinstance(states, np.ndarray) and states.dtype == STATE and states.ndim == 1):
        raise InputError("a position's state must be the array that the game made, or a copy of it")
    if fault := _first_fault(states, unfinished):
        raise InputError(_FAULTS[fault])
    return states


def require_one(state: np.ndarray, unfinished: bool = False) -> np.ndarray:
    """`require_sound` for the STATE[1] of one position."""
    if len(require_sound(state, unfinished)) != 1:
        raise InputError(f"a position has one state, not {len(state)}")
    return state


def as_actions(actions: Any, games: int) -> np.ndarray:
    """int64[games]"""
    actions = np.asarray(actions)
    if actions.shape != (games,) or (games and actions.dtype.kind not in "iu"):
        raise InputError(f"actions must be {games} whole numbers, not {actions.dtype}{list(actions.shape)}")
    return np.ascontiguousarray(actions, np.int64)


@inner
def require_in_range(state: State) -> None:
    """The quick part of the check. It is all that stepping and observing need, to stay inside their arrays."""
    if not _in_range(state):
        raise InputError("invalid game state: a card, a place or a count is out of range")


@inner
def _in_range(state: State) -> bool:
    too_high = 0
    for word in range((DECK + 7) // 8):
        too_high |= bytes_from(eight_bytes(state.cards, min(8 * word, DECK - 8)), DECK)
    places = state.left & ~FULL == 0 and PYRAMID_SIZE <= state.gap <= state.seen <= DECK
    counts = 0 <= state.redeals_left <= state.redeals <= MOST_REDEALS and 0 <= state.moves < MOST_MOVES
    return too_high == 0 and places and counts and 0 <= state.legal < 1 << ACTIONS


@inner
def _fault_of(state: State) -> int:
    if not _in_range(state):
        return _OUT_OF_RANGE
    if state.face_up and stock_top(state.left, state.gap) >= state.seen:
        return _OUT_OF_RANGE
    copies = 0  # four bits a rank
    for place in range(DECK):
        if state.left >> place & 1:
            copies += 1 << 4 * rank_at(state, place)
            if copies >> 4 * rank_at(state, place) & 15 > COPIES:
                return _WRONG_RANKS
        elif place >= state.seen or (place < PYRAMID_SIZE and state.left & BLOCKERS[place]):
            return _REMOVED_TOO_EARLY
    for rank in range(1, KING):
        if copies >> 4 * rank & 15 != copies >> 4 * (KING - rank) & 15:
            return _WRONG_RANKS
    return _SOUND if state.in_play == ranks_in_play(state) and state.legal == legal_actions(state) else _WRONG_ACTIONS


@kernel
def _first_fault(states: np.ndarray, unfinished: bool) -> int:
    for game in range(len(states)):
        fault = _fault_of(states[game])
        if fault:
            return fault
        if unfinished and not states[game].legal:
            return _OVER
    return _SOUND
