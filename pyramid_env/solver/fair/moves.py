"""The moves of the search while some cards are unseen: single moves, since each draw may show something new.

The ordinary solver's rules do not hold here. Waiting can pay, because it shows a card.
"""

import numpy as np

from pyramid_env.game.bits import count, highest, lowest
from pyramid_env.game.board import PYRAMID_SIZE, covered_only_by, free_cards, stock_cards, waste_cards
from pyramid_env.game.deadlock import Dealt
from pyramid_env.solver.children import push_child
from pyramid_env.solver.nodes import Node, Search
from pyramid_env.support.jit import inner


@inner
def talon_tops(search: Search, node: Node) -> tuple[int, int]:
    """The cards that the waste and the stock have in play, each as a set of places."""
    waste, stock = waste_cards(node.left, node.gap), stock_cards(node.left, node.gap)
    return 1 << highest(waste) if waste else 0, stock & -stock if search.face_up else 0


@inner
def _push_pairs(search: Search, stack: np.ndarray, node: Node, card: int, partners: int, waiting: int) -> None:
    stock = stock_cards(node.left, node.gap)
    while partners:
        child = push_child(search, stack, node, card | partners & -partners, waiting)
        if child.taken & stock:
            child.gap = lowest(stock) + 1
        partners &= partners - 1


@inner
def push_single_moves(search: Search, dealt: Dealt, stack: np.ndarray, node: Node) -> None:
    """Put a node's children on the stack, with the draw at the bottom.

    A pair inside the pyramid can be made at any later time, with more known. So it waits until a talon card needs a
    card that it uncovers. After one, `node.tried` holds the cards that were free before, which must not move next.
    An overlapping pair can wait too, since no other removal spoils it. Pyramid pairs may always follow one another, so
    those that only the win needs come last, under `win="all"` as well.
    """
    free, stock = free_cards(node.left), stock_cards(node.left, node.gap)
    waste_top, stock_top = talon_tops(search, node)

    # The last two cards of a family have no other use. Removing them only uncovers more, and shows cards no later.
    # Under `overlap`, neither can be part of another pair; under `win="all"`, they have to go anyway.
    cards = in_play = free | waste_top | stock_top
    while cards:
        partners = search.partners[lowest(cards)] & node.left
        if count(partners) == 1 and partners & in_play:
            _push_pairs(search, stack, node, cards & -cards, partners, 0)
            return
        cards &= cards - 1

    if not node.tried and (stock or node.redeals_left):
        child = push_child(search, stack, node, 0, 0)
        child.gap = lowest(stock) + 1 if stock else PYRAMID_SIZE
        child.redeals_left -= int(not stock)
    cards = free
    while cards:
        covered = covered_only_by(node.left, lowest(cards)) if dealt.overlap else 0
        partners = search.partners[lowest(cards)] & (cards | covered)
        _push_pairs(search, stack, node, cards & -cards, partners, node.tried if node.tried else free)
        cards &= cards - 1
    if stock_top and not node.tried:
        _push_pairs(search, stack, node, stock_top, search.partners[lowest(stock_top)] & waste_top, 0)
    for card in (stock_top, waste_top):
        if card:
            _push_pairs(search, stack, node, card, search.partners[lowest(card)] & free & ~node.tried, 0)
