"""Observations: one flat int8 array of zeros and ones. Suits never matter, so they are left out."""

import math

import numpy as np
from gymnasium import spaces

from pyramid_env.errors import require_choice
from pyramid_env.game.bits import count, lowest
from pyramid_env.game.board import NOWHERE, PYRAMID, PYRAMID_SIZE, TALON_SIZE, stock_cards, waste_cards
from pyramid_env.game.cards import DECK, KING, SUITS
from pyramid_env.game.position import Position
from pyramid_env.game.rules import REDEALS
from pyramid_env.game.soundness import require_one, require_sound
from pyramid_env.game.step import SOURCES, State, rank_at, source_place
from pyramid_env.game.views import Views
from pyramid_env.jit import inner, kernel

TABLE, MEMORY, ALL = range(3)
MODES = {"table": TABLE, "memory": MEMORY, "all": ALL}
COPIES = len(SUITS)
SHAPES = {
    "pyramid": (PYRAMID_SIZE, KING),  # each place's rank
    "in_play": (SOURCES, KING),  # the rank that each source offers
    "redeals_left": (len(REDEALS),),
    "stock_size": (TALON_SIZE + 1,),
    "waste_size": (TALON_SIZE + 1,),
    # "table" ends here.
    "talon": (TALON_SIZE, KING),  # the stock from row 0 (its top) on; the waste ends in the last row (its top)
    "unseen": (KING, COPIES),  # for each rank, a 1 for each unseen copy
}
_STARTS = np.cumsum([0, *map(math.prod, SHAPES.values())]).tolist()
AT_PYRAMID, AT_IN_PLAY, AT_REDEALS, AT_STOCK_SIZE, AT_WASTE_SIZE, AT_TALON, AT_UNSEEN, FULL_SIZE = _STARTS


def observation_size(mode: str) -> int:
    require_choice("observe", mode, MODES)
    return AT_TALON if mode == "table" else FULL_SIZE


def observation_space(mode: str) -> spaces.Box:
    return spaces.Box(0, 1, (observation_size(mode),), np.int8)


def observation_fields(observation: np.ndarray) -> dict[str, np.ndarray]:
    """Named views into one observation, or into a batch of them."""
    return {
        name: observation[..., start : start + math.prod(shape)].reshape(*observation.shape[:-1], *shape)
        for (name, shape), start in zip(SHAPES.items(), _STARTS, strict=False)
        if start < observation.shape[-1]
    }


def observe(position: Position | Views, mode: str = "memory") -> np.ndarray:
    """The observation that the env would give for a game or a view, or one row for each of many views."""
    states = require_sound(position.states) if isinstance(position, Views) else require_one(position.state)
    observations = np.zeros((len(states), observation_size(mode)), np.int8)
    write_observations(states, MODES[mode], observations)
    return observations if isinstance(position, Views) else observations[0]


@inner
def _write_talon(state: State, cards: int, row: int | np.int64, known: int, out: np.ndarray) -> None:
    while cards and lowest(cards) < known:
        out[AT_TALON + KING * row + rank_at(state, lowest(cards)) - 1] = 1
        cards &= cards - 1
        row += 1


@inner
def write_observation(state: State, mode: int, out: np.ndarray) -> None:
    """Set the ones of an observation that starts as zeros."""
    pyramid = state.left & PYRAMID
    while pyramid:
        place = lowest(pyramid)
        out[AT_PYRAMID + KING * place + rank_at(state, place) - 1] = 1
        pyramid &= pyramid - 1
    for source in range(SOURCES):
        place = source_place(state, source)
        if place != NOWHERE:
            out[AT_IN_PLAY + KING * source + rank_at(state, place) - 1] = 1
    stock, waste = stock_cards(state.left, state.gap), waste_cards(state.left, state.gap)
    out[AT_REDEALS + state.redeals_left] = 1
    out[AT_STOCK_SIZE + count(stock)] = 1
    out[AT_WASTE_SIZE + count(waste)] = 1
    if mode == TABLE:
        return
    known = DECK if mode == ALL else state.seen
    _write_talon(state, stock, np.int64(0), known, out)
    _write_talon(state, waste, TALON_SIZE - count(waste), known, out)
    copies = 0  # four bits a rank
    for place in range(known, DECK):
        rank = rank_at(state, place) - 1
        out[AT_UNSEEN + COPIES * rank + ((copies >> (4 * rank)) & 3)] = 1
        copies += 1 << (4 * rank)


@kernel
def write_observations(states: np.ndarray, mode: int, out: np.ndarray) -> None:
    for game in range(len(states)):
        write_observation(states[game], mode, out[game])
