"""The names of a whole line of moves, in one compiled pass."""

from collections.abc import Iterable

import numpy as np

from pyramid_env.game.board import stock_cards
from pyramid_env.game.cards import DECK, card_name
from pyramid_env.game.soundness import require_one
from pyramid_env.game.step import ACTION_SOURCES, DRAW, is_legal, source_place, step
from pyramid_env.support.errors import InputError
from pyramid_env.support.jit import kernel

_DRAW, _REDEAL = DECK, DECK + 1
_WORDS = [*map(card_name, range(DECK)), "draw", "redeal"]


def move_names(state: np.ndarray, actions: Iterable[int]) -> list[str]:
    """For legal actions, played in turn from STATE[1]."""
    line = np.array(list(actions), np.int64)
    words = np.empty((len(line), 2), np.int64)
    if not _name_line(require_one(state).copy(), line, words):
        raise InputError("no legal line of play has these actions")
    return [_WORDS[a] if a == b else f"{_WORDS[a]} {_WORDS[b]}" for a, b in words.tolist()]


@kernel
def _name_line(states: np.ndarray, actions: np.ndarray, words: np.ndarray) -> bool:
    state = states[0]
    for move in range(len(actions)):
        if not is_legal(state, actions[move]):
            return False
        for side in range(2):
            if actions[move] == DRAW:
                words[move, side] = _DRAW if stock_cards(state.left, state.gap) else _REDEAL
            else:
                words[move, side] = state.cards[source_place(state, ACTION_SOURCES[actions[move], side])]
        step(state, actions[move])
    return True
