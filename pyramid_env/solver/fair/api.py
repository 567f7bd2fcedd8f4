"""Exact chances for a player who does not know the order of the unseen cards."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from pyramid_env.game import DRAW
from pyramid_env.game.position import Position
from pyramid_env.game.step import states_after
from pyramid_env.solver.api import workspace
from pyramid_env.solver.fair.pool import Pool
from pyramid_env.solver.fair.records import ORDERS, fair_workspace
from pyramid_env.solver.fair.search import advance, begin
from pyramid_env.solver.fair.transpositions import clear_table
from pyramid_env.solver.limits import NO_LIMITS, LimitReached, Limits, LimitTracker

_NODES_PER_ORDER = 4  # with a redeal, about half of all positions take fewer
_TRIAL_DIVISOR = 100  # even out of reach, 1/100 of the nodes is tried: a position that is plainly lost takes few
_FORGOTTEN_DIVISOR, _HOPELESS_ORDERS = 3, 10**11  # or more, since play may never get back to most forgotten cards


@dataclass(frozen=True)
class FairSolution:
    """What `solve_fair` found, in `seconds` of search over `nodes` positions.

    Attributes:
        chance: The exact chance of winning under best play. None if a limit stopped the search.
        chances: That chance after each legal action, best first. None if `chance` is.
    """

    chance: float | None
    chances: dict[int, float] | None
    seconds: float
    nodes: int


def solve_fair(
    position: Position, limits: Limits = NO_LIMITS, cancel: threading.Event | None = None, unknown: Collection[int] = ()
) -> FairSolution:
    """Returns each move's exact chance for a player who does not know the order of the unseen cards. Thread-safe.

    Args:
        position: A `View`, or a `Game`, whose unseen order is ignored.
        limits: The work grows some sixfold with each unseen card, so give limits from about ten on.
        cancel: Setting it stops the search as a limit does.
        unknown: Places of the talon (28 to 51) whose cards the player does not know either, such as those under the
            top of the waste. Their cards and the unseen ones may lie in any order.

    Raises:
        InputError: If an unknown place holds no talon card, or one that is in play.
    """
    pool = Pool(position, unknown)
    search = _MoveSearch(pool, limits, cancel)
    try:
        chances = {action: search.orders_won(action) / search.orders for action in position.legal_actions}
    except LimitReached:
        return FairSolution(None, None, search.tracker.seconds, search.tracker.nodes)
    best = max(chances.values(), default=float(position.won))
    if DRAW in chances:  # a King that is turned goes at no cost, and then the player chooses again
        chances[DRAW] += pool.chance_of_drawing_a_king * (best - chances[DRAW])
    ranked = dict(sorted(chances.items(), key=lambda item: -item[1]))
    return FairSolution(best, ranked, search.tracker.seconds, search.tracker.nodes)


def best_fair_move(position: Position, actions: Sequence[int], limits: Limits) -> tuple[int, float] | None:
    """The first of the best among these legal actions, and its chance; or None if a limit stopped the search.

    It is less work than `solve_fair`, since the others need only be shown to be no better. The actions must include a
    best one of the position.
    """
    search = _MoveSearch(Pool(position), limits, None)
    best, most = actions[0], 0.0
    try:
        for action in actions:
            if most < search.orders and (won := search.orders_won(action, most)) > most:
                best, most = action, won
    except LimitReached:
        return None
    return best, most / search.orders


def worth_trying(position: Position, nodes: int, unknown: Collection[int] = ()) -> Limits:
    """Limits for a caller that has another way to go on: all the nodes if they may well be enough, else a few."""
    pool = Pool(position, unknown)
    orders = pool.orders_of_ranks
    divisor = _FORGOTTEN_DIVISOR if pool.forgotten and orders < _HOPELESS_ORDERS else _TRIAL_DIVISOR
    return Limits(nodes if orders * _NODES_PER_ORDER <= nodes else max(1, nodes // divisor))


class _MoveSearch:
    """Searches the moves of one position, with one table and one set of limits."""

    def __init__(self, pool: Pool, limits: Limits, cancel: threading.Event | None) -> None:
        self.orders = float(ORDERS[len(pool.searched)])
        self._state, self._unseen = pool.state, sum(1 << place for place in pool.searched)
        self._space = fair_workspace(workspace(limits.megabytes))
        clear_table(self._space.search, self._space.table)
        begin(self._space, self._state, self._unseen, 0.0)
        self._space.search["pending"] = 0
        advance(self._space, 0)  # loads the kernels, so that the search is not charged for that
        self.tracker = LimitTracker(limits, cancel)

    def orders_won(self, action: int, floor: float = 0.0) -> float:
        """Exact if it is above `floor`."""
        begin(self._space, states_after(self._state, [action]), self._unseen, floor)
        return self.tracker.run(advance, self._space)
