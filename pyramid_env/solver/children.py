"""The moves of the search: "draw until these cards are in play, then remove them", each at its earliest time.

Waiting a whole pass for the same removal is never better: removing now and drawing on reaches the same position, with
no more draws. Skipping pairs that an ancestor has `tried` is safe beside the transposition table, because every move
removes a card: a position in the table is never on the current path, so its search is complete. An
overlapping pair is never skipped, since `tried` holds only cards that were free.
"""

import numpy as np

from pyramid_env.game.bits import count, highest, lowest
from pyramid_env.game.board import PYRAMID, clear_free, covered_only_by, free_cards, stock_cards, waste_cards
from pyramid_env.game.cards import DECK, KING
from pyramid_env.game.deadlock import Dealt
from pyramid_env.solver.bounds import fewest_removals
from pyramid_env.solver.nodes import APEX, Node, Search
from pyramid_env.support.jit import inner


@inner
def _optional(search: Search, dealt: Dealt) -> int:
    """The cards whose removal may be a wasted move."""
    return ~dealt.must if search.counts_moves else 0


@inner
def remove_free_kings(search: Search, dealt: Dealt, node: Node) -> None:
    """Remove the free Kings of the pyramid: going early only uncovers more."""
    kings = dealt.of_rank[KING] & ~_optional(search, dealt)
    left = clear_free(node.left, kings & ~APEX if search.apex_waits else kings)
    node.moves += count(node.left ^ left)
    node.left = left


@inner
def push_child(search: Search, stack: np.ndarray, parent: Node, taken: int, tried: int) -> Node:
    child = stack[search.pending]
    search.pending += 1
    child.left = parent.left ^ taken
    child.taken = taken
    child.tried = tried
    child.gap = parent.gap
    child.redeals_left = parent.redeals_left
    child.moves = parent.moves + 1
    child.depth = parent.depth + 1
    return child


@inner
def _push_pairs_of(search: Search, stack: np.ndarray, node: Node, card: int, partners: int, tried: int) -> None:
    """A pair that an ancestor has tried is skipped: the same removals in the other order have already failed."""
    if card & node.tried:
        partners &= ~node.tried
    while partners:
        push_child(search, stack, node, card | partners & -partners, tried)
        partners &= partners - 1


@inner
def _cannot_gain_by_waiting(search: Search, node: Node, place: int, in_play: int) -> bool:
    """Whether all partners of a card are in play. Whichever it would take later, it can take now at no loss.

    A family's two ranks are always equally many, so a line that never removes the card leaves a partner over for it.
    Under `overlap`, a partner that only this card covers is in play for it, and no later pair needs either to stay.
    """
    ends_game = search.apex_waits and (node.left & PYRAMID == APEX or in_play & APEX != 0)
    return search.partners[place] & node.left & ~in_play == 0 and not ends_game


@inner
def _may_stay(search: Search, dealt: Dealt, node: Node, place: int) -> bool:
    """Whether a line that counts its moves may leave a card: neither it nor all of its partners must go."""
    optional, partners = _optional(search, dealt), search.partners[place] & node.left
    return optional >> place & 1 != 0 and (partners == 0 or partners & optional != 0)


@inner
def _push_no_draw(search: Search, dealt: Dealt, stack: np.ndarray, node: Node, free: int, waste_top: int) -> bool:
    """The removals among the free cards and the top of the waste. Returns whether one of them is forced."""
    first = search.pending
    cards = free
    while cards:
        place = highest(cards)
        card = 1 << place
        cards ^= card
        covered = covered_only_by(node.left, place) if dealt.overlap else 0
        in_play = free | waste_top | covered
        partners = search.partners[place] & in_play
        if (
            partners
            and _cannot_gain_by_waiting(search, node, place, in_play)
            and not _may_stay(search, dealt, node, place)
        ):
            search.pending = first
            _push_pairs_of(search, stack, node, card, partners, node.tried)
            return True
        _push_pairs_of(search, stack, node, card, partners & (cards | covered), node.tried)
    if waste_top:
        _push_pairs_of(search, stack, node, waste_top, search.partners[lowest(waste_top)] & free, free)
    kings = (free | waste_top) & dealt.of_rank[KING]
    while kings:
        push_child(search, stack, node, kings & -kings, free)
        kings &= kings - 1
    return False


@inner
def _push_after_draws(search: Search, dealt: Dealt, stack: np.ndarray, node: Node, free: int, waste_top: int) -> None:
    """The removals of each talon card as it comes up, in this pass and then after a redeal."""
    ahead, previous = stock_cards(node.left, node.gap), waste_top
    draws = 0 if search.face_up else 1
    most_draws = search.goal - node.moves - fewest_removals(search, dealt, node.left) if search.counts_moves else DECK
    for redeals in range(min(node.redeals_left, 1) + 1):
        while ahead and draws <= most_draws:
            place = lowest(ahead)
            card = 1 << place
            ahead ^= card
            in_play = (0 if card == waste_top else free) | (previous if search.face_up else 0)
            king = card & dealt.of_rank[KING]
            partners = king | in_play & search.partners[place]
            if partners:
                while partners:
                    child = push_child(search, stack, node, card | partners & -partners, free)
                    child.gap = place
                    child.redeals_left -= redeals
                    child.moves += draws
                    partners &= partners - 1
                # No line needs to draw past such a card, unless removing it is an extra move, as it is face-down.
                optional = not search.face_up and _may_stay(search, dealt, node, place)
                if not optional and _cannot_gain_by_waiting(search, node, place, in_play):
                    return
            previous = card
            draws += 1
        ahead, previous = waste_cards(node.left, node.gap), 0
        draws += 1


@inner
def push_children(search: Search, dealt: Dealt, stack: np.ndarray, node: Node) -> None:
    """Put a node's children on the stack, with pyramid pairs on top and then the earliest."""
    first = search.pending
    free, waste = free_cards(node.left), waste_cards(node.left, node.gap)
    waste_top = 1 << highest(waste) if waste else 0
    if not _push_no_draw(search, dealt, stack, node, free, waste_top):
        _push_after_draws(search, dealt, stack, node, free, waste_top)
    top = search.pending
    for offset in range((top - first) // 2):
        stack[top] = stack[first + offset]
        stack[first + offset] = stack[top - 1 - offset]
        stack[top - 1 - offset] = stack[top]
