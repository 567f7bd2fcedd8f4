"""Compiled code checks no bounds, and a state is an array that anyone can edit. So each is checked on its way in."""

from typing import Any

import numpy as np

from pyramid_env.game.bits import eight_bytes, tops_from
from pyramid_env.game.board import BLOCKERS, FULL, PYRAMID_SIZE
from pyramid_env.game.cards import COPIES, DECK, KING
from pyramid_env.game.rules import RULES_BY_CODE
from pyramid_env.game.step import ACTIONS, MOST_MOVES, STATE, State, rank_at, redeals_of, settle
from pyramid_env.support.errors import InputError
from pyramid_env.support.jit import inner, kernel

_FAULTS = (
    "",
    "invalid game state: a card is out of range (0 to 51): cards = {cards}",
    "invalid game state: a place is out of range: left = {left:#x}, gap = {gap} and seen = {seen}",
    "invalid game state: no rules have the code {rules}",
    "invalid game state: redeals_left = {redeals_left} is below 0, or more than its rules give",
    "invalid game state: moves = {moves} is out of range",
    "invalid game state: a card is gone from under one that covers it, or before it was seen",
    "invalid game state: its cards cannot all pair off, or a rank has more than four",
    "invalid game state: its legal actions, or whether it is won, do not follow from its cards",
    "the game is over, so there is no move to choose",
)
_SOUND, _CARDS, _PLACES, _RULES, _REDEALS, _MOVES, _REMOVED_TOO_EARLY, _WRONG_RANKS, _UNSETTLED, _OVER = range(10)
_IS_CODE = np.isin(np.arange(256), list(RULES_BY_CODE))


def require_sound(states: np.ndarray, unfinished: bool = False) -> np.ndarray:
    """Returns the states, if they are a STATE[n] that the rules allow."""
    if not (isinstance(states, np.ndarray) and states.dtype == STATE and states.ndim == 1):
        raise InputError("a position's state must be the array that the game made, or a copy of it")
    fault, game = _first_fault(states, unfinished)
    if fault:
        raise InputError(_FAULTS[fault].format_map({name: states[name][game].tolist() for name in STATE.names or ()}))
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
    if _range_fault(state):
        raise InputError("invalid game state: a card, a place or a count is out of range")


@inner
def _range_fault(state: State) -> int:
    too_high = tops_from(eight_bytes(state.cards.ctypes.data, DECK // 8) << 32, DECK)  # the last four cards
    for word in range(DECK // 8):
        too_high |= tops_from(eight_bytes(state.cards.ctypes.data, word), DECK)
    if too_high:
        return _CARDS
    if state.left & ~FULL or not PYRAMID_SIZE <= state.gap <= state.seen <= DECK:
        return _PLACES
    if not _IS_CODE[state.rules & 255]:
        return _RULES
    if not 0 <= state.redeals_left <= redeals_of(state):
        return _REDEALS
    if not 0 <= state.moves < MOST_MOVES:
        return _MOVES
    return _SOUND if 0 <= state.legal < 1 << ACTIONS else _UNSETTLED


@inner
def _fault_of(state: State, twin: State) -> int:
    """The `twin` is a copy, which shows whether settling the state would change it."""
    fault = _range_fault(state)
    if fault:
        return fault
    settle(twin)
    if twin.seen != state.seen:
        return _PLACES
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
    return _SOUND if (twin.won, twin.in_play, twin.legal) == (state.won, state.in_play, state.legal) else _UNSETTLED


@kernel
def _first_fault(states: np.ndarray, unfinished: bool) -> tuple[int, int]:
    twin = states[:1].copy()
    for game in range(len(states)):
        twin[0] = states[game]
        fault = _fault_of(states[game], twin[0])
        if fault:
            return fault, game
        if unfinished and not states[game].legal:
            return _OVER, game
    return _SOUND, 0
