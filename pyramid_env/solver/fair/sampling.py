"""Out of the fair solver's reach: the solver tries each move on the same random orders of the unknown cards."""

import numpy as np

from pyramid_env.game.step import states_after
from pyramid_env.solver.api import QUICK_NODES
from pyramid_env.solver.batch import solve_all
from pyramid_env.solver.fair.pool import Pool
from pyramid_env.solver.verdicts import NODES, STANDARD_ERRORS

_ROUND, _MOST_ORDERS = 64, 8192


def sampled_move(pool: Pool, preferred: list[int], rng: np.random.Generator) -> tuple[int, float]:
    """The first of the `preferred` moves that no other clearly beats, and the share of orders that it keeps winnable.

    A move is tried only until it is clearly behind. An order that the solver cannot decide counts as half a win.
    """
    actions, won, nodes = np.array(preferred), np.empty((0, len(preferred))), 0  # `won` is by order and action
    while len(won) < _MOST_ORDERS and nodes < NODES:
        orders = pool.state.repeat(_ROUND)
        orders["cards"][:, pool.places] = rng.permuted(orders["cards"][:, pool.places], axis=1)
        found = solve_all(states_after(orders.repeat(len(actions)), np.tile(actions, _ROUND)), QUICK_NODES)
        nodes += int(found.nodes.sum())
        won = np.vstack([won, (found.winnable + ~found.decided / 2).reshape(_ROUND, -1)])
        behind = won[:, [won.sum(axis=0).argmax()]] - won
        close = behind.sum(axis=0) <= STANDARD_ERRORS * np.sqrt(np.square(behind).sum(axis=0) + 1)
        actions, won = actions[close], won[:, close]
    first = won.any(axis=0).argmax()  # a move that has never won gives way to one that has
    return int(actions[first]), float(won[:, first].mean())
