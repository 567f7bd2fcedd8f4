"""The records of a fair search.

A value is a count: of the `orders` in which a position's unseen cards can come, those that best play wins. Counts are
whole numbers, so equal moves are exactly equal. They are floats because 24! fits no integer; from 19 unseen cards on,
they are rounded in the sixteenth digit.
"""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from pyramid_env.game.board import TALON_SIZE
from pyramid_env.game.cards import KING
from pyramid_env.solver.nodes import MOST_CHILDREN, MOST_DEPTH, NODE, Workspace

# The kinds of position: the player chooses a move; an unseen card is being turned; the whole order is known.
CHOICE, CHANCE, KNOWN = range(3)
USELESS = KING + 1  # stands for the rank of a talon card that can never be removed
ORDERS = np.array([float(math.factorial(cards)) for cards in range(TALON_SIZE + 1)])
_MOST_FRAMES = MOST_DEPTH + 3 * TALON_SIZE  # the removals, and each talon card is turned once and drawn at most twice

FRAME = np.dtype(  # a position on the path from the root
    [
        ("kind", np.int64),
        ("unseen", np.int64),  # the places whose cards the player does not know
        ("families", np.int64),  # see `pairing_families`
        ("first_child", np.int64),  # where its children begin on the stack
        ("orders", np.float64),
        ("value", np.float64),  # the best child's so far. For CHANCE, the orders that are not yet found to be lost
        ("parent_floor", np.float64),  # the parent has no use for a value up to this, so an upper bound will do there
        ("floor", np.float64),  # the floor of this round of its search
        ("ceiling", np.float64),  # the value is known to be no higher
        ("ranks_to_try", np.int64),  # CHANCE: a bit for each
        ("rank", np.int64),  # CHANCE: the one being tried
        ("copies", np.int64),  # CHANCE: the unseen cards that have it
        ("in_table", np.bool_),  # whether it has a key, and its value is kept
        ("key", np.int64, 3),
        ("time", np.int64),  # KNOWN: how far the draws have come. The key leaves it out
        ("won_before", np.int64),  # KNOWN: the table has these cards as won at any earlier time,
        ("lost_from", np.int64),  # and as lost from this time on
    ],
    align=True,
)
Frame: TypeAlias = Any  # one FRAME record

ENTRY = np.dtype([("key", np.int64, 3), ("value", np.float64)])


class FairWorkspace(NamedTuple):
    """The memory of one fair search at a time."""

    search: np.ndarray  # SEARCH[1]
    dealt: np.ndarray  # DEALT[1]
    table: np.ndarray  # ENTRY[]
    stack: np.ndarray  # NODE[]: the children still to try
    path: np.ndarray  # NODE[]: the cards of each frame
    frames: np.ndarray  # FRAME[]: the first stands for the caller
    depth: np.ndarray  # int64[1]: the current frame
    win_shares: np.ndarray  # float[unseen cards, rank]: the share of orders won after that rank, as a moving average


def fair_workspace(space: Workspace) -> FairWorkspace:
    """It takes over the ordinary solver's memory, so that one limit covers both."""
    words = ENTRY.itemsize // space.arena.itemsize
    return FairWorkspace(
        space.search,
        space.dealt,
        space.arena[: len(space.arena) // words * words].view(ENTRY),
        np.empty(2 * MOST_DEPTH * MOST_CHILDREN, NODE),
        np.empty(_MOST_FRAMES, NODE),
        np.empty(_MOST_FRAMES, FRAME),
        np.zeros(1, np.int64),
        np.ones((TALON_SIZE + 1, USELESS + 1)),
    )
