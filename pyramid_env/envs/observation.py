"""Observations: one flat array of zeros and ones. Suits never matter, so they are left out."""

import math
from typing import Any

import numpy as np
from gymnasium import spaces

from pyramid_env.game.bits import below, count, lowest
from pyramid_env.game.board import PYRAMID_SIZE, TALON, TALON_SIZE, stock_cards, waste_cards
from pyramid_env.game.cards import COPIES, DECK, KING
from pyramid_env.game.position import Position
from pyramid_env.game.rules import REDEALS
from pyramid_env.game.soundness import require_one, require_sound
from pyramid_env.game.step import SOURCES, State, rank_at
from pyramid_env.game.views import Views
from pyramid_env.support.errors import InputError, require_choice
from pyramid_env.support.jit import inner, kernel

TABLE, MEMORY, ALL = range(3)
MODES = {"table": TABLE, "memory": MEMORY, "all": ALL}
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
_AT_TALON_ROW = np.tile(AT_TALON + KING * np.arange(TALON_SIZE), 2)  # twice round: the waste lies before the stock


def observation_size(mode: str) -> int:
    require_choice("observe", mode, MODES)
    return AT_TALON if mode == "table" else FULL_SIZE


def observation_dtype(dtype: Any) -> str:
    """The name of a type that observations can have."""
    for name in ("int8", "float32"):
        if dtype == name or dtype is getattr(np, name):
            return name
    raise InputError(f"dtype must be int8 or float32, not {dtype!r}")


def observation_space(mode: str, dtype: Any) -> spaces.Box:
    return spaces.Box(0, 1, (observation_size(mode),), np.dtype(dtype).type)


def observation_fields(observation: np.ndarray) -> dict[str, np.ndarray]:
    """Returns named views into an observation, or into a batch: [..., 898], or [..., 534] without the last two.

    They are `pyramid` [28, 13], `in_play` [9, 13], `redeals_left` [3], `stock_size` [25], `waste_size` [25],
    `talon` [24, 13] and `unseen` [13, 4].
    """
    return {
        name: observation[..., start : start + math.prod(shape)].reshape(*observation.shape[:-1], *shape)
        for (name, shape), start in zip(SHAPES.items(), _STARTS, strict=False)
        if start < observation.shape[-1]
    }


def observe(position: Position | Views, mode: str = "memory", dtype: Any = "int8") -> np.ndarray:
    """Returns the env's observation of a `position`: 898 zeros and ones (534 for "table"), or [n, size] for `Views`.

    `mode` is "memory", "table" or "all", and `dtype` is "int8" or "float32". Any other raises `InputError`.
    """
    states = require_sound(position.states) if isinstance(position, Views) else require_one(position.state)
    observations = np.empty((len(states), observation_size(mode)), observation_dtype(dtype))
    write_observations(states, MODES[mode], observations)
    return observations if isinstance(position, Views) else observations[0]


@inner
def write_observation(state: State, mode: int, out: np.ndarray) -> None:
    """An empty place or source writes a 0, which is faster than a branch. An unsigned index saves a test too."""
    left, gap, ranks = state.left, state.gap, state.in_play
    for index in range(len(out)):
        out[index] = 0
    for place in range(PYRAMID_SIZE):
        out[AT_PYRAMID + KING * place + rank_at(state, place) - 1] = left >> place & 1
    for source in range(SOURCES):
        rank = ranks >> 4 * source & 15
        out[AT_IN_PLAY + KING * source + max(rank, 1) - 1] = rank != 0
    waste = count(waste_cards(left, gap))
    out[AT_REDEALS + state.redeals_left] = 1
    out[AT_STOCK_SIZE + count(stock_cards(left, gap))] = 1
    out[AT_WASTE_SIZE + waste] = 1
    if mode == TABLE:
        return
    known = DECK if mode == ALL else state.seen
    shown, row = left & TALON & below(known), np.uint64(TALON_SIZE - waste)
    while shown:
        out[np.uint64(_AT_TALON_ROW[row] + rank_at(state, lowest(shown)) - 1)] = 1
        shown &= shown - 1
        row += np.uint64(1)
    copies = 0  # four bits a rank
    for place in range(known, DECK):
        rank = rank_at(state, place) - 1
        out[AT_UNSEEN + COPIES * rank + ((copies >> (4 * rank)) & 3)] = 1
        copies += 1 << (4 * rank)


@kernel
def write_observations(states: np.ndarray, mode: int, out: np.ndarray) -> None:
    for game in range(len(states)):
        write_observation(states[game], mode, out[game])
