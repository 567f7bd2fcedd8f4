"""When each card can come into play, as far as a fair player can tell.

Time counts talon cards (Kings aside) as they come up, over all remaining passes: the top of the stock comes at NOW, and
the top of the waste came just before. A set of times is a bit mask. An unseen card is put where it is expected.
"""

from typing import Any, TypeAlias

import numpy as np

from pyramid_env.game.bits import below, count, highest, lowest
from pyramid_env.game.board import BLOCKED, BLOCKERS, COLUMN, PYRAMID, PYRAMID_SIZE, ROW, ROWS, TALON, TALON_SIZE
from pyramid_env.game.cards import DECK, KING
from pyramid_env.game.deadlock import Dealt
from pyramid_env.support.jit import inner, kernel

NOW = 5
HORIZON = 62
LATE = 4  # the time charged for a card that has no chance left
RELATED = BLOCKERS | BLOCKED

SCHEDULE = np.dtype(
    [
        # The position, as the player knows it.
        ("left", np.int64),
        ("gap", np.int64),
        ("seen", np.int64),
        ("redeals_left", np.int64),
        ("face_up", np.int64),
        ("partners", np.int64, DECK),
        # The talon without its Kings.
        ("size", np.int64),
        ("waste_size", np.int64),
        ("end", np.int64),
        ("order", np.int64, TALON_SIZE),  # the places of the seen cards, first to last
        ("known", np.int64),  # how many those are
        ("times", np.int64, DECK),  # when each talon card comes up
        ("unseen_times", np.int64),
        # For each pyramid card.
        ("ready", np.int64, PYRAMID_SIZE),  # the earliest that it can be uncovered
        ("earliest", np.int64, PYRAMID_SIZE),  # the earliest that it can go
        ("deadline", np.int64, PYRAMID_SIZE),  # when the cards above need it gone
        ("latest", np.int64, PYRAMID_SIZE),  # its last chance before that
        ("spent", np.int64, PYRAMID_SIZE),  # the partners used up on the way to it
        ("missed", np.int64),  # the pyramid cards that found no chance at all
    ],
    align=True,
)
Schedule: TypeAlias = Any  # one SCHEDULE record


@inner
def _times_of(plan: Schedule, indices: int) -> int:
    """When the talon cards with these indices come up."""
    times = 0
    for redeal in range(plan.redeals_left + 1):
        shift = NOW - plan.waste_size + redeal * plan.size
        times |= indices << shift if shift >= 0 else indices >> -shift
    return times & below(HORIZON)


@inner
def _time_talon(plan: Schedule, dealt: Dealt) -> None:
    talon = plan.left & TALON & ~dealt.of_rank[KING]
    cards, unseen = talon & below(plan.seen), talon & ~below(plan.seen)
    plan.size, plan.known = count(talon), count(cards)
    plan.waste_size = count(cards & below(plan.gap)) + int(plan.gap > plan.seen and unseen != 0)
    plan.end = min(HORIZON, NOW - plan.waste_size + (plan.redeals_left + 1) * plan.size)
    for index in range(plan.known):
        plan.order[index] = lowest(cards)
        plan.times[lowest(cards)] = _times_of(plan, 1 << index)
        cards &= cards - 1
    plan.unseen_times = _times_of(plan, below(count(unseen)) << plan.known)
    for rank in range(1, KING if unseen else 0):
        copies = unseen & dealt.of_rank[rank]
        total = count(copies)
        for copy in range(total):
            index = plan.known + (copy + 1) * count(unseen) // (total + 1)
            plan.times[lowest(copies)] = _times_of(plan, 1 << index)
            copies &= copies - 1


@inner
def _find_earliest(plan: Schedule) -> None:
    """From the base up, give each card the first partner that the cards under it have not used."""
    cards = plan.left & PYRAMID
    plan.missed = 0
    while cards:
        place = highest(cards)
        cards ^= 1 << place
        ready, spent = NOW, 0
        if ROW[place] < ROWS - 1:
            under = place + ROW[place] + 1
            ready = max(plan.earliest[under], plan.earliest[under + 1])
            spent = plan.spent[under] | plan.spent[under + 1]
        best, choice = max(ready, plan.end) + LATE if plan.partners[place] else ready, 0
        partners = plan.partners[place] & plan.left & ~spent & ~RELATED[place]
        while partners:
            other = lowest(partners)
            partners &= partners - 1
            if other < PYRAMID_SIZE:
                time = max(ready, plan.ready[other])
            else:
                time = max(ready, ready - 1 + lowest(plan.times[other] >> min(ready - 1, HORIZON)))
            if time < best:
                best, choice = time, 1 << other
        if plan.partners[place] and not choice:
            plan.missed |= 1 << place
        plan.ready[place], plan.earliest[place], plan.spent[place] = ready, best, spent | choice


@inner
def _find_latest(plan: Schedule) -> None:
    """From the apex down, give each card the last partner that the cards over it have not used."""
    cards = plan.left & PYRAMID
    while cards:
        place = lowest(cards)
        cards &= cards - 1
        deadline, spent = plan.end, 0
        for column in range(max(COLUMN[place] - 1, 0), min(COLUMN[place] + 1, ROW[place])):
            over = ROW[place] * (ROW[place] - 1) // 2 + column
            deadline, spent = min(deadline, plan.latest[over]), spent | plan.spent[over]
        best, choice = min(deadline, NOW) - LATE if plan.partners[place] else deadline, 0
        partners = plan.partners[place] & plan.left & ~spent & ~RELATED[place]
        while partners:
            other = lowest(partners)
            partners &= partners - 1
            if other < PYRAMID_SIZE:
                time = min(deadline, plan.deadline[other])
            else:
                last = highest(plan.times[other] & below(max(deadline + 1, 0)))
                time = min(deadline, last + 1) if last >= 0 else -HORIZON
            if time > best:
                best, choice = time, 1 << other
        plan.deadline[place], plan.latest[place], plan.spent[place] = deadline, best, spent | choice


@kernel
def make_schedule(plan: Schedule, dealt: Dealt) -> None:
    """Fill in a SCHEDULE from its position. The times are estimates that tend to hope, not proofs."""
    _time_talon(plan, dealt)
    for place in range(PYRAMID_SIZE):
        plan.ready[place] = plan.earliest[place] = NOW
        plan.deadline[place] = plan.latest[place] = plan.end
        plan.spent[place] = 0
    # A pair inside the pyramid waits for both of its cards, so the second sweep uses what the first found.
    for _ in range(2):
        _find_earliest(plan)
    for _ in range(2):
        _find_latest(plan)
