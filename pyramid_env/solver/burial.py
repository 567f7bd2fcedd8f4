"""The bound that knows the order of the talon: a pyramid card stays if all its partners are buried or come too early.

It plays a more generous game, in which removing a pyramid card uses up no partner, so that nothing has to be chosen.
Only two counts hold it back. To dig past some waste cards of one rank, as many partners must have been free. To remove
a pyramid card, enough partners must have come into play for it and for the cards of its rank that cover it. Every real
line keeps to both, so a pyramid that cannot be cleared here cannot be cleared at all.

Under `overlap`, a card counts as free once a partner alone covers it, and it may pair with a card that covered it.
"""

import numpy as np

from pyramid_env.game.bits import below, count, highest, lowest
from pyramid_env.game.board import (
    BLOCKERS,
    COVERS,
    PYRAMID,
    TALON,
    covered_only_by,
    free_cards,
    stock_cards,
    waste_cards,
)
from pyramid_env.game.cards import KING
from pyramid_env.game.deadlock import FAMILIES, Dealt, debt, family_can_clear, highs, lows
from pyramid_env.solver.nodes import Node, Search
from pyramid_env.support.jit import inner

_MAY_MEET = np.array([~BLOCKERS, ~BLOCKERS | COVERS])  # each card's possible partners: without `overlap`, and with


@inner
def pairing_families(search: Search, dealt: Dealt, left: int, families: int) -> int:
    """Those of the `families`, as bits, that can make a pair inside the talon and still clear the pyramid.

    One that cannot never can later in the game, so an answer may be kept.
    """
    found = 0
    while families and search.face_up:
        family = lowest(families)
        families &= families - 1
        low, high = left & TALON & lows(dealt, family), left & TALON & highs(dealt, family)
        rest = left ^ (low & -low) ^ (high & -high)
        if low and high and (debt(dealt, left, family) < 0 or family_can_clear(dealt, rest, family)):
            found |= 1 << family
    return found


@inner
def cards_of(dealt: Dealt, families: int) -> int:
    cards = 0
    for family in range(FAMILIES):
        cards |= (lows(dealt, family) | highs(dealt, family)) & -(families >> family & 1)
    return cards


@inner
def _partners_of(search: Search, cards: int) -> int:
    found = 0
    while cards:
        found |= search.partners[lowest(cards)]
        cards &= cards - 1
    return found


@inner
def _able_to_pair(search: Search, dealt: Dealt, pyramid: int, free: int) -> int:
    """The free cards, and under `overlap` the partners that one of them alone covers."""
    able, cards = free, free if dealt.overlap else 0
    while cards:
        able |= covered_only_by(pyramid, lowest(cards)) & search.partners[lowest(cards)]
        cards &= cards - 1
    return able


@inner
def buried_cards(search: Search, dealt: Dealt, node: Node, seen: int, may_pair: int) -> int:
    """The pyramid cards that stay in every line in which only the talon cards `may_pair` pair with each other.

    The cards from place `seen` on may come in any order, so all of them are at hand once the stock gets there.
    """
    pyramid, kings, unseen = node.left & PYRAMID, dealt.of_rank[KING], node.left & ~below(seen)
    waste, stock = waste_cards(node.left ^ unseen, node.gap), stock_cards(node.left, node.gap) | unseen
    redeals_left, may_meet = node.redeals_left, _MAY_MEET[int(dealt.overlap)]
    free = free_cards(pyramid)
    freed = _able_to_pair(search, dealt, pyramid, free)  # keeps every card that has been free
    served_by_pyramid = _partners_of(search, freed)
    shown, gone = 0, kings  # talon cards: those in play after a partner was free; those that need no such partner
    while True:
        top = stock & -stock
        if top & unseen:
            top = unseen
            gone |= unseen & may_pair
        elif not search.face_up:
            top = 0
        served = _partners_of(search, top)
        pairs_with_top, dug, under = served & may_pair, 0, waste
        while under:
            place = highest(under)
            under ^= 1 << place
            dug |= 1 << place
            served |= search.partners[place]
            gone |= top | 1 << place if pairs_with_top >> place & 1 else 0
            if count(search.partners[place] & freed) < count(dug & ~gone & dealt.of_rank[search.ranks[place]]):
                break
        shown |= (dug | top) & served_by_pyramid

        ready, cards = free & kings, free & (served | served_by_pyramid)
        while cards:
            place = lowest(cards)
            cards &= cards - 1
            partners, same_rank = search.partners[place], dealt.of_rank[search.ranks[place]]
            has_one_now = partners & (dug | top | freed & may_meet[place]) != 0
            had_enough = count(partners & (shown | freed)) > count(BLOCKERS[place] & node.left & same_rank)
            ready |= int(has_one_now & had_enough) << place

        if ready == pyramid:
            return 0
        if ready:
            pyramid ^= ready
            free = free_cards(pyramid)
            able = _able_to_pair(search, dealt, pyramid, free)
            served_by_pyramid |= _partners_of(search, able & ~freed)
            freed |= able
        elif stock & ~unseen:
            waste |= stock & -stock
            stock &= stock - 1
        elif redeals_left:
            redeals_left -= 1
            waste, stock = 0, node.left & TALON
        else:
            return count(pyramid)
