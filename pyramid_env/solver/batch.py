"""Solving many positions in one compiled call."""

from typing import NamedTuple

import numpy as np

from pyramid_env.game.position import Position
from pyramid_env.solver.api import solve, workspace
from pyramid_env.solver.limits import PAUSED, Limits
from pyramid_env.solver.nodes import WIN, Workspace
from pyramid_env.solver.search import FOUND, advance, begin
from pyramid_env.support.jit import kernel


class Solved(NamedTuple):
    """What the solver found for each of n games."""

    winnable: np.ndarray
    """bool[n]: False where it is not decided."""
    decided: np.ndarray
    """bool[n]: False where the nodes ran out."""
    nodes: np.ndarray
    """int64[n]: the nodes searched."""


def solve_all(states: np.ndarray, nodes: int, retry: Limits | None = None) -> Solved:
    """Whether each of the sound STATE[n] can be won, within `nodes` each. No search affects another.

    With `retry`, the games that need more go to `solve`, which has shortcuts for them and heeds Ctrl-C.
    """
    outcomes, searched = np.empty((2, len(states)), np.int64)
    _solve_all(workspace(), np.ascontiguousarray(states), nodes, outcomes, searched)
    found = Solved(outcomes == FOUND, outcomes != PAUSED, searched)
    if retry:
        for game in np.flatnonzero(~found.decided):
            solution = solve(Position(states[[game]]), limits=retry)
            found.winnable[game], found.decided[game] = bool(solution.winnable), solution.winnable is not None
            found.nodes[game] += solution.nodes
    return found


@kernel
def _solve_all(space: Workspace, states: np.ndarray, budget: int, outcomes: np.ndarray, nodes: np.ndarray) -> None:
    for game in range(len(states)):
        begin(space, states[game : game + 1], np.int64(WIN), np.int64(0))
        outcomes[game] = advance(space, budget)
        nodes[game] = space.search[0].nodes
