"""The geometry of the cards, on sets of places.

A place is where a card was dealt; cards never move between places. `left` has one bit for each place that still holds
its card.

                 0
               1   2
             3   4   5                 diagonal d holds the d-th card of each row:
           6   7   8   9               diagonal 0 is 0 1 3 6 10 15 21,
        10  11  12  13  14             diagonal 6 is 27 alone
      15  16  17  18  19  20
    21  22  23  24  25  26  27

    28 29 ... | ... 50 51              the talon: waste before the `gap`, stock from it on

A draw moves the gap past one card, and a redeal moves it back to 28.
"""

import numpy as np

from pyramid_env.game.bits import below, highest, lowest
from pyramid_env.game.cards import DECK
from pyramid_env.support.jit import inner

ROWS = 7
PYRAMID_SIZE = 28
TALON_SIZE = DECK - PYRAMID_SIZE
FULL = (1 << DECK) - 1
PYRAMID = (1 << PYRAMID_SIZE) - 1
TALON = FULL - PYRAMID
NOWHERE = -1

ROW = np.array([row for row in range(ROWS) for _ in range(row + 1)])
COLUMN = np.array([column for row in range(ROWS) for column in range(row + 1)])


def _places(where: np.ndarray) -> int:
    return sum(1 << int(place) for place in np.flatnonzero(where))


DIAGONALS = np.array([_places(np.equal(COLUMN, diagonal)) for diagonal in range(ROWS)])
_UNDER = (COLUMN[:, None] <= COLUMN) & ((ROW - COLUMN)[:, None] <= ROW - COLUMN) & ~np.eye(PYRAMID_SIZE, dtype=bool)
# For each pyramid place: the places that must be cleared before it, and those that must wait for it.
BLOCKERS = np.array([_places(row) for row in _UNDER])
BLOCKED = np.array([_places(column) for column in _UNDER.T])
# The places that each one covers directly, and those that cover it directly.
COVERED = np.array([_places(column & np.equal(ROW, row - 1)) for column, row in zip(_UNDER.T, ROW, strict=True)])
COVERS = np.array([_places(COVERED >> place & 1) for place in range(PYRAMID_SIZE)])
_ROWS_DOWN_TO = np.array([0, *ROW + 1])


@inner
def rows_left(left: int) -> int:
    """The rows of the pyramid that still hold a card."""
    return _ROWS_DOWN_TO[highest(left & PYRAMID) + 1]


@inner
def free_cards(left: int) -> int:
    """The pyramid places whose card is there and uncovered."""
    covered = 0
    for row in range(ROWS - 1):
        covered |= ((left >> (row + 1)) | (left >> (row + 2))) & (((2 << row) - 1) << (row * (row + 1) // 2))
    return left & PYRAMID & ~covered


@inner
def covered_only_by(left: int, place: int) -> int:
    """The places that the free card at `place` covers and no other card does. Under `overlap` it may pair with them."""
    neighbours_gone = (~left & 1 << place >> 1) | (~left & 2 << place) >> 1
    return neighbours_gone >> ROW[place] & COVERED[place]


@inner
def clear_free(left: int, wanted: int) -> int:
    """What is left after removing the `wanted` pyramid cards, for as long as any of them is free."""
    while True:
        ready = free_cards(left) & wanted
        if not ready:
            return left
        left ^= ready


@inner
def waste_cards(left: int, gap: int) -> int:
    return left & TALON & below(gap)


@inner
def stock_cards(left: int, gap: int) -> int:
    return left & ~below(gap)


@inner
def stock_top(left: int, gap: int) -> int:
    stock = stock_cards(left, gap)
    return lowest(stock) if stock else NOWHERE
