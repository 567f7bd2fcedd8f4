"""The cards and the names of moves. A whole line takes one compiled pass."""

from collections.abc import Iterable

import numpy as np

from pyramid_env.game.bits import highest, lowest
from pyramid_env.game.board import COLUMN, PYRAMID_SIZE, stock_cards
from pyramid_env.game.cards import DECK, card_name
from pyramid_env.game.soundness import require_one
from pyramid_env.game.step import is_legal, removed_by, step
from pyramid_env.support.errors import InputError
from pyramid_env.support.jit import kernel

_DRAW, _REDEAL = DECK, DECK + 1  # in place of a card
_WORDS = [*map(card_name, range(DECK)), "draw", "redeal"]


def move_names(state: np.ndarray, actions: Iterable[int]) -> list[str]:
    """For legal actions, played in turn from STATE[1]."""
    line, cards = _line_places(require_one(state).copy(), np.fromiter(actions, np.int64)), state["cards"][0]
    words = np.append(cards, (_DRAW, _REDEAL))[line].tolist()
    return [_WORDS[a] if a == b else f"{_WORDS[a]} {_WORDS[b]}" for a, b in words]


def action_places(state: np.ndarray, action: int) -> tuple[int, ...]:
    """The two, one or no places that a legal action clears in STATE[1], in the order of the move's name."""
    (places,) = _line_places(require_one(state).copy(), np.array([action], np.int64)).tolist()
    return tuple(place for place in dict.fromkeys(places) if place < DECK)


@kernel
def _line_places(states: np.ndarray, actions: np.ndarray) -> np.ndarray:
    """int64[n, 2]. A pair is named from left to right: the pyramid, the waste, the stock. All else comes twice."""
    state, places = states[0], np.empty((len(actions), 2), np.int64)
    for move in range(len(actions)):
        if not is_legal(state, actions[move]):
            raise InputError("no legal line of play has these actions")
        removed = removed_by(state, actions[move])
        first, second = lowest(removed), highest(removed)
        if not removed:
            first = second = _DRAW if stock_cards(state.left, state.gap) else _REDEAL
        elif second < PYRAMID_SIZE and COLUMN[second] <= COLUMN[first]:
            first, second = second, first
        places[move, 0], places[move, 1] = first, second
        step(state, actions[move])
    return places
