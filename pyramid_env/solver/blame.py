"""Whether the move that lost a game was a mistake or bad luck. docs/window.md states the rule."""

from dataclasses import dataclass

import numpy as np

from pyramid_env.game import Game, View
from pyramid_env.game.step import step_all
from pyramid_env.solver.api import NO_LIMITS, Limits, solve
from pyramid_env.solver.batch import LOST, WON, judge_all

ROUND, MOST_ROUNDS = 32, 16  # orders of the unseen cards are tried in rounds of this many
BUDGET = 300_000  # nodes: the round that passes it is the last. A known stock may take as many for each move
NODES = 4000  # for one move on one sampled stock
CLEAR_SHARE = 0.05  # of a move's wins, by which it must lead another
CLEAR_ERRORS = 2  # standard errors, likewise


class FairSearch:
    """Every legal move, solved on the same sampled stocks. It depends on nothing but the view."""

    def __init__(self, view: View) -> None:
        self._exact, actions = view.stock_known, view.legal_actions
        stocks, rounds, nodes = (1, 1, BUDGET) if self._exact else (ROUND, MOST_ROUNDS, NODES)
        rng, found, spent = np.random.default_rng(0), list[np.ndarray](), 0
        while len(found) < rounds and spent < BUDGET:
            states = np.concatenate([view.sample(rng).state for _ in range(stocks)]).repeat(len(actions))
            step_all(states, np.tile(actions, stocks))
            verdicts = judge_all(states, nodes)
            found.append(verdicts.outcomes.reshape(stocks, -1))
            spent += verdicts.nodes.sum()
        self._outcomes = dict(zip(actions, np.concatenate(found).T, strict=True))

    def share(self, action: int) -> float:
        """Of the stocks, on which a win was found after this move."""
        return float(np.mean(self._outcomes[action] == WON))

    def prefers(self, action: int, other: int) -> bool:
        """Clearly. A stock on which either move is undecided counts for neither."""
        ours, theirs = self._outcomes[action], self._outcomes[other]
        gains, losses = np.sum((ours == WON) & (theirs == LOST)), np.sum((ours == LOST) & (theirs == WON))
        noise = 0 if self._exact else CLEAR_ERRORS * np.sqrt(gains + losses)
        return bool(gains - losses > max(noise, CLEAR_SHARE * np.sum(ours == WON)))


@dataclass(frozen=True)
class Blame:
    mistake: bool  # or else bad luck
    win: tuple[int, ...]  # a line that wins instead; empty only if a limit stopped the solver
    preferred: int | None = None  # the move that fair search clearly preferred, where the stock was not known
    shares: tuple[float, float] | None = None  # `FairSearch.share` of that move, and of the one played


def blame(before: Game, action: int, limits: Limits = NO_LIMITS) -> Blame:
    """For the action that turns this winnable game into a lost one."""
    others = [other for other in before.legal_actions if other != action]
    if before.stock_known:
        return Blame(True, _first_win(before, others, limits))
    search = FairSearch(before.view())
    others.sort(key=search.share, reverse=True)
    win = _first_win(before, others, limits)
    preferred = next((other for other in others if search.prefers(other, action)), None)
    if preferred is None:
        return Blame(False, win)
    return Blame(True, win, preferred, (search.share(preferred), search.share(action)))


def _first_win(before: Game, actions: list[int], limits: Limits) -> tuple[int, ...]:
    for action in actions:
        solution = solve(Game.at(before.state, before.deal, [action]), "win", limits)
        if solution.winnable:
            return action, *solution.actions
    return ()
