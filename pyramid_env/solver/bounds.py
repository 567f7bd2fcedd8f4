"""Bounds that prune the searches. Each solves a more generous game, so it never rules out a real line."""

from pyramid_env.game.bits import below, count, lowest
from pyramid_env.game.board import PYRAMID, stock_cards
from pyramid_env.game.cards import KING
from pyramid_env.game.deadlock import FAMILIES, Dealt, debt, fewest_stranded, highs, lows
from pyramid_env.solver.nodes import Node, Search
from pyramid_env.support.jit import inner


@inner
def fewest_cards_left(search: Search, dealt: Dealt, left: int) -> int:
    """No line leaves fewer cards on the table."""
    cards = fewest_stranded(dealt, left)
    if not search.face_up:
        # A face-down talon card goes only with a pyramid card, so a family's spare talon pairs stay.
        for family in range(FAMILIES):
            cards += 2 * max(0, -debt(dealt, left, family))
    return cards


@inner
def fewest_removals(dealt: Dealt, left: int) -> int:
    """No win takes fewer moves to remove the pyramid's cards: one for each King and each card of a larger side."""
    moves = count(left & PYRAMID & dealt.of_rank[KING])
    for family in range(FAMILIES):
        moves += max(count(left & PYRAMID & lows(dealt, family)), count(left & PYRAMID & highs(dealt, family)))
    return moves


@inner
def _stock_to_pass(dealt: Dealt, node: Node) -> int:
    """The stock cards that every win draws or removes: all down to the last one that it cannot do without."""
    stock = stock_cards(node.left, node.gap)
    at_hand = node.left & ~stock
    reach = 0
    for rank in range(1, KING):
        needed = count(node.left & PYRAMID & dealt.of_rank[KING - rank]) - count(at_hand & dealt.of_rank[rank])
        if needed > 0:
            supply = stock & dealt.of_rank[rank]
            for _ in range(needed - 1):
                supply &= supply - 1
            reach = max(reach, lowest(supply) + 1)
    return stock & below(reach)


@inner
def fewest_moves(search: Search, dealt: Dealt, node: Node) -> int:
    """No line clears the pyramid in fewer moves."""
    pyramid = node.left & PYRAMID
    passed = _stock_to_pass(dealt, node)
    moves = count(pyramid & dealt.of_rank[KING])
    if not search.face_up:
        moves += count(passed)
        passed = 0
    moves += count(passed & dealt.of_rank[KING])
    for family in range(FAMILIES):
        low, high = count(pyramid & lows(dealt, family)), count(pyramid & highs(dealt, family))
        passed_low, passed_high = count(passed & lows(dealt, family)), count(passed & highs(dealt, family))
        # One move makes a pair inside the pyramid, or takes at most one pyramid card and passes at most one of the
        # stock. This number of inside pairs makes the sum smallest.
        inside = max(0, min(high - passed_low, low - passed_high), debt(dealt, node.left, family))
        moves += inside + max(high - inside, passed_low) + max(low - inside, passed_high)
    return moves
