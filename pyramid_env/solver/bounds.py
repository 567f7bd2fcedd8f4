"""Bounds on the moves of a line that clears the places `dealt.must`.

Each solves a more generous game, so it never rules out a real line. None asks which cards cover which, so all hold
under `overlap` too.
"""

from pyramid_env.game.bits import below, count, highest, lowest
from pyramid_env.game.board import stock_cards
from pyramid_env.game.cards import KING
from pyramid_env.game.deadlock import FAMILIES, Dealt, cost_of, highs, lows
from pyramid_env.solver.nodes import TARGET, Node, Search
from pyramid_env.support.jit import inner


@inner
def _removals_to_target(search: Search, dealt: Dealt, left: int) -> int:
    """No fewer removals bring the cost down far enough."""
    if search.objective != TARGET:
        return 0
    most = 1
    for family in range(FAMILIES + 1):
        most = max(most, dealt.card_costs[family])
    return max(0, cost_of(dealt, left) - search.enough + most - 1) // most


@inner
def fewest_removals(search: Search, dealt: Dealt, left: int) -> int:
    """No line makes fewer: one for each King that must go, and for each such card of a family's larger side."""
    must = left & dealt.must
    moves = count(must & dealt.of_rank[KING])
    for family in range(FAMILIES):
        moves += max(count(must & lows(dealt, family)), count(must & highs(dealt, family)))
    return max(moves, _removals_to_target(search, dealt, left))


@inner
def _stock_to_pass(dealt: Dealt, node: Node) -> int:
    """The stock cards that every line draws or removes: all down to the last one that it cannot do without."""
    stock, must = stock_cards(node.left, node.gap), node.left & dealt.must
    at_hand = node.left & ~stock
    reach = highest(must & stock) + 1
    for rank in range(1, KING):
        needed = count(must & dealt.of_rank[KING - rank]) - count(at_hand & dealt.of_rank[rank])
        if needed > 0:
            supply = stock & dealt.of_rank[rank]
            for _ in range(needed - 1):
                supply &= supply - 1
            reach = max(reach, lowest(supply) + 1)
    return stock & below(reach)


@inner
def fewest_moves(search: Search, dealt: Dealt, node: Node) -> int:
    """No line takes fewer moves."""
    passed = _stock_to_pass(dealt, node)
    if not search.face_up:
        return count(passed) + fewest_removals(search, dealt, node.left)
    must = node.left & dealt.must & ~passed
    moves = count((must | passed) & dealt.of_rank[KING])
    for family in range(FAMILIES):
        low, high = count(must & lows(dealt, family)), count(must & highs(dealt, family))
        passed_low, passed_high = count(passed & lows(dealt, family)), count(passed & highs(dealt, family))
        # One move makes a pair inside `must`, or takes at most one of its cards and passes at most one of the stock.
        # This number of inside pairs makes the sum smallest. `debt` of them are needed, for lack of other partners.
        debt = low - count(node.left & ~must & highs(dealt, family))
        inside = max(0, min(high - passed_low, low - passed_high), debt)
        moves += inside + max(high - inside, passed_low) + max(low - inside, passed_high)
    return max(moves, _removals_to_target(search, dealt, node.left))
