"""Many positions in one compiled call."""

import numpy as np

from pyramid_env.game.step import step
from pyramid_env.jit import kernel
from pyramid_env.solver.nodes import WIN
from pyramid_env.solver.search import FOUND, MOST_MOVES, Workspace, advance, begin, play_line


@kernel
def judge_actions(space: Workspace, states: np.ndarray, actions: np.ndarray, budget: int, out: np.ndarray) -> int:
    """Say for each of STATE[n] whether it can be won, and whether it still can after each of k legal actions.

    `out` is int64[n, 1 + k], and gets FOUND, EXHAUSTED, or PAUSED where a search ran past `budget` nodes. The actions
    are searched only in a state that can be won; elsewhere they share its verdict. Returns the nodes searched.
    """
    nodes, line, after = 0, np.empty(MOST_MOVES, np.int64), np.empty(1, states.dtype)
    for game in range(len(states)):
        line[0] = -1
        for column in range(1 + len(actions)):
            after[0] = states[game]
            if column and (out[game, 0] != FOUND or actions[column - 1] == line[0]):
                out[game, column] = out[game, 0]
                continue
            if column:
                step(after[0], actions[column - 1])
            begin(space, after, np.int64(WIN), np.int64(0))
            out[game, column] = advance(space, budget)
            nodes += space.search[0].nodes
            if column == 0 and out[game, 0] == FOUND:
                play_line(space, after, line)
    return nodes
