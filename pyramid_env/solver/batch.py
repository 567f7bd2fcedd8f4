"""Many positions in one compiled call."""

import numpy as np

from pyramid_env.game.step import step
from pyramid_env.jit import kernel
from pyramid_env.solver.nodes import WIN
from pyramid_env.solver.search import Workspace, advance, begin


@kernel
def judge_actions(space: Workspace, states: np.ndarray, actions: np.ndarray, budget: int, out: np.ndarray) -> int:
    """Say for each of STATE[n] whether it can be won after each of k legal actions. Returns the nodes searched.

    `out` is int64[n, k], and gets FOUND, EXHAUSTED, or PAUSED where a search ran past `budget` nodes. Each action has
    a search of its own: one search from the state would favour the actions that it happens to try first.
    """
    nodes, after = 0, np.empty(1, states.dtype)
    for game in range(len(states)):
        for column in range(len(actions)):
            after[0] = states[game]
            step(after[0], actions[column])
            begin(space, after, np.int64(WIN), np.int64(0))
            out[game, column] = advance(space, budget)
            nodes += space.search[0].nodes
    return nodes
