"""Comparing moves, given only what the player knows. docs/solver.md states the rule for a verdict.

Out of the fair solver's reach, the solver tries each move on the same random orders of the unknown cards.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pyramid_env.game.position import Position
from pyramid_env.game.step import states_after
from pyramid_env.solver.api import QUICK_NODES
from pyramid_env.solver.batch import Solved, solve_all
from pyramid_env.solver.fair.pool import Pool
from pyramid_env.solver.limits import Limits

Verdict = Literal["mistake", "bad-luck", "unclear"]  # for a move that lost. "bad-luck" means that it was sound

NODES = 2_000_000  # for the exact chances, and as many again for sampled stocks if those are out of reach
SOUND_COST = 0.01  # a move that costs at most this much of a chance is sound
SAMPLED_COST = 0.03  # sampling calls a move sound once no other can lead it by this much
STANDARD_ERRORS = 2.5  # more than the usual 2, since the lead is looked at after every round
_ROUND, _MOST_STOCKS = 32, 1024  # for a verdict
_ADVICE_ROUND, _MOST_ORDERS = 64, 8192
_HARD_NODES = 100_000  # for one move on one sampled stock


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    best: int  # the move that did best
    chances: tuple[float, float]  # after that move, and after the one judged. If sampled: the shares of stocks won
    stocks: int = 0  # the sampled stocks that the two were tried on; 0 if the chances are exact

    @property
    def cost(self) -> float | None:
        """The chance of winning that the move gave away, where that is exact."""
        return None if self.stocks else self.chances[0] - self.chances[1]


def judge_move(position: Position, action: int, chances: Mapping[int, float] | None) -> Judgement:
    """Compare a move with the others, by their exact `chances` if there are any. The unseen order changes nothing."""
    others = [other for other in position.legal_actions if other != action]
    if not chances:
        return sampled_judgement(position, action, others)
    best = max([action, *others], key=chances.__getitem__)
    sound = round(chances[best] - chances[action], 12) <= SOUND_COST
    return Judgement("bad-luck" if sound else "mistake", best, (chances[best], chances[action]))


def sampled_judgement(position: Position, action: int, others: Sequence[int], nodes: int = NODES) -> Judgement:
    """The solver tries the moves on the same shuffled stocks, until one is clearly better or none can be.

    A search that runs out of nodes counts against either verdict, so it is never evidence.
    """
    pool, rng, spent, actions = Pool(position), np.random.default_rng(0), 0, np.array([action, *others])
    won = not_lost = np.empty((0, len(actions)), int)  # 0 or 1, by stock and action. The move judged has column 0
    while True:
        found = _tried(pool, actions, _ROUND, rng, Limits(_HARD_NODES))
        spent += int(found.nodes.sum())
        won = np.vstack([won, found.winnable])
        not_lost = np.vstack([not_lost, found.winnable | ~found.decided])

        least = _lead(won[:, 1:] - not_lost[:, :1], -STANDARD_ERRORS)
        may_be_better = _lead(not_lost[:, 1:] - won[:, :1], STANDARD_ERRORS) >= SAMPLED_COST
        verdict: Verdict = "mistake" if (least > SOUND_COST).any() else "unclear" if may_be_better.any() else "bad-luck"
        if verdict != "unclear" or spent >= nodes or len(won) >= _MOST_STOCKS:
            shares = won.mean(axis=0)
            best = 1 + least.argmax() if verdict == "mistake" else shares.argmax()
            return Judgement(verdict, int(actions[best]), (float(shares[best]), float(shares[0])), len(won))
        kept = [True, *may_be_better]
        actions, won, not_lost = actions[kept], won[:, kept], not_lost[:, kept]


def sampled_move(pool: Pool, preferred: list[int], rng: np.random.Generator) -> tuple[int, float]:
    """The first of the `preferred` moves that no other clearly beats, and the share of orders that it keeps winnable.

    A move is tried only until it is clearly behind. An order that the solver cannot decide counts as half a win.
    """
    actions, won, nodes = np.array(preferred), np.empty((0, len(preferred))), 0  # `won` is by order and action
    while len(won) < _MOST_ORDERS and nodes < NODES:
        found = _tried(pool, actions, _ADVICE_ROUND, rng)
        nodes += int(found.nodes.sum())
        won = np.vstack([won, found.winnable + ~found.decided / 2])
        behind = won[:, [won.sum(axis=0).argmax()]] - won
        close = behind.sum(axis=0) <= STANDARD_ERRORS * np.sqrt(np.square(behind).sum(axis=0) + 1)
        actions, won = actions[close], won[:, close]
    first = won.any(axis=0).argmax()  # a move that has never won gives way to one that has
    return int(actions[first]), float(won[:, first].mean())


def _tried(pool: Pool, actions: np.ndarray, count: int, rng: np.random.Generator, hard: Limits | None = None) -> Solved:
    """What the solver finds in each of `count` random orders (the rows), after each action (the columns)."""
    orders = pool.state.repeat(count)
    orders["cards"][:, pool.places] = rng.permuted(orders["cards"][:, pool.places], axis=1)
    found = solve_all(states_after(orders.repeat(len(actions)), np.tile(actions, count)), QUICK_NODES, hard)
    return Solved(*(each.reshape(count, -1) for each in found))


def _lead(differences: np.ndarray, errors: float) -> np.ndarray:
    """Each column's mean, plus so many standard errors. One difference is added, so that a few ties prove nothing."""
    stocks, mean = len(differences), differences.mean(axis=0)
    return mean + errors * np.sqrt(np.square(differences - mean).sum(axis=0) + 1) / stocks
