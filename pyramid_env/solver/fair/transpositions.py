"""The fair search's transposition table. Its keys hold ranks, not places, so it serves all orders of unseen cards.

Like the ordinary solver's, it doubles inside a fixed arena and then forgets. Entries hold the whole key.
"""

import numpy as np

from pyramid_env.game.bits import below, count, highest, lowest
from pyramid_env.game.board import PYRAMID, PYRAMID_SIZE, TALON, TALON_SIZE, waste_cards
from pyramid_env.game.cards import KING
from pyramid_env.game.rules import MOST_REDEALS
from pyramid_env.solver.fair.records import KNOWN, Frame
from pyramid_env.solver.nodes import Node, Search
from pyramid_env.support.jit import inner, kernel

ABSENT = -1
NEVER = 255  # a time after the end of any game
_WAYS, _SMALLEST = 2, 64
_USELESS, _UNSEEN = KING, KING + 1  # in place of a rank in a key, which lists no King
_COPY = np.array([0, *(5**rank << PYRAMID_SIZE for rank in range(KING))])  # unseen ranks are counted in base 5
# The first word of a key has the last 15 ranks of the talon. The second has the 9 before them, and then these.
_TIME_BIT, _KIND_BIT, _UNSEEN_BIT = 36, 44, 46


@inner
def make_key(search: Search, frame: Frame, node: Node, useless: int) -> None:
    """Positions with one key are the same game.

    Useless cards differ in nothing, and several in a row block the waste as one does. At the bottom of the talon they
    block nothing, and on the last pass nothing under one comes back. The unseen cards that end the stock, with one
    that a face-down draw is turning, are not listed: their number follows from that of all the unseen cards.
    """
    unseen, known = frame.unseen, node.left & TALON & ~frame.unseen
    waste_end = node.gap if search.face_up else highest(waste_cards(node.left, node.gap))
    cards = known | unseen & below(max(highest(known) + 1, waste_end))
    if node.redeals_left == 0 and frame.kind != KNOWN:
        cards &= unseen | ~below(highest(waste_cards(known & useless, node.gap) | 1))
    first = second = drawn = 0
    previous = _USELESS
    while cards:
        place = lowest(cards)
        cards &= cards - 1
        rank = _UNSEEN if unseen >> place & 1 else _USELESS if useless >> place & 1 else search.ranks[place]
        if rank != _USELESS or previous != _USELESS:
            second = second << 4 | first >> 56
            first = (first & below(56)) << 4 | rank
            drawn += int(place < node.gap)
        previous = rank
    third, cards = node.left & PYRAMID, unseen & ~useless
    while cards:
        third += _COPY[search.ranks[lowest(cards)]]
        cards &= cards - 1
    frame.time = (MOST_REDEALS - node.redeals_left) * (TALON_SIZE + 1) + drawn
    second |= frame.kind << _KIND_BIT | count(unseen) << _UNSEEN_BIT
    frame.key[0], frame.key[2] = first, third
    frame.key[1] = second if frame.kind == KNOWN else second | frame.time << _TIME_BIT


@inner
def _hash(record: Frame) -> int:
    key = record.key
    mixed = key[0] * 0x2545F4914F6CDD1D ^ key[1] * 0x5851F42D4C957F2D ^ key[2] * 0x1B03738712FAD5C9
    return (mixed ^ mixed >> 32) * 0x2545F4914F6CDD1D >> 32 & below(31)


@kernel
def clear_table(searches: np.ndarray, table: np.ndarray) -> None:
    """A key's second word is never 0, since a position is KNOWN or has unseen cards. So 0 there marks a free slot."""
    searches[0].table_size, searches[0].table_entries = _SMALLEST, 0
    for slot in range(_SMALLEST):
        table[slot].key[1] = 0


@inner
def find(search: Search, table: np.ndarray, frame: Frame) -> int:
    """The slot with the frame's key, or ABSENT."""
    bucket = _hash(frame) * _WAYS & search.table_size - 1
    for slot in range(bucket, bucket + _WAYS):
        key = table[slot].key
        if (key[0] == frame.key[0]) & (key[1] == frame.key[1]) & (key[2] == frame.key[2]):
            return slot
    return ABSENT


@inner
def store(search: Search, table: np.ndarray, frame: Frame, value: float) -> None:
    """A full bucket keeps the entry with more unseen cards, which was the more work."""
    slot = find(search, table, frame)
    if slot == ABSENT:
        slot = _hash(frame) * _WAYS & search.table_size - 1
        newer, older = table[slot], table[slot + 1]
        if newer.key[1] and (not older.key[1] or newer.key[1] >> _UNSEEN_BIT >= older.key[1] >> _UNSEEN_BIT):
            table[slot + 1] = newer
        search.table_entries += 1
    for word in range(3):
        table[slot].key[word] = frame.key[word]
    table[slot].value = value
    if 2 * search.table_entries > search.table_size and 2 * search.table_size <= len(table):
        _double(search, table)


@inner
def _double(search: Search, table: np.ndarray) -> None:
    size = search.table_size
    for slot in range(size):
        table[slot + size] = table[slot]
        moves = _hash(table[slot]) * _WAYS & size
        table[slot if moves else slot + size].key[1] = 0
    search.table_size = 2 * size
