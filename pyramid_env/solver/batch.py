"""Verdicts for many positions in one compiled call."""

from typing import NamedTuple

import numpy as np

from pyramid_env.game.soundness import require_sound
from pyramid_env.jit import kernel
from pyramid_env.solver.api import workspace
from pyramid_env.solver.nodes import WIN
from pyramid_env.solver.search import EXHAUSTED, FOUND, PAUSED, Workspace, advance, begin

LOST, WON, UNDECIDED = EXHAUSTED, FOUND, PAUSED


class Verdicts(NamedTuple):
    outcomes: np.ndarray  # int64[n]: LOST, WON, or UNDECIDED where a search ran out of nodes
    nodes: np.ndarray  # int64[n]: those searched


def solve_all(states: np.ndarray, budget: int) -> Verdicts:
    """Whether each of STATE[n] can be won, seeing every card, within `budget` nodes each. No search affects another."""
    found = Verdicts(np.empty(len(states), np.int64), np.empty(len(states), np.int64))
    _solve_all(workspace(), np.ascontiguousarray(require_sound(states)), budget, *found)
    return found


@kernel
def _solve_all(space: Workspace, states: np.ndarray, budget: int, outcomes: np.ndarray, nodes: np.ndarray) -> None:
    for game in range(len(states)):
        begin(space, states[game : game + 1], np.int64(WIN), np.int64(0))
        outcomes[game] = advance(space, budget)
        nodes[game] = space.search[0].nodes
