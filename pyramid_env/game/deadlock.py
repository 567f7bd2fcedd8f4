"""The order-free relaxation: what could be cleared if every talon card were always at hand.

It reads which cards are left and never the talon's order, so fair agents may use it too.

The cards of two ranks that add up to 13 form a family; family f holds ranks f + 1 ("low") and 12 - f ("high"). If the
pyramid has more low cards than the talon has high ones, the difference is the family's debt: that many pairs must be
made inside the pyramid. A family without debt never gets in the way, so only families in debt are searched.

Removing a card never takes a pair away from two others, under `overlap` either, so easy cards can go first. Every win
clears the pyramid, so a deadlock loses under `win="all"` too.
"""

from typing import Any, TypeAlias

import numpy as np

from pyramid_env.game.bits import count, lowest
from pyramid_env.game.board import (
    FULL,
    PYRAMID,
    PYRAMID_SIZE,
    ROWS,
    TALON,
    clear_free,
    covered_only_by,
    free_cards,
    rows_left,
)
from pyramid_env.game.cards import DECK, KING
from pyramid_env.game.step import State, cards_to_clear, has_overlap, is_face_up, rank_at
from pyramid_env.support.jit import inner, kernel

FAMILIES = 6
ALL_FAMILIES = (1 << FAMILIES) - 1  # a bit for each
# A node is a pyramid (28 bits) and each family's debt (3 bits). A memo entry is a deal's stamp, a node and its value.
_DEBT_BITS, _VALUE_BITS = 3, 9
MOST_COST = (1 << _VALUE_BITS) - 1
_NODE_BITS = PYRAMID_SIZE + _DEBT_BITS * FAMILIES
_STAMPS = 1 << (63 - _NODE_BITS - _VALUE_BITS)
_MEMO_BITS = 12
_MOST_PENDING = 32 * PYRAMID_SIZE

DEALT = np.dtype(
    [
        ("of_rank", np.int64, KING + 1),  # the places dealt each rank
        ("stamp", np.int64),
        ("overlap", np.bool_),
        ("spare_pairs_count", np.bool_),  # for a face-down stock, whose cards cannot pair with each other
        # What it costs if cards stay: by default 1 a card. The solver may set these before its first question.
        ("pyramid_only", np.bool_),  # 1 for each pyramid card, and nothing for their partners in the talon
        ("card_costs", np.int64, FAMILIES + 1),  # for a pair of each family, and last for a King
        ("row_costs", np.int64, ROWS + 1),  # by the number of rows that stay
        ("must", np.int64),  # MOST_COST if one of these places is not cleared
        ("memo", np.int64, 1 << _MEMO_BITS),
        ("pending", np.int64, _MOST_PENDING),
    ],
    align=True,
)
Dealt: TypeAlias = Any  # one DEALT record: where each rank was dealt, and the search's memory


@kernel
def load_deal(dealt: Dealt, state: State) -> None:
    """Point a DEALT at a deal."""
    dealt.of_rank[:] = 0
    for place in range(DECK):
        dealt.of_rank[rank_at(state, place)] |= 1 << place
    dealt.overlap = has_overlap(state)
    dealt.spare_pairs_count = cards_to_clear(state) == FULL and not is_face_up(state)
    dealt.pyramid_only, dealt.must = False, 0
    dealt.card_costs[:], dealt.card_costs[FAMILIES], dealt.row_costs[:] = 2, 1, 0
    dealt.stamp += 1
    if dealt.stamp == _STAMPS:
        dealt.stamp, dealt.memo[:] = 1, 0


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
    return entry & MOST_COST if entry >> _VALUE_BITS == dealt.stamp << _NODE_BITS | node else -1


@inner
def cost_of(dealt: Dealt, cards: int) -> int:
    """The least that it costs if these cards stay: the rows, the Kings, and a pair for each card of a larger side."""
    if dealt.pyramid_only:
        return count(cards & PYRAMID)
    cost = dealt.row_costs[rows_left(cards)] + dealt.card_costs[FAMILIES] * count(cards & dealt.of_rank[KING])
    for family in range(FAMILIES):
        cost += dealt.card_costs[family] * max(count(cards & lows(dealt, family)), count(cards & highs(dealt, family)))
    return cost


@inner
def _push_each(dealt: Dealt, node: int, cards: int, top: int) -> int:
    """Push the node without each of the cards in turn. Returns the new top."""
    while cards:
        dealt.pending[top] = node ^ cards & -cards
        top += 1
        cards &= cards - 1
    return top


@inner
def _push_children(dealt: Dealt, node: int, top: int) -> int:
    pyramid = node & PYRAMID
    free = free_cards(pyramid)
    for family in range(FAMILIES):
        for side in (lows(dealt, family), highs(dealt, family)):
            singles = free & side if count(pyramid & side) > _debt_at(node, family) else 0
            top = _push_each(dealt, node, singles, top)
    for family in range(FAMILIES):
        low = free & lows(dealt, family)
        while low:
            top = _push_each(dealt, (node ^ low & -low) - _debt_unit(family), free & highs(dealt, family), top)
            low &= low - 1
    for family in range(FAMILIES if dealt.overlap else 0):
        for side, other in ((lows(dealt, family), highs(dealt, family)), (highs(dealt, family), lows(dealt, family))):
            cards = free & side
            while cards:
                covered = covered_only_by(pyramid, lowest(cards)) & other
                top = _push_each(dealt, (node ^ cards & -cards) - _debt_unit(family), covered, top)
                cards &= cards - 1
    return top


@inner
def fewest_stranded(dealt: Dealt, left: int, families: int = ALL_FAMILIES) -> int:
    """A lower bound on the cost of the cards that no order of the talon can remove. 0 means no deadlock.

    A face-down talon card goes only with a pyramid card, so a family's spare talon pairs stay.
    """
    root, spare = left & PYRAMID, 0
    for family in range(FAMILIES):
        root += max(0, debt(dealt, left, family)) * _debt_unit(family) if families >> family & 1 else 0
    for family in range(FAMILIES if dealt.spare_pairs_count else 0):
        spare += max(0, -debt(dealt, left, family)) * dealt.card_costs[family] if families >> family & 1 else 0
    return spare + _search(dealt, root)


@inner
def family_can_clear(dealt: Dealt, left: int, family: int) -> bool:
    """Whether one family's cards could go as far as a win needs, if no other family were in the way."""
    return fewest_stranded(dealt, left, 1 << family) == 0


@kernel
def _search(dealt: Dealt, root: int) -> int:
    root = _remove_easy_cards(dealt, root)
    value = _look_up(dealt, root)
    if value >= 0:
        return value

    # Depth first. Under its children lies a node's marker: the node and its parent's best value so far, inverted.
    value = MOST_COST
    dealt.pending[0] = root
    top = 1
    while top:
        top -= 1
        item = dealt.pending[top]
        if item < 0:
            node = ~item >> _VALUE_BITS
            dealt.memo[_slot(node)] = (dealt.stamp << _NODE_BITS | node) << _VALUE_BITS | value
            value = min(value, ~item & MOST_COST)
        elif value > 0:
            node = _remove_easy_cards(dealt, item)
            known = _look_up(dealt, node)
            if known >= 0:
                value = min(value, known)
            else:
                dealt.pending[top] = ~(node << _VALUE_BITS | value)
                first, top = top + 1, _push_children(dealt, node, top + 1)
                # Going on never costs more than stopping, so only a dead end needs its cost.
                stops = top == first and node & PYRAMID & dealt.must == 0
                value = cost_of(dealt, node & PYRAMID) if stops else MOST_COST
    return value
