"""The transposition table: the positions already searched.

It starts small, so that an easy deal stays in the CPU's cache, and doubles inside a fixed arena. Once the arena is full
it forgets old entries, which costs time and never changes an answer: a hit is always exact.
"""

from typing import Any

import numpy as np

from pyramid_env.game.board import FULL
from pyramid_env.support.jit import inner

WAYS = 4
_INDEX_BITS = 6  # of the smallest table; an entry omits these bits of its hash, since its bucket implies them
SMALLEST = WAYS << _INDEX_BITS
_FIELD_BITS = 8  # an entry ends in a time and a cost
_FIELD = (1 << _FIELD_BITS) - 1
_USED = 1 << 62


@inner
def _hash(left: int) -> int:
    """A one-to-one mix of 52 bits."""
    mixed = (left * 0x2545F4914F6CDD1D) & FULL
    mixed = ((mixed ^ (mixed >> 26)) * 0x1B03738712FAD5C9) & FULL
    return mixed ^ (mixed >> 26)


@inner
def clear_table(search: Any, arena: np.ndarray) -> None:
    search.table_size = SMALLEST
    search.table_entries = 0
    for slot in range(SMALLEST):
        arena[slot] = 0


@inner
def _double(search: Any, arena: np.ndarray) -> None:
    size = search.table_size
    deciding_bit = (size // SMALLEST) << (2 * _FIELD_BITS)
    for bucket in range(0, size, WAYS):
        stay, move = bucket, bucket + size
        for slot in range(bucket, bucket + WAYS):
            entry = arena[slot]
            arena[slot] = arena[slot + size] = 0
            if entry & deciding_bit:
                arena[move] = entry
                move += 1
            elif entry:
                arena[stay] = entry
                stay += 1
    search.table_size = 2 * size


@inner
def is_dominated(search: Any, arena: np.ndarray, left: int, time: int, cost: int) -> bool:
    """Whether these cards were reached no later and at no more cost. If not, record this visit.

    Safe because drawing only moves time forward: the earlier visit can draw its way to this one.
    """
    mixed = _hash(left)
    bucket = (mixed * WAYS) & (search.table_size - 1)
    key = _USED | (mixed >> _INDEX_BITS) << (2 * _FIELD_BITS)
    victim = bucket + WAYS - 1
    for slot in range(bucket, bucket + WAYS):
        entry = arena[slot]
        if (entry ^ key) >> (2 * _FIELD_BITS) == 0:
            old_time, old_cost = (entry >> _FIELD_BITS) & _FIELD, entry & _FIELD
            if old_time <= time and old_cost <= cost:
                return True
            if time <= old_time and cost <= old_cost:
                victim = slot
    for slot in range(victim, bucket, -1):
        arena[slot] = arena[slot - 1]
    arena[bucket] = key | time << _FIELD_BITS | cost
    search.table_entries += 1
    if 2 * search.table_entries > search.table_size and 2 * search.table_size <= len(arena):
        _double(search, arena)
    return False
