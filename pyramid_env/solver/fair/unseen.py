"""The unseen cards of a search. They may lie anywhere in the talon, in an order that means nothing."""

from pyramid_env.game.bits import lowest
from pyramid_env.game.board import PYRAMID, TALON
from pyramid_env.game.cards import KING
from pyramid_env.game.deadlock import Dealt
from pyramid_env.solver.fair.records import USELESS
from pyramid_env.solver.nodes import Search
from pyramid_env.support.jit import inner


@inner
def useless_cards(search: Search, dealt: Dealt, left: int) -> int:
    """The talon cards that can never be removed: face-down, those with no partner in the pyramid.

    Under `win="all"` the search meets none: such a card is one of a spare pair, which the deadlock test calls a loss.
    """
    cards = 0
    if not search.face_up:
        for rank in range(1, KING):
            cards |= 0 if dealt.of_rank[KING - rank] & left & PYRAMID else dealt.of_rank[rank]
    return cards & left & TALON


@inner
def ranks_among(search: Search, cards: int, useless: int) -> int:
    """A bit for each rank. All useless cards count as one."""
    ranks = int(cards & useless != 0) << USELESS
    cards &= ~useless
    while cards:
        ranks |= 1 << search.ranks[lowest(cards)]
        cards &= cards - 1
    return ranks


@inner
def swap_cards(search: Search, dealt: Dealt, place: int, other: int) -> None:
    rank, other_rank = search.ranks[place], search.ranks[other]
    if rank != other_rank:
        both = 1 << place | 1 << other
        search.ranks[place], search.ranks[other] = other_rank, rank
        dealt.of_rank[rank] ^= both
        dealt.of_rank[other_rank] ^= both
        changed = both | dealt.of_rank[KING - rank] | dealt.of_rank[KING - other_rank]
        while changed:
            search.partners[lowest(changed)] = dealt.of_rank[KING - search.ranks[lowest(changed)]]
            changed &= changed - 1
