"""Many positions at once."""


import numpy as np

from pyramid_env.jit import kernel
from pyramid_env.solver.nodes import WIN
from pyramid_env.solver.search import Workspace, advance, begin


@kernel
def verdicts(space: Workspace, states: np.ndarray, budget: int) -> np.ndarray:
    """int64[n]: FOUND, EXHAUSTED or PAUSED for each state, after a search for a win of at most `budget` nodes."""
    found = np.empty(len(states), np.int64)
    for game in range(len(states)):
        begin(space, states[game:], np.int64(WIN), np.int64(0))
        found[game] = advance(space, budget)
    return found
