"""How many ways a family has left to pair off, each weighted by how well its timing fits."""

import math

import numpy as np

from pyramid_agents.networks.scorer.timing import HORIZON, NOW, RELATED, Schedule
from pyramid_env.game.bits import below, count, highest, lowest
from pyramid_env.game.board import BLOCKED, BLOCKERS, PYRAMID_SIZE
from pyramid_env.support.jit import inner

# Three weightings of a pair: can it be made at all; how often inside its window; how near to an even pace.
POSSIBLE, IN_WINDOW, ON_PACE = range(3)
WEIGHTINGS, SIDE = 3, 4
_FLOOR = 0.02
_DIG = 0.4 ** np.arange(130)  # the chance of digging this deep in the waste
_NEAR = np.exp(-np.arange(130) / 6)


@inner
def _pace(plan: Schedule, place: int) -> int:
    """When a card would go if its window were shared evenly with the cards under and over it."""
    under, over = count(plan.left & BLOCKERS[place]), count(BLOCKED[place])
    time = plan.ready[place] + (plan.deadline[place] - plan.ready[place]) * (under + 1) // (under + over + 2)
    return min(max(time, NOW), HORIZON)


@inner
def _talon_pair_weights(plan: Schedule, place: int, other: int) -> tuple[float, float]:
    first, last = min(plan.ready[place] - 1, HORIZON), min(max(plan.deadline[place], NOW) + 1, HORIZON)
    window = below(last) & ~below(first)
    if other >= plan.seen:
        chances = (count(plan.unseen_times & window) + 0.5) / (plan.size - plan.known)
        return chances + _FLOOR, min(1.0, chances) * 0.6 + _FLOOR
    times = plan.times[other]
    before = times & below(first)
    dig = _DIG[first - highest(before)] if before else 0.0
    pace, near = _pace(plan, place), 0.0
    usable = times & ~below(first)
    while usable:
        near += _NEAR[abs(lowest(usable) - pace)]
        usable &= usable - 1
    return count(times & window) + dig + _FLOOR, near + dig * _NEAR[abs(pace - first)] + _FLOOR


@inner
def _pyramid_pair_weights(plan: Schedule, place: int, other: int) -> tuple[float, float]:
    overlap = min(plan.deadline[place], plan.deadline[other]) - max(plan.ready[place], plan.ready[other])
    fit = 1.0 if overlap >= 0 else 0.2
    return fit, fit * _NEAR[abs(_pace(plan, place) - _pace(plan, other))] + _FLOOR


@inner
def _permanent(w: np.ndarray) -> float:
    """Of a 4 x 4 matrix: the sum, over all ways to pair rows with columns, of the product of the weights."""
    total = 0.0
    for a, b, c, d in ((0, 1, 2, 3), (0, 2, 1, 3), (0, 3, 1, 2), (1, 2, 0, 3), (1, 3, 0, 2), (2, 3, 0, 1)):
        total += (w[0, a] * w[1, b] + w[0, b] * w[1, a]) * (w[2, c] * w[3, d] + w[2, d] * w[3, c])
    return total


@inner
def weigh_family(plan: Schedule, lows: int, highs: int, weights: np.ndarray, support: np.ndarray) -> None:
    """Fill `weights` [WEIGHTINGS, 4, 4] with every pair's weights, and add them to its cards' `support` [2, 52]."""
    for weighting in range(WEIGHTINGS):
        for row in range(SIDE):
            for column in range(SIDE):
                weights[weighting, row, column] = row == column
    for row in range(count(lows)):
        rest = highs
        for column in range(count(highs)):
            place, other = min(lowest(lows), lowest(rest)), max(lowest(lows), lowest(rest))
            rest &= rest - 1
            possible = in_window = on_pace = 1.0  # two talon cards need not go at all
            if place < PYRAMID_SIZE:
                if RELATED[place] >> other & 1:
                    possible = in_window = on_pace = 0.0
                elif other < PYRAMID_SIZE:
                    in_window, on_pace = _pyramid_pair_weights(plan, place, other)
                else:
                    in_window, on_pace = _talon_pair_weights(plan, place, other)
                for card in (place, other):
                    support[0, card] += in_window
                    support[1, card] += on_pace
            weights[POSSIBLE, row, column] = possible
            weights[IN_WINDOW, row, column] = in_window
            weights[ON_PACE, row, column] = on_pace
        lows &= lows - 1


@inner
def log_ways(weights: np.ndarray, weighting: int, spare_pairs: int) -> float:
    """The log of a family's weighted pairings. Spare talon pairs can be swapped freely, which is not a real choice."""
    ways = _permanent(weights[weighting]) / (1, 1, 2, 6, 24)[spare_pairs]
    return math.log(ways + 1e-3)
