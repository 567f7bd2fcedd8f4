"""The records of a search."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pyramid_env.game.cards import DECK
from pyramid_env.game.deadlock import DEALT
from pyramid_env.solver.transpositions import SMALLEST

# SCORE seeks the least cost of the cards that stay, and TARGET the fewest moves to a cost that is low enough.
WIN, SHORTEST, SCORE, CLEAR, TARGET = range(5)
OBJECTIVES = ("win", "shortest", "score", "clear", "rank")
APEX = 1
_CACHE_LINE = 64  # bytes
MOST_DEPTH = 32  # a line has at most 24 pairs and 4 Kings
MOST_CHILDREN = 84  # 12 free and 12 overlapping pairs in the pyramid, 28 of pyramid and talon, 23 in the talon, 5 Kings

NODE = np.dtype(
    [
        ("left", np.int64),
        ("taken", np.int64),  # the pair or King that led here
        ("tried", np.int64),  # pyramid cards among which an ancestor has tried every pair
        ("gap", np.int16),
        ("redeals_left", np.int16),
        ("moves", np.int16),  # single moves since the root, draws included
        ("depth", np.int16),
    ],
    align=True,
)
Node: TypeAlias = Any  # one NODE record

SEARCH = np.dtype(
    [
        ("objective", np.int64),
        ("face_up", np.bool_),
        ("goal", np.int64),  # SHORTEST, TARGET: the most moves allowed. SCORE, CLEAR: the least cost so far
        ("enough", np.int64),  # SCORE, TARGET: a cost that is low enough
        ("to_clear", np.int64),  # the game ends when these places are cleared
        ("apex_waits", np.bool_),  # whether removing the apex can end the game too early
        ("counts_moves", np.bool_),
        ("pending", np.int64),  # the height of the stack of nodes
        ("nodes", np.int64),
        ("table_size", np.int64),
        ("table_entries", np.int64),
        ("may_pair", np.int64),  # the talon cards that may pair with each other
        ("ranks", np.int64, DECK),  # of the card at each place
        ("partners", np.int64, DECK),  # for each place, the places of the cards that make 13 with it
        ("path_left", np.int64, MOST_DEPTH),  # the nodes from the root to the current one
        ("path_taken", np.int64, MOST_DEPTH),
        ("line_left", np.int64, MOST_DEPTH),  # the best path found
        ("line_taken", np.int64, MOST_DEPTH),
        ("line_length", np.int64),
    ],
    align=True,
)
Search: TypeAlias = Any  # one SEARCH record


class Workspace(NamedTuple):
    """The memory of one search at a time."""

    search: np.ndarray  # SEARCH[1]
    dealt: np.ndarray  # DEALT[1]
    stack: np.ndarray  # NODE[]: slot 0 holds the current node, the rest those still to try
    arena: np.ndarray  # int64[]: the table. Pages that it never reaches cost no memory


def new_workspace(megabytes: float) -> Workspace:
    size = max(SMALLEST, int(megabytes * 2**20) // 8)
    spare = np.empty(size + _CACHE_LINE // 8, np.int64)
    arena = spare[-spare.ctypes.data % _CACHE_LINE // 8 :][:size]  # so that no bucket lies across two cache lines
    return Workspace(np.zeros(1, SEARCH), np.zeros(1, DEALT), np.zeros(MOST_DEPTH * MOST_CHILDREN, NODE), arena)
