"""The cards and the names of moves. A whole line takes one compiled pass."""

from collections.abc import Iterable

import numpy as np

from pyramid_env.game.bits import highest, lowest
from pyramid_env.game.board import COLUMN, NOWHERE, PYRAMID_SIZE, stock_cards
from pyramid_env.game.cards import DECK, card_name
from pyramid_env.game.soundness import require_one
from pyramid_env.game.step import State, is_legal, removed_by, step
from pyramid_env.support.errors import InputError
from pyramid_env.support.jit import inner, kernel

_DRAW, _REDEAL = DECK, DECK + 1
_WORDS = [*map(card_name, range(DECK)), "draw", "redeal"]


def move_names(state: np.ndarray, actions: Iterable[int]) -> list[str]:
    """For legal actions, played in turn from STATE[1]."""
    line = np.array(list(actions), np.int64)
    words = np.empty((len(line), 2), np.int64)
    if not _name_line(require_one(state).copy(), line, words):
        raise InputError("no legal line of play has these actions")
    return [_WORDS[a] if a == b else f"{_WORDS[a]} {_WORDS[b]}" for a, b in words.tolist()]


def action_places(state: np.ndarray, action: int) -> tuple[int, ...]:
    """The two, one or no places that a legal action clears in STATE[1], in the order of the move's name."""
    return tuple(place for place in dict.fromkeys(_action_places(require_one(state), action)) if place != NOWHERE)


@inner
def _named_places(state: State, action: int) -> tuple[int, int]:
    """A pair is named from left to right: the pyramid, the waste, the stock. A King's place comes twice."""
    removed = removed_by(state, action)
    if not removed:
        return NOWHERE, NOWHERE
    low, high = lowest(removed), highest(removed)
    return (high, low) if high < PYRAMID_SIZE and COLUMN[high] <= COLUMN[low] else (low, high)


@kernel
def _action_places(states: np.ndarray, action: int) -> tuple[int, int]:
    return _named_places(states[0], action)


@kernel
def _name_line(states: np.ndarray, actions: np.ndarray, words: np.ndarray) -> bool:
    state = states[0]
    for move in range(len(actions)):
        if not is_legal(state, actions[move]):
            return False
        first, second = _named_places(state, actions[move])
        if first == NOWHERE:
            words[move, 0] = words[move, 1] = _DRAW if stock_cards(state.left, state.gap) else _REDEAL
        else:
            words[move, 0], words[move, 1] = state.cards[first], state.cards[second]
        step(state, actions[move])
    return True
