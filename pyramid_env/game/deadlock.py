"""The order-free relaxation: what could be cleared if every talon card were always at hand.

It reads which cards are left and never the talon's order, so fair agents may use it too.

The cards of two ranks that add up to 13 form a family; family f holds ranks f + 1 ("low") and 12 - f ("high"). If the
pyramid has more low cards than the talon has high ones, the difference is the family's debt: that many pairs must be
made inside the pyramid. A family without debt never gets in the way, so only families in debt are searched.
"""

from typing import Any, TypeAlias

import numpy as np

from pyramid_env.game.bits import count, lowest
from pyramid_env.game.board import PYRAMID, PYRAMID_SIZE, TALON, clear_free, free_cards
from pyramid_env.game.cards import DECK, KING
from pyramid_env.game.step import State, rank_at
from pyramid_env.support.jit import inner, kernel

FAMILIES = 6
# A node is a pyramid (28 bits) and each family's debt (3 bits). A memo entry is a deal's stamp, a node and its value.
_DEBT_BITS, _VALUE_BITS = 3, 6
_NODE_BITS = PYRAMID_SIZE + _DEBT_BITS * FAMILIES
_STAMPS = 1 << (63 - _NODE_BITS - _VALUE_BITS)
_MEMO_BITS = 12
_MOST_PENDING = 12 * PYRAMID_SIZE

DEALT = np.dtype(
    [
        ("of_rank", np.int64, KING + 1),  # the places dealt each rank
        ("stamp", np.int64),
        ("pyramid_only", np.bool_),  # whether stranded cards count without their partners in the talon
        ("memo", np.int64, 1 << _MEMO_BITS),
        ("pending", np.int64, _MOST_PENDING),
    ],
    align=True,
)
Dealt: TypeAlias = Any  # one DEALT record: where each rank was dealt, and the search's memory


@kernel
def load_deal(dealt: Dealt, state: State) -> None:
    """Point a DEALT at a deal."""
    for rank in range(KING + 1):
        dealt.of_rank[rank] = 0
    for place in range(DECK):
        dealt.of_rank[rank_at(state, place)] |= 1 << place
    dealt.pyramid_only = False
    dealt.stamp += 1
    if dealt.stamp == _STAMPS:
        dealt.stamp = 1
        for slot in range(1 << _MEMO_BITS):
            dealt.memo[slot] = 0


@inner
def lows(dealt: Dealt, family: int) -> int:
    return dealt.of_rank[family + 1]


@inner
def highs(dealt: Dealt, family: int) -> int:
    return dealt.of_rank[KING - 1 - family]


@inner
def debt(dealt: Dealt, left: int, family: int) -> int:
    """The pairs that a family must make inside the pyramid. Negative when it has talon pairs to spare."""
    return count(left & PYRAMID & lows(dealt, family)) - count(left & TALON & highs(dealt, family))


@inner
def _debt_unit(family: int) -> int:
    return 1 << (PYRAMID_SIZE + _DEBT_BITS * family)


@inner
def _debt_at(node: int, family: int) -> int:
    return (node >> (PYRAMID_SIZE + _DEBT_BITS * family)) & 7


@inner
def _remove_easy_cards(dealt: Dealt, node: int) -> int:
    """Remove Kings and the cards of families without debt, for as long as any is free."""
    easy = dealt.of_rank[KING]
    for family in range(FAMILIES):
        if _debt_at(node, family) == 0:
            easy |= lows(dealt, family) | highs(dealt, family)
    return node & ~PYRAMID | clear_free(node & PYRAMID, easy)


@inner
def _slot(node: int) -> int:
    return ((node * 0x2545F4914F6CDD1D) >> (64 - _MEMO_BITS)) & ((1 << _MEMO_BITS) - 1)


@inner
def _look_up(dealt: Dealt, node: int) -> int:
    """A node's value, or -1 if it is not in the memo."""
    if node == 0:
        return 0
    entry = dealt.memo[_slot(node)]
    return entry & ((1 << _VALUE_BITS) - 1) if entry >> _VALUE_BITS == dealt.stamp << _NODE_BITS | node else -1


@inner
def _stranded_by_stopping(dealt: Dealt, pyramid: int) -> int:
    """The cards lost by stopping here: the pyramid's Kings, and a pair for each card of a family's larger side."""
    if dealt.pyramid_only:
        return count(pyramid)
    cards = count(pyramid & dealt.of_rank[KING])
    for family in range(FAMILIES):
        cards += 2 * max(count(pyramid & lows(dealt, family)), count(pyramid & highs(dealt, family)))
    return cards


@inner
def _push_children(dealt: Dealt, node: int, top: int) -> int:
    pyramid = node & PYRAMID
    free = free_cards(pyramid)
    for family in range(FAMILIES):
        for side in (lows(dealt, family), highs(dealt, family)):
            singles = free & side if count(pyramid & side) > _debt_at(node, family) else 0
            while singles:
                dealt.pending[top] = node ^ (singles & -singles)
                top += 1
                singles &= singles - 1
    for family in range(FAMILIES):
        low = free & lows(dealt, family)
        while low:
            high = free & highs(dealt, family)
            while high:
                dealt.pending[top] = (node ^ (1 << lowest(low)) ^ (1 << lowest(high))) - _debt_unit(family)
                top += 1
                high &= high - 1
            low &= low - 1
    return top


@inner
def fewest_stranded(dealt: Dealt, left: int) -> int:
    """A lower bound on the cards that the pyramid's structure keeps on the table. 0 means no deadlock."""
    root = left & PYRAMID
    for family in range(FAMILIES):
        root += max(0, debt(dealt, left, family)) * _debt_unit(family)
    return _search(dealt, root)


@inner
def family_can_clear(dealt: Dealt, left: int, family: int) -> bool:
    """Whether one family's cards could all leave the pyramid, if no other family were in the way."""
    return _search(dealt, (left & PYRAMID) + max(0, debt(dealt, left, family)) * _debt_unit(family)) == 0


@kernel
def _search(dealt: Dealt, root: int) -> int:
    root = _remove_easy_cards(dealt, root)
    value = _look_up(dealt, root)
    if value >= 0:
        return value

    # Depth first. Under its children lies a node's marker: the node and its parent's best value so far, inverted.
    value = DECK
    dealt.pending[0] = root
    top = 1
    while top:
        top -= 1
        item = dealt.pending[top]
        if item < 0:
            node = ~item >> _VALUE_BITS
            dealt.memo[_slot(node)] = (dealt.stamp << _NODE_BITS | node) << _VALUE_BITS | value
            value = min(value, ~item & ((1 << _VALUE_BITS) - 1))
        elif value > 0:
            node = _remove_easy_cards(dealt, item)
            known = _look_up(dealt, node)
            if known >= 0:
                value = min(value, known)
            else:
                dealt.pending[top] = ~(node << _VALUE_BITS | value)
                value = _stranded_by_stopping(dealt, node & PYRAMID)
                top = _push_children(dealt, node, top + 1)
    return value
