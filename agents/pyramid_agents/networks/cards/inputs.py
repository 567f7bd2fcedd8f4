"""All that the card network is told: where each card lies, who covers whom, who pairs with whom, and the talon's order.

Nothing is deduced, and no input names a rank or a suit. Kings are left out, since one in play always goes at once.
This is the compiled form, read from a state. `observed.py` reads the same from an observation, in torch.
"""

from typing import Any

import numpy as np

from pyramid_env.game.bits import count, lowest
from pyramid_env.game.board import BLOCKERS, COLUMN, NOWHERE, PYRAMID, ROW, free_cards, stock_cards, waste_cards
from pyramid_env.game.cards import KING
from pyramid_env.game.step import (
    STOCK,
    WASTE,
    State,
    cards_to_clear,
    has_overlap,
    is_face_up,
    rank_at,
    removed_by,
    source_place,
)
from pyramid_env.support.jit import inner

CARDS = 48
IN_PYRAMID, IN_STOCK, IN_WASTE, UNSEEN = range(1, 5)  # 0 is no card

# A card's inputs. A number n is a thermometer code: its first n inputs are 1.
AT_WHERE = 0  # one-hot
AT_IN_PLAY = AT_WHERE + 4  # under `overlap`, also a card that can pair with its cover now
AT_LEFT = AT_IN_PLAY + 1  # in the pyramid: the places to its left in its row
AT_RIGHT = AT_LEFT + 6  # and to its right
AT_ROW = AT_RIGHT + 6  # one-hot
AT_TURN = AT_ROW + 7  # in the talon, if seen: the cards that come up before it
AT_MUST_GO = AT_TURN + 23  # in the talon, if a win must clear that too
AT_DEPTH = AT_MUST_GO + 1  # in the waste: 1 on top
CARD_INPUTS = AT_DEPTH + 16

# The table's inputs, which every card gets too.
AT_RULE = 0  # one-hot: 3 * face_up + redeals left
AT_REDEALS = AT_RULE + 6
AT_TALON = AT_REDEALS + 2  # the number of cards there
AT_STOCK = AT_TALON + 24
AT_UNSEEN = AT_STOCK + 24
TABLE_INPUTS = AT_UNSEEN + 24

# Whom a card hears. "Before" is "covers it" in the pyramid, and "comes up earlier" among the talon's seen cards.
# Two pyramid cards are no partners if one is before the other, unless `overlap` lets them pair.
RELATIONS = 8
PYRAMID_PARTNERS, TALON_PARTNERS, SAME_RANK, JUST_BEFORE, JUST_AFTER, BEFORE, AFTER, EVERYONE = range(RELATIONS)
RELATION_WEIGHTS = (1.0, 1.0, 1.0, 1.0, 1.0, 1 / 4, 1 / 4, 1 / 16)  # of one message: less in the sums that have many

# What the heads give. A pair's logit is both cards' biases, and each one's query times the other's key.
REMOVAL, PAIR_BIAS, AT_QUERY, AT_KEY, CARD_OUTPUTS = 0, 1, 8, 24, 40
WINNING, DRAWING, TABLE_OUTPUTS = 0, 1, 8
MATCH_WEIGHT = 1 / 4

NODE = np.dtype(
    [
        ("where", np.int64),
        ("place", np.int64),
        ("rank", np.int64),
        ("copies", np.int64),  # unseen cards of one rank are alike in every way, so one node stands for them all
        ("turn", np.int64),
        ("in_play", np.int64),
        ("overlap", np.int64),  # whether it may pair with a card that lies on it
        ("before", np.int64),  # the places of the cards before it
    ],
    align=True,
)


@inner
def _set(node: Any, state: State, where: int, place: int, turn: int, before: int, in_play: int) -> None:
    node.where, node.place, node.rank, node.copies = where, place, rank_at(state, place), 1
    node.turn, node.before, node.in_play, node.overlap = turn, before, in_play >> place & 1, has_overlap(state)


@inner
def _places_in_play(state: State) -> int:
    places, pairs = free_cards(state.left), state.legal if has_overlap(state) else 0
    while pairs:
        places |= removed_by(state, lowest(pairs))
        pairs &= pairs - 1
    for source in (WASTE, STOCK):
        places |= 1 << source_place(state, source) if source_place(state, source) != NOWHERE else 0
    return places


@inner
def list_nodes(state: State, nodes: np.ndarray) -> int:
    """Fill NODE[48], and return how many there are. The order of the unseen cards leaves no trace."""
    size = turn = earlier = unseen = 0  # `unseen` counts each rank in four bits
    in_play = _places_in_play(state)
    piles = (state.left & PYRAMID, stock_cards(state.left, state.gap), waste_cards(state.left, state.gap))
    for where in range(IN_PYRAMID, UNSEEN):
        cards = piles[where - IN_PYRAMID]
        while cards:
            place = lowest(cards)
            cards &= cards - 1
            if rank_at(state, place) == KING:
                continue
            if place >= state.seen:
                unseen += 1 << 4 * rank_at(state, place)
            else:
                before = BLOCKERS[place] if where == IN_PYRAMID else earlier
                _set(nodes[size], state, where, place, turn, before, in_play)
                earlier |= (where != IN_PYRAMID) << place
                size += 1
            turn += where != IN_PYRAMID
    for rank in range(1, KING):
        copies = unseen >> 4 * rank & 15
        if copies:
            node = nodes[size]
            node.where, node.rank, node.copies, node.in_play = UNSEEN, rank, copies, 0
            node.place, node.before = state.seen, 0  # a place that is before no card
            size += 1
    return size


@inner
def _thermometer(row: np.ndarray, at: int, end: int, number: int) -> None:
    for slot in range(at, min(at + number, end)):
        row[slot] = 1


@inner
def write_inputs(state: State, nodes: np.ndarray, cards: np.ndarray) -> None:
    """Set the ones in the zeroed float32[nodes, CARD_INPUTS + TABLE_INPUTS]."""
    talon = stock = unseen = 0
    for index in range(len(nodes)):
        node, row = nodes[index], cards[index]
        row[AT_WHERE + node.where - IN_PYRAMID] = 1
        row[AT_IN_PLAY] = node.in_play
        row[AT_MUST_GO] = node.where != IN_PYRAMID and cards_to_clear(state) != PYRAMID
        if node.where == IN_PYRAMID:
            _thermometer(row, AT_LEFT, AT_RIGHT, COLUMN[node.place])
            _thermometer(row, AT_RIGHT, AT_ROW, ROW[node.place] - COLUMN[node.place])
            row[AT_ROW + ROW[node.place]] = 1
        elif node.where != UNSEEN:
            _thermometer(row, AT_TURN, AT_MUST_GO, node.turn)
            _thermometer(row, AT_DEPTH, CARD_INPUTS, count(waste_cards(state.left, state.gap) >> node.place))
        talon += node.copies * (node.where != IN_PYRAMID)
        stock += node.copies * (node.where == IN_STOCK or node.where == UNSEEN)
        unseen += node.copies * (node.where == UNSEEN)
    for index in range(len(nodes)):
        table = cards[index][CARD_INPUTS:]
        table[AT_RULE + 3 * is_face_up(state) + state.redeals_left] = 1
        _thermometer(table, AT_REDEALS, AT_TALON, state.redeals_left)
        _thermometer(table, AT_TALON, AT_STOCK, talon)
        _thermometer(table, AT_STOCK, AT_UNSEEN, stock)
        _thermometer(table, AT_UNSEEN, TABLE_INPUTS, unseen)
